"""Splits code into names, numbers and signs. Spacing and the style of quotes are dropped."""

import re
from typing import NamedTuple

QUOTE = '"'
_COMPOUNDS = (
    "=== !== <<= >>= **= //= >>> <=> == != <= >= <> && || ++ -- += -= *= /= %= &= |= ^= << >> ** // -> => :: "
    ":= ?? ?. =<"
)
COMPOUND_OPERATORS = _COMPOUNDS.split()
OPERATORS = frozenset((*COMPOUND_OPERATORS, *"=<>+-*/%&|^~!≤≥≠×÷"))
_TOKEN = re.compile(rf"\d+\.\d+|\w+|{'|'.join(map(re.escape, COMPOUND_OPERATORS))}|[^\s`]")
# What phones and word processors make of quotes and hyphens.
_PLAIN = str.maketrans(dict.fromkeys("'‘’“”„", QUOTE) | dict.fromkeys("–−", "-"))
_FLAGS = re.compile(r"(?: {1,3}-[A-Za-z]{1,6}\b)+")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_spaced: bool

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum() or self.text[0] == "_"


def tokens_of(text: str, has_flags: bool = False) -> list[Token]:
    """With `has_flags`, "-la" and "-a -l" are the same token."""
    text = text.translate(_PLAIN)
    pattern = re.compile(f"{_FLAGS.pattern}|{_TOKEN.pattern}") if has_flags else _TOKEN
    return [
        Token(
            _spelling(found[0]),
            *found.span(),
            found[0][0] == " " or not text[found.start() - 1 : found.start()].strip(),
        )
        for found in pattern.finditer(text)
    ]


def _spelling(text: str) -> str:
    if text[0] == " ":
        return "-" + "".join(sorted(filter(str.isalpha, text)))
    return "--" if text == "—" else text
