"""What is kept of a question's marks, to carry over to the same teacher's other questions."""

from typing import Self

from pydantic import model_validator

from scoring.reading import TRAITS
from scoring.records import Record

# A constant for strictness, the proposal's own log odds, and the traits.
PREFERENCES = 2 + TRAITS


class Strictness(Record):
    """What one question's marks say about their teacher. It holds nothing of any answer."""

    marks: int = 0
    pull: tuple[float, ...] = (0.0,) * PREFERENCES
    weight: tuple[float, ...] = (0.0,) * PREFERENCES**2
    """With `pull`, a Gaussian likelihood for the teacher's preferences, in information form."""
    surprise: float = 0
    """How far the marks fell from what the other marks led us to expect, as a sum of squares."""
    expected_surprise: float = 0

    @model_validator(mode="after")
    def _has_every_preference(self) -> Self:
        if (len(self.pull), len(self.weight)) != (PREFERENCES, PREFERENCES**2):
            raise ValueError("this strictness was worked out by another version of the scorer")
        return self
