"""The functions that a scoring method is given, and gives back."""

from collections.abc import Callable, Sequence

from scoring.records import Answer, Result

# Told how many more answers have been read.
OnProgress = Callable[[int], None]
# Results for answers that have been read already, given the marks that they now carry.
Propose = Callable[[Sequence[Answer]], list[Result]]
