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
_TOKEN = re.compile(rf"\d+\.\d+|\w+|{'|'.join(map(re.escape, COMPOUND_OPERATORS))}|\S")
# What phones and word processors make of quotes and hyphens. Backticks only mark code out.
_PLAIN = str.maketrans(dict.fromkeys("'‘’“”„", QUOTE) | dict.fromkeys("–−", "-") | {"`": " "})
_LEVELS = ("|| or OR", "&& and AND", "== != === !== < > <= >=", "+ -", "* / // %", "**", "! not NOT")
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_CLAUSES = ("for", "if", "else", "lambda")
# Spacing counts where it is all of a string, or ends a separator.
_ONE_SPACE = re.compile(r'(?<=[(,=+ ]") (?=")|(?<=\("[,;:]) (?="\))|(?<=[",;:]) (?="\.join)')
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
    text = _ONE_SPACE.sub("␣", text.translate(_PLAIN))
    pattern = re.compile(f"{_FLAGS.pattern}|{_TOKEN.pattern}") if has_flags else _TOKEN
    return [
        Token(
            _spelling(found[0]),
            *found.span(),
            found[0][0] == " " or not text[found.start() - 1 : found.start()].strip(),
        )
        for found in pattern.finditer(text)
    ]


def without_needless_brackets(tokens: list[Token]) -> list[Token]:
    """As those of "(a > 0) && (b > 0)", which hold only what binds more tightly than what is beside them."""
    needless: set[int] = set()
    opening = None
    for at, token in enumerate(tokens):
        if token.text == "(":
            opening = at
        elif token.text == ")" and opening is not None:
            before = tokens[opening - 1].text if opening else "="
            inside = [
                _BINDING.get(each.text, -1)
                for each in tokens[opening + 1 : at]
                if each.text in _BINDING or not each.is_word or each.text in _CLAUSES
            ]
            beside = [
                _BINDING.get(text, -1) for text in (before, *(each.text for each in tokens[at + 1 : at + 2]))
            ]
            is_grouping = before in _BINDING or before in ("=", "(", "[", "if", "elif", "while", "return")
            # The brackets of Java's "if (a > b) {" are needed.
            after = tokens[at + 1].text if at + 1 < len(tokens) else ""
            is_closed = after in (":", "]", *_CLAUSES) or (before in ("=", "return") and after in ("", ";"))
            if is_grouping and (max(beside) >= 0 or is_closed) and max(beside) < min(inside, default=-1):
                needless |= {opening, at}
            opening = None
    return [
        token._replace(is_spaced=True) if at - 1 in needless else token
        for at, token in enumerate(tokens)
        if at not in needless
    ]


def _spelling(text: str) -> str:
    if text[0] == " ":
        return "-" + "".join(sorted(filter(str.isalpha, text)))
    return "--" if text == "—" else text
