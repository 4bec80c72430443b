"""Figures that are not one amount, and must agree group by group: a date, an address, a blood pressure."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from scoring.exact.clauses import Span
from scoring.exact.parts import Context, Outcome, Verdict
from scoring.records import Kind
from scoring.text.languages import language_of
from scoring.text.words import parse

Groups = tuple[int, ...]
Reader = Callable[[str], Iterator[tuple[Groups, Span]]]

# With more words of its own than this, a wording may be made with only the year of its date.
OWN_WORDS = 1
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r",? (?:in |of )?(?P<year>\d{3,4})\b"
_DATES = [
    re.compile(rf"\b{each}{_YEAR}", re.IGNORECASE | re.ASCII)
    for each in (rf"{_DAY} ?(?:of )?{_MONTH}", rf"{_MONTH} (?:the )?{_DAY}")
]
_DATE_IN_FIGURES = re.compile(r"\b(\d\d?)[/.-](\d\d?)[/.-](\d{3,4})\b")
_DOTTED = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?)?(?!\.?\d)")
_SHELLS = re.compile(r"(?<![\w.,])2(?:(?:, ?|[.:; -])\d\d?){1,6}(?![.,]?\d)")
_PRESSURE = re.compile(r"(?<![\w./])\d{2,3}(?: ?/ ?| over )\d{2,3}(?!\d)(?: ?mm ?Hg)?", re.IGNORECASE)
# Without its sign or a digit, only one in capitals is told from a word such as "be".
_HEXADECIMAL = re.compile(
    r"(?<![\w#])(?:(?:0x|#)([0-9A-Fa-f]{1,16})|((?=[A-Fa-f]{0,15}\d)[0-9A-Fa-f]{1,16}|[A-F]{2,16}))(?:h|₁₆)?(?!\w)"
    r"|\A\s*([A-Fa-f]{1,16})(?=[\s.]*\Z)"
)


@dataclass(frozen=True)
class Figures:
    kind: ClassVar[Kind] = Kind.QUANTITY
    span: Span
    shown: str
    groups: Groups
    read: Reader
    given: frozenset[Groups]
    """Those of the question and the rest of the scheme, which stand in no other's place."""

    def check(self, answer: str) -> Outcome:
        found = list(self.read(answer))
        if right := [span for groups, span in found if groups == self.groups]:
            return Outcome(Verdict.RIGHT, right[0])
        others = [span for groups, span in found if groups not in self.given]
        return Outcome(Verdict.WRONG, others[-1]) if others else Outcome(Verdict.MISSING)


def parts_in(wording: str, context: Context) -> list[Figures]:
    parts = []
    for read in _readers(wording, context):
        found = list(read(wording))
        given = [each for text in (wording, context.prompt, *context.others) for each, _ in read(text)]
        # Of two readings of one place, the first is the teacher's.
        for span, groups in {span: groups for groups, span in reversed(found)}.items():
            parts.append(Figures(span, wording[slice(*span)], groups, read, frozenset(given)))
    return parts


def _readers(wording: str, context: Context) -> Iterator[Reader]:
    about = f"{context.prompt} {wording}".lower()
    if not re.search(r"\b\d{1,3}(?:\.\d{3}){3}\b", wording):
        yield _by_group(_DOTTED)
    if re.search(r"electron(?:ic)? (?:config|structure|arrangement)", about) and not re.search(
        r"\ds", wording
    ):
        yield _by_group(_SHELLS)
    if re.search(r"blood pressure|\bbp\b|mm ?hg", about):
        yield _by_group(_PRESSURE)
    if re.search(r"\b(?:in|into|to|as) hex(?:adecimal)?\b(?! to| into)", about) and len(wording.split()) == 1:
        yield _hexadecimals
    if any(each.search(wording) for each in _DATES) and _own_words(wording, context) <= OWN_WORDS:
        yield _dates


def _own_words(wording: str, context: Context) -> int:
    language = language_of(context.language)
    for date in _DATES:
        wording = date.sub("", wording)
    return len(parse(wording, language).stems - parse(context.prompt, language).stems)


def _by_group(pattern: re.Pattern[str]) -> Reader:
    return lambda text: (
        (tuple(map(int, re.findall(r"\d+", each[0]))), each.span()) for each in pattern.finditer(text)
    )


def _hexadecimals(text: str) -> Iterator[tuple[Groups, Span]]:
    return (((int(each[each.lastindex or 0], 16),), each.span()) for each in _HEXADECIMAL.finditer(text))


def _dates(text: str) -> Iterator[tuple[Groups, Span]]:
    for each in (found for date in _DATES for found in date.finditer(text)):
        month = _MONTHS.split().index(each["month"][:3].lower()) + 1
        yield (int(each["day"]), month, int(each["year"])), each.span()
    for each in _DATE_IN_FIGURES.finditer(text):
        first, second, year = map(int, each.groups())
        # Americans put the month first.
        yield from (((first, second, year), each.span()), ((second, first, year), each.span()))
