"""Finds the numbers in a text, each with its unit and the part that it plays there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from scoring.exact.units import CURRENCIES, PERCENT, Unit, convert, read_unit
from scoring.text.languages import base_language
from scoring.text.numbers import UNSIGNED, Number, has_decimal_comma, read_number

MOST_AMOUNTS = 400
# How much of the text on either side says what part a number plays.
NEARBY = 40
CLOCK: Unit = (("clock", 1),)
RATIO: Unit = (("ratio", 1),)
MONEY = frozenset((*CURRENCIES.values(), "penny", "dollar_cent", "euro_cent"))


class Form(Enum):
    DECIMAL = auto()
    FRACTION = auto()
    POWER = auto()
    WORDS = auto()
    COLON = auto()


class Role(Enum):
    STATED = auto()
    OPERAND = auto()
    """In a sum or a formula."""
    LABEL = auto()
    """As in "terminal 1" and "3rd"."""
    PASSING = auto()
    """As "both" and "one" are: it can make a point, but is no rival to one."""


class Value(NamedTuple):
    number: Number
    unit: Unit = ()
    rest: tuple[Fraction, ...] = ()
    """A ratio's further terms, as multiples of its second."""


@dataclass(frozen=True)
class Amount:
    span: tuple[int, int]
    written: str
    """The number alone."""
    values: tuple[Value, ...]
    """What it may mean, likeliest first."""
    form: Form
    role: Role
    before: str
    after: str

    @property
    def value(self) -> Value:
        return self.values[0]

    @property
    def neighbours(self) -> tuple[str, str]:
        """The words on either side, in lower case and without a plural ending."""
        found = re.search(r"([^\W\d]+)[ -]$", self.before), re.match(r"[ -]([^\W\d]+)", self.after)
        first, second = (word[1].lower().removesuffix("s") if word else "" for word in found)
        return first, second


_COUNTING = {
    "de": "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "fr": "zéro un deux trois quatre cinq six sept huit neuf dix onze douze",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "it": "zero uno due tre quattro cinque sei sette otto nove dieci undici dodici",
    "pt": "zero um dois três quatro cinco seis sete oito nove dez onze doze",
    "nl": "nul één twee drie vier vijf zes zeven acht negen tien elf twaalf",
}
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
_PASSING = {
    **dict.fromkeys(("none", "nothing", "nil", "nought"), 0),
    **dict.fromkeys(("once", "single"), 1),
    **dict.fromkeys(("both", "twice", "double", "doubles", "doubled", "pair"), 2),
    **dict.fromkeys(("triple", "triples", "tripled"), 3),
    **dict.fromkeys(("quadruple", "quadruples", "quadrupled"), 4),
    **dict.fromkeys(("halve", "halves", "halved", "halving"), Fraction(1, 2)),
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
}
_LABELS = (
    "article bulb chapter equation fig figure grade group level line option page paragraph part period phase "
    "question rule scene act section stage step switch table terminal type verse war"
)
_LABELLED = re.compile(
    rf"(?:\b(?:{'|'.join(_LABELS.split())})s?\.? (?:\d+(?:,| and| or) )*|[^\W\d]-|#)$", re.I
)
_MARKUP = re.compile(
    r"\\(?:text|mathrm|mbox|rm)\{([^{}]{0,30})\}|\\[dt]?frac\{(-?[\d.]{1,12})\}\{([\d.]{1,12})\}"
)
_COMMANDS = {
    "times": "×",
    "cdot": "×",
    "div": "÷",
    "approx": "≈",
    "pm": "±",
    "%": "%",
    "$": "$",
}
_SIGN = re.compile(r"(?:(?P<dash>[-−–—－﹣])(?P<gap> {0,2})|\b(?:minus|negative|moins|menos) |\+)$", re.I)
_OPERAND_BEFORE = re.compile(
    r"(?:(?:[\w)²³%]|\d ?[^\W\d]{1,3}) {0,6}[+×*÷/^·]|[\d)] ?x|\d ?[^\W\d]{1,3} x|\b(?:pi|π) ?x|√|\b(?:sqrt|sin|cos|tan|log|ln)"
    r"|\d (?:plus|minus|times)|(?:divided|multiplied) by) {0,6}\(?[-−]?$"
)
_OPERAND_AFTER = re.compile(
    r"\)? {0,6}(?:[+×*÷^·] {0,6}[\w(£$€√-]|/ ?[\d(]|x ?[\d(£$€]|x ?(?:pi|π)|(?:plus|minus|times) \d|(?:divided|multiplied) by)"
    r"|[^\W\d_]| ?(?:π|pi\b|√|sqrt)|\(\w"
)
_OUT_OF = re.compile(r" (?:out of|in|over) ")
_SUMS = {
    ("hour", "minute"),
    ("minute", "second"),
    ("foot", "inch"),
    ("meter", "centimeter"),
    ("kilogram", "gram"),
}


@lru_cache(maxsize=64)
def amounts_in(text: str, language: str) -> tuple[Amount, ...]:
    """In order, and at most `MOST_AMOUNTS`."""
    text = _without_markup(text, language)
    found: list[Amount] = []
    for amount in islice(_each_amount(text, language), MOST_AMOUNTS):
        if found:
            found[-1:] = _together(found[-1], amount, text)
        else:
            found.append(amount)
    return tuple(found)


def _without_markup(text: str, language: str) -> str:
    """Of the same length, so that offsets hold."""

    def swap(pattern: str | re.Pattern[str], plain: str) -> str:
        return re.sub(pattern, lambda match: match.expand(plain).ljust(len(match[0])), text)

    if "\\" in text or text.count("$") > 1:
        text = swap(r"(?<!\\)\$([^$\n]{0,200}[^$\s\\])\$(?!\d)", r" \1")
        text = _MARKUP.sub(lambda m: (m[1] if m[1] is not None else f" {m[2]}/{m[3]}").rjust(len(m[0])), text)
        text = re.sub(r"(\d) {3,9}(?=\d{1,3}/)", lambda m: f"{m[1]} ".rjust(len(m[0])), text)
        text = swap(r"\^?\{?\\circ\}?", "°")
        text = swap(r"\\Omega", "Ω")
        text = re.sub(r"\\mu {0,9}", lambda match: "μ".rjust(len(match[0])), text)
        text = re.sub(r"\\([a-zA-Z]+|[%$])", lambda m: _COMMANDS.get(m[1], m[1]).rjust(len(m[0])), text)
        text = swap(r"\\[,;! ()\[\]]", "")
    # Commas between the items of a list, slashes in a date and a list's own numbering make no number.
    lists = r"(?<![\d.,])\d{1,4}(?:,\d{1,2}){2,}(?![\d,])" + (
        ""
        if has_decimal_comma(language)
        else r"|(?<![\d.,])[1-9],\d(?![\d,]| ?[^\W\d]| ?%)|(?<=\()-?\d+,\d\d?(?=\))"
    )
    text = re.sub(lists, lambda match: match[0].replace(",", ";"), text)
    text = re.sub(r"\b\d\d?/\d\d?/\d{4}\b", lambda match: match[0].replace("/", "#"), text)
    text = re.sub(r"\b[01]{4}(?: [01]{4}){1,7}\b", lambda m: m[0].replace(" ", "").ljust(len(m[0])), text)
    return swap(r"(?m)^ {0,4}\(?\d\d?[.)](?= +\S)", "")


@lru_cache(maxsize=32)
def _words(language: str) -> tuple[re.Pattern[str], dict[str, Fraction | int]]:
    code = base_language(language)
    words: dict[str, Fraction | int] = {word: n for n, word in enumerate(_COUNTING.get(code, "").split())}
    words |= _PASSING if code == "en" else {}
    pattern = (
        # Not inside a word, save in Chinese and Japanese, and in "3x4" and "2h30".
        r"(?:(?<![^\W\u3040-\u9fff])|(?<=\d[xh])|(?<=\d x))(?<!\d[.,])"
        r"(?:(?P<colon>\d{1,4}(?:\.\d{1,3})?(?: ?: ?\d{1,4}(?:\.\d{1,3})?){1,5}(?!\d))"
        rf"|{UNSIGNED}|(?P<word>{'|'.join(sorted(words, reverse=True)) or '(?!)'})\b)"
    )
    return re.compile(pattern, re.IGNORECASE), words


def _each_amount(text: str, language: str) -> Iterator[Amount]:
    (pattern, words), place = _words(language), 0
    while match := pattern.search(text, place):
        written, place = match[0], match.end()
        if match["word"]:
            number: Number | None = Number(Fraction(words.get(written.lower(), 0)), Fraction(0))
        else:
            number = read_number(written.partition(":")[0].strip(), language)
        if number:
            amount = _amount(match, number, text, language)
            place = amount.span[1]
            yield amount


def _amount(match: re.Match[str], number: Number, text: str, language: str) -> Amount:
    (start, end), written = match.span(), match[0]
    is_passing = written.lower() in _PASSING and bool(match["word"])
    currency = re.search(r"(?:[£$€¥₹]|\bAD) ?$", text[max(start - 3, 0) : start])
    start -= len(currency[0]) if currency else 0
    signs, start = _signs(text, start)
    ending = re.compile(r"(?:st|nd|rd|th|(?<=\d{3}0)'?s)\b").match(text, end)
    if time := _times_and_ratios(match, text):
        values, end = time
    elif currency:
        if scale := re.compile(r"[kKmM]\b").match(text, end):
            number, end = number.times(1000 if scale[0] in "kK" else 10**6), scale.end()
        values = [Value(number, ((CURRENCIES.get(currency[0].strip(), "AD"), 1),))]
    elif ending or is_passing:
        values, end = [Value(number)], ending.end() if ending else end
    else:
        filler = re.compile(r" (?:of )?an?(?= [a-z]{3})").match(text, end) if not number.step else None
        units, last = read_unit(text, filler.end() if filler else end, language)
        values, end = (
            [Value(number, _without_rate(u)) for u in units] or [Value(number)],
            last if units else end,
        )
    values = [value._replace(number=value.number.times(sign)) for sign in signs for value in values]
    before, after = text[max(start - NEARBY, 0) : start], text[end : end + NEARBY]
    if is_passing or (
        written.lower() in ("one", "un", "um", "uno") and not values[0].unit and len(text) > 12
    ):
        role = Role.PASSING
    elif ending or (not values[0].unit and written.isdigit() and _LABELLED.search(before)):
        role = Role.LABEL
    elif _OPERAND_BEFORE.search(before) or (
        _OPERAND_AFTER.match(after) and not "\u3040" <= after[0] <= "\u9fff"
    ):
        role = Role.OPERAND
    else:
        role = Role.STATED
    return Amount((start, end), written, tuple(values), _form(written), role, before, after)


def _without_rate(unit: Unit) -> Unit:
    """ "£12" answers as well as "£12 an hour", and "2 litres" as "2 litres a day"."""
    is_spare = unit[0][0] in MONEY or (len(unit) == 2 and unit[1] in (("day", -1), ("year", -1)))
    return unit[:1] if is_spare and unit[0][0] != "count" else unit


def _form(written: str) -> Form:
    if ":" in written:
        return Form.COLON
    if written[0].isalpha():
        return Form.WORDS
    if re.search(r"[/⁄¼-¾⅐-⅞]", written):
        return Form.FRACTION
    return Form.POWER if re.search(r"[\^*x×·⁰¹²³⁴-⁹]|\de", written, re.IGNORECASE) else Form.DECIMAL


def _signs(text: str, start: int) -> tuple[tuple[int, ...], int]:
    """The signs that the number there may have, and where it starts with its sign."""
    nearby = text[max(start - NEARBY, 0) : start]
    sign = _SIGN.search(nearby)
    if not sign:
        return (1,), start
    before = nearby[: sign.start()]
    is_operator = re.search(r"[\d)%²³] *$|\w$|\d ?(?:million|[^\W\d]{1,2}) $", before)
    if is_operator and not re.search(r"\b(?:is|to|or|at|of|by) $", before):
        return (1,), start
    if sign[0] == "+":
        return (1,), start - 1
    # A dash with a space after it may be a bullet, or stand for a colon.
    is_alone = not before.strip() and "\n" not in text.strip() and len(text.split()) <= 3
    if sign["gap"] and not is_alone and not re.search(r"(?:\bis|[=(]) *$", before):
        return (1, -1), start
    return (-1,), start - len(sign[0])


def _times_and_ratios(match: re.Match[str], text: str) -> tuple[list[Value], int] | None:
    half = re.compile(r" ?(?:([ap])\.?m\b|o['’]clock|uhr\b)", re.IGNORECASE).match(text, match.end())
    clock = re.fullmatch(r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?", match[0])
    values = []
    if clock and (half or match["colon"]):
        hour = int(clock[1])
        hours = [hour % 12 + 12 * (half[1] in "pP")] if half and half[1] else [hour]
        hours += [hour + 12] * (hour < 12 and clock[1][0] != "0" and not (half and half[1]))
        values = [Value(Number(Fraction(60 * h + int(clock[2] or 0)), Fraction(0)), CLOCK) for h in hours]
        if half:
            return values, half.end()
    if match["colon"]:
        first, second, *rest = (Fraction(term.strip()) for term in match[0].split(":"))
        if second:
            values.append(Value(Number(first / second, Fraction(0)), RATIO, tuple(r / second for r in rest)))
    return (values, match.end()) if values else None


def _together(first: Amount, second: Amount, text: str) -> list[Amount]:
    """What two amounts that follow each other say about each other."""
    link, a, b = text[first.span[1] : second.span[0]], first.value, second.value
    whole = replace(first, span=(first.span[0], second.span[1]), after=second.after)
    if a.unit and b.unit and (a.unit[0][0], b.unit[0][0]) in _SUMS and link in ("", " ", " and ", ", "):
        if extra := convert(b.number.value, b.unit, a.unit):
            return [replace(whole, values=(Value(Number(a.number.value + extra, Fraction(0)), a.unit),))]
    if not a.unit and not b.unit and _OUT_OF.fullmatch(link) and a.number.value < b.number.value <= 1000:
        share = Value(Number(a.number.value / b.number.value, Fraction(0)))
        return [replace(whole, values=(share, a), form=Form.FRACTION, role=Role.STATED)]
    is_dash = link.strip() in ("-", "−", "–", "—")
    if is_dash and re.match(r"[^=\n,;]{0,30}=", second.after):
        return [replace(first, role=Role.OPERAND), replace(second, role=Role.OPERAND)]
    if is_dash and re.fullmatch(r"[12]\d{3} \d\d", f"{first.written} {second.written}"):
        year = Number(Fraction(first.written[:2] + second.written), Fraction(1))  # "1914-18"
        return [first, replace(second, values=(Value(year),))]
    if (is_dash or link in (" to ", " and ", " or ", " bis ")) and b.unit and not a.unit:
        if first.role is Role.STATED and b.unit not in (CLOCK, RATIO):
            bare = first.values if link == " and " or b.unit == PERCENT else ()
            return [replace(first, values=(*(a._replace(unit=v.unit) for v in second.values), *bare)), second]
    if link == " to " and not a.unit and b.number.value:
        ratio = Value(Number(a.number.value / b.number.value, Fraction(0)), RATIO)
        return [replace(first, values=(*first.values, ratio)), second]
    return [first, second]
