"""Whether the code that was found in an answer is all that the answer means, by what stands beside it."""

import re
from dataclasses import dataclass

from scoring.exact.programs.recognising import SQL_WORDS
from scoring.exact.programs.tokens import OPERATORS, Token

PUNCTUATION = frozenset(".,:;!?-")
REACH = 40
_GUESS_BEFORE = re.compile(r"[-+*/%&|^<>=!][\s`'\",]*\bor(?: maybe)?[\s`'\"]*$", re.IGNORECASE)
_GUESS_AFTER = re.compile(r"[\s`'\",]*or(?: maybe)?[\s`'\"]*[-+*/%&|^<>=!]", re.IGNORECASE)
_AS_A_REASON = re.compile(r"[-+*/%&|^<>=][\s`'\",]*(?:because|since|as)[\s`'\"]*$", re.IGNORECASE)
# The end of a sentence or a line, a comment, an arrow, or a dash before a remark.
_ENDING = re.compile(r"\s*(?:[.!/]?\s*$|\n|//|#|[-=]>|[-–] [^\W\d]{2,} )|/[gim]*(?:\s|$)")
_OPENING = re.compile(r"(?:^\s*[-*>$] |[^\W\d]{2} [-–] |[-=]> ?|(?<![-+*/%<>=!])= ?|(?<!\S)/|\bstd::)$")
# It is negated, deleted or commented out.
_UNDONE = re.compile(r"(?:(?:!|\bnot) ?\(\s*|\bdel |(?:^|\n)[ \t`]*(?:#|//|/\*|<!--|-- )[^\n]*)\Z")
# What these take in brackets is only tested or shown.
_HARMLESS = frozenset(
    ("if", "elif", "while", "for", "return", "print", "println", "printf", "log", "WriteLine")
)


@dataclass(frozen=True)
class Place:
    answer: str
    tokens: list[Token]
    start: int
    end: int
    """Counted in tokens."""

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[self.start].start, self.tokens[self.end - 1].end

    @property
    def _text_before(self) -> str:
        return self.answer[max(self.span[0] - REACH, 0) : self.span[0]]

    @property
    def _text_after(self) -> str:
        return self.answer[self.span[1] : self.span[1] + REACH]

    def is_chosen_sign(self) -> bool:
        """It is not the sentence's punctuation, a piece of a longer sign, or one of several guesses."""
        before, after = self._text_before, self._text_after
        if self.tokens[self.start].text in PUNCTUATION and before[-1:].isalnum():
            return False
        if {before[-1:], after[:1]} & (OPERATORS - {"-", "!"}):
            return False
        others = self.tokens[: self.start] + self.tokens[self.end :]
        if not any(token.is_word for token in others) and any(token.text in OPERATORS for token in others):
            return False
        return not (_GUESS_BEFORE.search(before) or _GUESS_AFTER.match(after) or _AS_A_REASON.search(before))

    def is_whole(self, is_sql: bool) -> bool:
        """It is not a piece of some longer code."""
        return self.end - self.start == 1 or not (self._starts_earlier() or self._goes_on(is_sql))

    def is_wrapped(self) -> bool:
        """It is inside a call or an index, which may or may not change what it does."""
        if self.end - self.start == 1:
            return False
        depth = 0
        for at in range(self.start - 1, max(self.start - REACH, 0), -1):
            owner, token = self.tokens[at - 1 : at + 1]
            depth += (token.text in ")]") - (token.text in "([")
            if depth < 0:
                is_applied = not token.is_spaced and (owner.is_word or owner.text in ")]")
                if is_applied and owner.text not in _HARMLESS:
                    return True
                depth = 0
        return self._text_before.endswith("[")

    def _starts_earlier(self) -> bool:
        if _UNDONE.search(self._text_before):
            return True
        if not self.start or _OPENING.search(self._text_before):
            return False
        last, first = self.tokens[self.start - 1 : self.start + 1]
        is_attached = not first.is_spaced and first.text != "." and (last.is_word or last.text in ".\\$#")
        is_escape = first.text == "\\" and last.is_word
        return last.text in OPERATORS or (is_attached and not is_escape)

    def _goes_on(self, is_sql: bool) -> bool:
        if self.end == len(self.tokens):
            return False
        last, first, *rest = self.tokens[self.end - 1 : self.end + 3]
        if first.text.lower() in ("and", "or"):
            return (is_sql and first.text.isupper()) or any(token.text in OPERATORS for token in rest)
        if first.text.lower() == "from" and last.text == ")":
            return False
        if is_sql and first.text.lower() in SQL_WORDS - {"is", "in", "as", "on", "not"}:
            return True
        if first.text == "as" and self.tokens[self.start].text in ("import", "from"):
            return len(rest) == 1
        if _ENDING.match(self._text_after):
            return False
        if first.text == "(" and self.tokens[self.start].text == "raise":
            return False
        is_attached = re.match(
            r"[\w(\[$\\]|\.\w" if last.text == ")" else r"[\w(\[$\\{]|\.\w", self._text_after
        )
        is_optional = first.text == "?" and not first.is_spaced and last.text in "+*}]"
        return first.text in OPERATORS or first.text[0] == "-" or bool(is_attached) or is_optional
