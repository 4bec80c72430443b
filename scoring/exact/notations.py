"""What is written in groups that must each agree: a date, an address, a blood pressure, a strand of DNA."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from scoring.exact.clauses import Span
from scoring.exact.parts import Context, Outcome, Verdict
from scoring.records import Kind
from scoring.text.languages import language_of
from scoring.text.numbers import ORDINALS
from scoring.text.words import parse

Groups = tuple[int | str, ...]
Reader = Callable[[str], Iterator[tuple[Groups, Span]]]

# With more words of its own than this, a wording may be made with only the year of its date.
OWN_WORDS = 1
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may(?! be| have| not)|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = rf"(?P<twenty>twenty[- ])?(?P<day>[0-3]?\d|{'|'.join(ORDINALS)})(?:st|nd|rd|th)?"
_DAYS = [
    re.compile(rf"\b{each}\b", re.IGNORECASE | re.ASCII)
    for each in (rf"{_DAY} ?(?:of )?{_MONTH}", rf"{_MONTH}\.? (?:the )?{_DAY}")
]
_DAY_IN_FIGURES = re.compile(r"\b(\d\d?)[/.-](\d\d?)(?=[/.-]\d\d)|(?<=\b\d{4}-)(\d\d)-(\d\d)\b")
_DOTTED = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?)?(?!\.?\d)")
_PRESSURE = re.compile(r"(?<![\w./])\d{2,3}(?: ?/ ?| over )\d{2,3}(?!\d)(?: ?mm ?Hg)?", re.IGNORECASE)
# Without its sign or a digit, only one in capitals is told from a word such as "be".
_HEXADECIMAL = re.compile(
    r"(?<![\w#])(?:(?:0x|#)([0-9A-Fa-f]{1,16})|((?=[A-Fa-f]{0,15}\d)[0-9A-Fa-f]{1,16}|[A-F]{2,16}))"
    r"(?:h|₁₆)?(?!\w)|\A\s*([A-Fa-f]{1,16})(?=[\s.]*\Z)"
)
_SHELLS = re.compile(r"(?<![\w.,])2(?:(?:, ?|[.:; -])\d\d?){1,6}(?![.,]?\d)")
_ORBITAL = r"[1-7][spdf]\^?(?:1[0-4](?![spdf])|\d)"
_CORES = {"He": "1s2", "Ne": "1s2 2s2 2p6", "Ar": "1s2 2s2 2p6 3s2 3p6"}
_ORBITALS = re.compile(rf"(?:\[(He|Ne|Ar)\] ?|(?=1s)){_ORBITAL}(?:,? ?{_ORBITAL}){{0,20}}")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_BASES = re.compile(r"\b(?:[ACGTU](?:[ -]?[ACGTU]){2,200}|[acgtu]{3,200}(?:[ -][acgtu]{3}){0,70})\b")
_ABOUT_BASES = re.compile(r"\b(?:[mt]?rna|dna|(?:anti)?codons?|strand|bases?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Grouped:
    kind: Kind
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


def figures_in(wording: str, context: Context) -> list[Grouped]:
    readers = _readers(wording, context)
    return [part for read in readers for part in _parts(Kind.QUANTITY, read, wording, context)]


def strands_in(wording: str, context: Context) -> list[Grouped]:
    is_about = _ABOUT_BASES.search(context.prompt)
    found = _parts(Kind.TERM, _strands, wording, context) if is_about else []
    return [part for part in found if part.shown.isupper()]


def _parts(kind: Kind, read: Reader, wording: str, context: Context) -> list[Grouped]:
    # Of two readings of one place, the first is the teacher's.
    found = {span: groups for groups, span in reversed(list(read(wording)))}
    texts = (wording, context.prompt, *context.others) if found else ()
    given = frozenset(groups for text in texts for groups, _ in read(text))
    return [Grouped(kind, span, wording[slice(*span)], groups, read, given) for span, groups in found.items()]


def _readers(wording: str, context: Context) -> Iterator[Reader]:
    about = f"{context.prompt} {wording}".lower()
    # 1.000.000.000 is a number.
    if not re.search(r"\b\d{1,3}(?:\.\d{3}){3}\b", wording):
        yield _by_group(_DOTTED)
    if re.search(r"electron(?:ic)? (?:config|structure|arrangement)", about):
        yield _orbitals if any(_orbitals(wording)) else _by_group(_SHELLS)
    if re.search(r"blood pressure|\bbp\b|mm ?hg", about):
        yield _by_group(_PRESSURE)
    if re.search(r"\b(?:in|into|to|as) hex(?:adecimal)?\b(?! to| into)", about) and len(wording.split()) == 1:
        yield _hexadecimals
    if any(each.search(wording) for each in _DAYS) and _own_words(wording, context) <= OWN_WORDS:
        yield _days


def _own_words(wording: str, context: Context) -> int:
    language = language_of(context.language)
    for day in _DAYS:
        wording = day.sub("", wording)
    said = {word.stem for word in parse(wording, language).words if word.is_content and not word.is_number}
    return len(said - parse(context.prompt, language).stems)


def _by_group(pattern: re.Pattern[str]) -> Reader:
    return lambda text: (
        (tuple(map(int, re.findall(r"\d+", each[0]))), each.span()) for each in pattern.finditer(text)
    )


def _hexadecimals(text: str) -> Iterator[tuple[Groups, Span]]:
    return (((int(each[each.lastindex or 0], 16),), each.span()) for each in _HEXADECIMAL.finditer(text))


def _orbitals(text: str) -> Iterator[tuple[Groups, Span]]:
    """In any order, since books differ on 3d and 4s."""
    for each in _ORBITALS.finditer(text.translate(_LOWERED)):
        in_full = f"{_CORES.get(each[1], '')} {each[0]}".replace("^", "")
        yield tuple(sorted(re.findall(_ORBITAL, in_full))), each.span()


def _strands(text: str) -> Iterator[tuple[Groups, Span]]:
    return (((re.sub("[ -]", "", each[0]).upper(),), each.span()) for each in _BASES.finditer(text))


def _days(text: str) -> Iterator[tuple[Groups, Span]]:
    """Each day and month. The year is an ordinary quantity."""
    for each in (found for day in _DAYS for found in day.finditer(text)):
        said = each["day"].lower()
        day = int(said) if said.isdigit() else ORDINALS[said] + 20 * bool(each["twenty"])
        yield (day, _MONTHS.split().index(each["month"][:3].lower()) + 1), each.span()
    for each in _DAY_IN_FIGURES.finditer(text):
        first, second = map(int, filter(None, each.groups()))
        # Americans put the month first.
        yield from (((first, second), each.span()), ((second, first), each.span()))
