"""Tells an answer's sentences from its attempts at code, since prose has brackets and signs too."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from scoring.exact.programs.tokens import COMPOUND_OPERATORS, OPERATORS, Token

# Code seldom has so many words in a row.
PROSE_RUN = 4
_ONLY_IN_CODE = frozenset((*COMPOUND_OPERATORS, "{", "}")) - {"->", "=>", "--"}


def without_prose(tokens: list[Token], names: set[str]) -> list[Token]:
    """`names` are the words and numbers of the teacher's code, in lower case."""
    kept = (each for each in _sentences(tokens) if not _is_wordy(each) or _holds_code(each, names))
    return [token for sentence in kept for token in sentence]


def _sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for at, (last, token) in enumerate(pairwise(tokens), start=1):
        if last.text in (".", "?", "!") and token.is_spaced and not last.is_spaced:
            yield tokens[start:at]
            start = at
    yield tokens[start:]


def _is_wordy(sentence: list[Token]) -> bool:
    runs = groupby(sentence, lambda token: token.text.isalpha())
    return any(are_words and len(list(run)) >= PROSE_RUN for are_words, run in runs)


def _holds_code(sentence: list[Token], names: set[str]) -> bool:
    if 2 * len(names.intersection(token.text.lower() for token in sentence)) > len(names):
        return True
    return any(
        second.text in _ONLY_IN_CODE
        or (second.text in ("(", "[") and first.is_word and not second.is_spaced)
        or (first.text in OPERATORS and second.text.lower() in names)
        or (second.text in OPERATORS and first.text.lower() in names)
        for first, second in pairwise(sentence)
    )
