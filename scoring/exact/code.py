"""Code and operators, which are compared token by token."""

import re
from dataclasses import dataclass
from functools import cached_property

from scoring.exact.parts import Context, Outcome, Verdict
from scoring.exact.programs.growth import Growth, growths_in
from scoring.exact.programs.recognising import (
    FORMULA,
    MARKUP,
    SHELL,
    SQL,
    SQL_WORDS,
    code_in,
    trimmed,
)
from scoring.exact.programs.tokens import OPERATORS, QUOTE, Token, tokens_of, without_needless_brackets
from scoring.records import Kind
from scoring.text.languages import language_of

LONGEST_WORDING = 4000
MOST_PLACES = 200
_ANY_CASE = re.compile(r"\b(?:sql|pseudo-?code|visual basic|vba?|pascal|excel|spreadsheet|css|html)\b", re.I)
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "===": "===", "!==": "!=="}
_TYPED = {"≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "÷": "/"}
_NAMES = {
    "==": "double equals?|two equals? signs",
    "===": "triple equals?|three equals? signs",
    "%": "modul(?:o|us)|mod|percent(?:age)? (?:sign|symbol)",
    "&&": "double ampersands?|two ampersands",
    "//": "double (?:forward )?slash|two (?:forward )?slashes",
    "#": "hash(?:tag)?|pound sign",
    ";": "semi-? ?colon",
    ":": "(?<!semi )(?<!semi-)colon",
    "*": "(?<!double )(?:asterisk|star)",
    "[ ]": "square brackets",
    "{ }": "curly (?:brackets|braces)|braces",
}
_CHOICE = re.compile(r"[\s`'\",]*\bor\b(?: maybe)?[\s`'\"]*", re.IGNORECASE)
_PUNCTUATION = frozenset(".,:;!?-")


@dataclass(frozen=True)
class Code:
    span: tuple[int, int]
    shown: str
    ignores_case: bool = False
    kind: Kind = Kind.CODE

    def check(self, answer: str) -> Outcome:
        tokens = self._tokens(answer)
        places = [place for spelling in self._spellings for place in self._places(spelling, tokens)]
        spans = [(tokens[start].start, tokens[end - 1].end) for start, end in places]
        for (start, end), span in zip(places, spans, strict=True):
            if self._stands_alone(tokens, start, end, answer):
                return Outcome(Verdict.RIGHT, span)
        if spans:
            return Outcome(Verdict.WRONG, spans[0])
        name = _NAMES.get(" ".join(self._spellings[0]))
        if rivals := self._rivals(tokens):
            return Outcome(Verdict.WRONG, (rivals[0].start, rivals[-1].end))
        named = re.search(rf"\b(?:{name})\b", answer, re.IGNORECASE) if name else None
        return Outcome(Verdict.RIGHT, named.span()) if named else Outcome(Verdict.MISSING)

    @cached_property
    def _is_sql(self) -> bool:
        return self.ignores_case and bool(SQL.match(self.shown))

    @cached_property
    def _is_sign(self) -> bool:
        return not re.search(r"\w", self.shown)

    @cached_property
    def _spellings(self) -> list[list[str]]:
        texts = [token.text for token in self._tokens(self.shown)]
        if len(texts) > 1 and texts[-1] == ";":
            texts.pop()
        if len(texts) == 3 and texts[1] in _MIRRORED:
            return [texts, [texts[2], _MIRRORED[texts[1]], texts[0]]]
        # "len()" names a function.
        if len(bare := texts[texts[0] == "." :]) == 3 and bare[1:] == ["(", ")"]:
            return [texts, bare[:1]]
        return [texts, [_TYPED[texts[0]]]] if self.shown in _TYPED else [texts]

    def _tokens(self, text: str) -> list[Token]:
        tokens = without_needless_brackets(tokens_of(text, has_flags=bool(SHELL.match(self.shown))))
        if MARKUP.match(self.shown):
            tokens = [t for t in tokens if not text.startswith("/>", t.start)]
        if self._is_sql:
            tokens = [t._replace(text="!=") if t.text == "<>" else t for t in tokens]
            tokens = [t for t in tokens if t.text.lower() not in ("asc", "inner", "outer")]
        return tokens

    def _places(self, spelling: list[str], tokens: list[Token]) -> list[tuple[int, int]]:
        # One search of a joined string takes time in step with the answer's length.
        quotes, patterns = 0, []
        for text in spelling:
            quotes += text == QUOTE
            is_free = self.ignores_case and not quotes % 2
            is_one_word = len(spelling) == 1 and len(self._spellings) == 1 and text.islower()
            start = (
                f"[{text[0]}{text[0].upper()}]" if is_one_word and text[0].isalpha() else re.escape(text[0])
            )
            patterns.append(f"(?i:{re.escape(text)})" if is_free else start + re.escape(text[1:]))
        joined = " ".join(["", *(token.text for token in tokens), ""])
        found = list(re.finditer(f"(?<= ){' '.join(patterns)}(?= )", joined))[:MOST_PLACES]
        starts = [joined.count(" ", 0, each.start()) - 1 for each in found]
        return [(start, start + len(spelling)) for start in starts]

    def _stands_alone(self, tokens: list[Token], start: int, end: int, answer: str) -> bool:
        """It is not a piece of some longer code, nor one of two guesses."""
        before, after = tokens[max(start - 3, 0) : start], tokens[end : end + 3]
        if self._is_sign:
            is_prose = tokens[start].text in _PUNCTUATION and before and before[-1].is_word
            is_guess = any(
                other.text in OPERATORS
                and _CHOICE.fullmatch(
                    answer[min(other.end, tokens[end - 1].end) : max(other.start, tokens[start].start)]
                )
                for other in before + after
            )
            is_joined = any(
                sign.text in OPERATORS and sign.text not in "-!" and not touching.is_spaced
                for sign, touching in [
                    *zip(before[-1:], [tokens[start]], strict=False),
                    *zip(after[:1], after[:1], strict=True),
                ]
            )
            return not (is_guess or is_joined or (is_prose and not tokens[start].is_spaced))
        if end - start == 1:
            return True
        return not (before and self._leads_in(before, tokens[start])) and not (
            after and self._goes_on(after, tokens[end - 1], answer)
        )

    def _leads_in(self, before: list[Token], first: Token) -> bool:
        last = before[-1]
        if last.text in ("(", "[") and len(before) > 1 and before[-2].text in ("!", "not"):
            return True
        if last.text in ("=", "=>", "->", "/") or (
            last.text in "-*>$" and first.is_spaced and (len(before) == 1 or len(before[-2].text) > 1)
        ):
            return False
        return last.text in OPERATORS or (last.text in ".\\$#" and not first.is_spaced and first.text != ".")

    def _goes_on(self, after: list[Token], last: Token, answer: str) -> bool:
        first = after[0]
        if self._is_sql and first.text.lower() in SQL_WORDS - {"is", "in", "as", "on", "not"}:
            return (
                first.text.lower() not in ("and", "or") or first.text.isupper() or after[-1].text in OPERATORS
            )
        if "\n" in answer[last.end : first.start] or (len(after) == 1 and first.text in "/!.?"):
            return first.text == "?" and "\\" in self.shown
        if first.text in ("and", "or"):
            return after[-1].text in OPERATORS
        if first.text in ("//", "#", "->", "=>", "/") or (
            first.text == "-"
            and after[-1].is_word
            and len(after[1].text) > 1
            and after[1].text.isalpha()
            and after[1].is_spaced
        ):
            return (
                first.text == "/" and "\\" not in self.shown and (first.is_spaced or after[1].text.isdigit())
            )
        is_attached = not first.is_spaced and (
            first.text in "([$\\"
            or (first.text == "{" and last.text != ")")
            or (first.text == "." and not after[1].is_spaced)
        )
        return first.text in OPERATORS or is_attached or first.text[0] == "-"

    def _rivals(self, tokens: list[Token]) -> list[Token]:
        """The tokens that seem to stand in its place."""
        signs = [
            t
            for t in tokens
            if not t.is_word and t.text != QUOTE and (t.is_spaced or t.text not in _PUNCTUATION)
        ]
        if self._is_sign:
            return [token for token in signs if token.text not in "()"][:1]
        own = {text.lower() for text in self._spellings[0] if text[0].isalnum()}
        shared = [token for token in tokens if token.text.lower() in own]
        return (
            sorted(shared + signs, key=lambda token: token.start)
            if signs or 2 * len(shared) > len(own)
            else []
        )


def parts_in(wording: str, context: Context) -> list[Code | Growth]:
    wording = wording[:LONGEST_WORDING]
    growths = growths_in(wording)
    spans = code_in(wording, context.prompt[:LONGEST_WORDING], language_of(context.language))
    if context.rule.kind is Kind.CODE and "`" not in wording and not growths:
        spans = [trimmed(wording)]
    spans = [(a, b) for a, b in spans if not any(a < each.span[1] and each.span[0] < b for each in growths)]
    found = [(span, wording[slice(*span)].strip()) for span in spans]
    return [
        *growths,
        *(Code(span, text, _ignores_case(text, context)) for span, text in found if tokens_of(text)),
    ]


def _ignores_case(text: str, context: Context) -> bool:
    is_query = SQL.match(text) and (text[:3].isupper() or text.lower().startswith("select"))
    return bool(is_query or FORMULA.match(text) or MARKUP.match(text) or _ANY_CASE.search(context.prompt))
