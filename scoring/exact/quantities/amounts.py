"""Finds the numbers in a text, each with its unit and the part that it plays there."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from scoring.exact.quantities.markup import without_markup
from scoring.exact.quantities.units import CURRENCIES, Unit, convert, read_unit
from scoring.text.caches import text_cache
from scoring.text.languages import base_language
from scoring.text.numbers import ORDINALS, SHARES, UNSIGNED, Number, read_number

MOST_AMOUNTS = 200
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
    symbol: str
    """Its unit, as it was typed."""

    @property
    def value(self) -> Value:
        return self.values[0]

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"1\d{3}|20\d\d", self.written)) and not self.value.unit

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
_ORDINALS = ORDINALS | {"twenty-first": 21}
_PASSING: dict[str, Fraction | int] = {
    **dict.fromkeys(("none", "nothing", "nil", "nought"), 0),
    **dict.fromkeys(("once", "single"), 1),
    **dict.fromkeys(("both", "twice", "double", "doubles", "doubled", "pair"), 2),
    **dict.fromkeys(("triple", "triples", "tripled"), 3),
    **dict.fromkeys(("quadruple", "quadruples", "quadrupled"), 4),
    **dict.fromkeys(("halve", "halves", "halved", "halving"), Fraction(1, 2)),
}
_LABELS = (
    "article bulb chapter equation fig figure grade group level line option page paragraph part period phase "
    "question rule scene act section stage step switch table terminal type verse war"
)
_LABELLED = re.compile(
    rf"(?:\b(?:{'|'.join(_LABELS.split())})s?\.? (?:\d+(?:,| and| or) )*|[^\W\d]-|#)$", re.I
)
_SIGN = re.compile(r"(?:(?P<dash>[-−–—－﹣])(?P<gap> {0,2})|\b(?:minus|negative|moins|menos) |\+)$", re.I)
_OPERAND_BEFORE = re.compile(
    r"(?:[\w)²³%] {0,6}[+×*÷/^·]|(?:[\d)π]|\bpi) ?x|\d ?[^\W\d]{1,3} x|√|\b(?:sqrt|sin|cos|tan|log|ln)"
    r"|\d (?:plus|minus|times)|(?:divided|multiplied) by) {0,6}\(?[-−]?$"
)
_OPERAND_AFTER = re.compile(
    r"\)? {0,6}(?:[+×*÷^·] {0,6}[\w(£$€√-]|/ ?[\d(]|x ?(?:[\d(£$€π]|pi)|(?:plus|minus|times) \d"
    r"|(?:divided|multiplied) by)|[a-zA-Zα-ω]| ?(?:π|pi\b|√|sqrt)|\(\w"
)
_ENDING = re.compile(r"(?:st|nd|rd|th|(?<=\d{3}0)'?s)\b")
_CHARGE = re.compile(r"[-−](?:[.,)]|$| (?:charge|ion))")
_ARTICLE = re.compile(r" (?:of )?an?(?= [a-z]{3})")
_SCALE = re.compile(r"(?:[kKmM]|mn| ?mil)\b")
_SCALES = {"k": 1000, "m": 10**6}
_PRONOUNS = ("one", "un", "um", "uno")
_OUT_OF = re.compile(r" (?:out of|in|over) ")
_SUMS = {
    ("hour", "minute"),
    ("minute", "second"),
    ("foot", "inch"),
    ("dollar", "dollar_cent"),
    ("euro", "euro_cent"),
    ("GBP", "penny"),
    ("meter", "centimeter"),
    ("kilogram", "gram"),
}
# In "one pound fifty" and "5 foot 10" the smaller unit goes unsaid. Not in "2 hours 3 times".
_UNSAID = {larger: smaller for larger, smaller in _SUMS if larger != "kilogram"}
_COUNTS = re.compile(r" \w+s\b")
_BELOW_ZERO = re.compile(r" below (?:zero|0(?![.,]?\d)|freezing(?: point)?)\b| unter null| sous zéro", re.I)
_PI = re.compile(r" {0,2}[×*]? {0,2}(?:π|pi\b)")


@text_cache(maxsize=64)
def amounts_in(text: str, language: str) -> tuple[Amount, ...]:
    """In order. With `MOST_AMOUNTS` of them, the rest of the text is left unread."""
    text = without_markup(text, language)
    found: list[Amount] = []
    for amount in _each_amount(text, language):
        found[-1:] = _together(found[-1], amount, text) if found else [amount]
        if len(found) == MOST_AMOUNTS:
            break
    return tuple(found)


def as_time(amount: Amount, wanted: Unit) -> list[Value]:
    """What else it means where a time is wanted: "14.35" and "1435" on a clock, and "1:45" in hours."""
    found = re.fullmatch(r"(\d\d?)([:.]?)([0-5]\d)", amount.written)
    if not found or amount.symbol not in ("", "h", "hrs", "hours"):
        return []
    minutes = Number(Fraction(60 * int(found[1]) + int(found[3])), Fraction(0))
    if wanted == CLOCK:
        return [Value(minutes, CLOCK)]
    return [Value(minutes, (("minute", 1),))] if found[2] == ":" and wanted == (("hour", 1),) else []


def with_pi(amount: Amount, language: str) -> Amount:
    """Reads "25π cm²" as one value. In a teacher's wording it is an expression."""
    pi = _PI.match(amount.after)
    if not pi or amount.value.unit:
        return amount
    number = Number(amount.value.number.value * Fraction(math.pi), Fraction(0))
    values, end = _with_unit(number, pi.end(), amount.after, language)
    if not values[0].unit and amount.after[end:].strip()[:1] not in ".,;=≈":
        return amount
    span = (amount.span[0], amount.span[1] + end)
    whole = replace(amount, span=span, values=tuple(values), after=amount.after[end:])
    return replace(whole, role=_role(whole))


@lru_cache(maxsize=32)
def _words(language: str) -> tuple[re.Pattern[str], dict[str, Fraction | int]]:
    code = base_language(language)
    words: dict[str, Fraction | int] = {word: n for n, word in enumerate(_COUNTING.get(code, "").split())}
    if code == "en":
        words |= _PASSING | _ORDINALS
    pattern = (
        # Not inside a word, save in Chinese and Japanese, and in "3x4" and "2h30".
        r"(?:(?<![^\W\u3040-\u9fff])|(?<=\d[xh])|(?<=\d x)|(?<=pH))(?<!\d[.,])"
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
    start, written = match.start(), match[0]
    currency = re.search(r"(?:[£$€¥₹]|\bAD) ?$", text[max(start - 3, 0) : start])
    signs, start = _signs(text, start - len(currency[0] if currency else ""))
    if _CHARGE.match(text, match.end()) and len(written) == 1:
        signs = (-1,)
    ending = _ENDING.match(text, match.end())
    is_ordinal = bool(ending) or written.lower() in _ORDINALS
    if is_ordinal or written.lower() in _PASSING:
        values, end = [Value(number)], (ending or match).end()
    elif currency:
        scale = _SCALE.match(text, match.end())
        unit = ((CURRENCIES.get(currency[0].strip(), "AD"), 1),)
        values, end = (
            [Value(number.times(_SCALES[scale[0].strip()[0].lower()] if scale else 1), unit)],
            (scale or match).end(),
        )
    else:
        values, end = _times_and_ratios(match, text) or _with_unit(number, match.end(), text, language)
    if below := _BELOW_ZERO.match(text, end):
        # Only on the Celsius scale does water freeze at zero.
        scales = [each for each in values if each.unit != (("degF", 1),) or "freez" not in below[0]]
        signs, values, end = ((-1,), scales, below.end()) if scales else (signs, values, end)
    amount = Amount(
        (start, end),
        written,
        tuple(value._replace(number=value.number.times(sign)) for sign in signs for value in values),
        _form(written),
        Role.LABEL if is_ordinal else Role.STATED,
        before=text[max(start - NEARBY, 0) : start],
        after=text[end : end + NEARBY],
        symbol=text[match.end() : end].strip(),
    )
    return amount if is_ordinal else replace(amount, role=_role(amount))


def _with_unit(number: Number, end: int, text: str, language: str) -> tuple[list[Value], int]:
    article = None if number.step else _ARTICLE.match(text, end)  # "Half an hour"
    units, last = read_unit(text, article.end() if article else end, language)
    if not units:
        word = re.compile(r"[ -]([a-z]+?)s?\b").match(text, end)  # "7 tenths"
        shares = [SHARES[word[1]]] if word and word[1] in SHARES and word[1] != "half" else []
        return [Value(number), *(Value(Number(number.value / n, Fraction(0))) for n in shares)], end
    values = [Value(number, _without_rate(unit)) for unit in units]
    if text[end:last] in ("k", "M"):  # "100k"
        values.insert(text[end] == "M", Value(number.times(_SCALES[text[end].lower()])))
    return values, last


def _role(amount: Amount) -> Role:
    word, is_bare = amount.written.lower(), not amount.value.unit
    is_alone = not amount.before.strip() and not amount.after.strip(" .")
    if word in _PASSING or (word in _PRONOUNS and is_bare and not is_alone):
        return Role.PASSING
    if is_bare and word.isdigit() and _LABELLED.search(amount.before):
        return Role.LABEL
    is_operand = _OPERAND_BEFORE.search(amount.before) or _OPERAND_AFTER.match(amount.after)
    return Role.OPERAND if is_operand else Role.STATED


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
    if values := _as_one(first, link, second):
        form = first.form if values[0].unit else Form.FRACTION
        span = (first.span[0], second.span[1])
        return [replace(first, span=span, values=values, form=form, role=Role.STATED, after=second.after)]
    is_dash = link.strip() in ("-", "−", "–", "—")
    if is_dash and re.match(r"[^=\n,;]{0,30}=", second.after):
        return [replace(first, role=Role.OPERAND), replace(second, role=Role.OPERAND)]
    if is_dash and first.is_year and re.fullmatch(r"\d\d", second.written):
        year = Number(Fraction(first.written[:2] + second.written), Fraction(1))  # "1914-18"
        return [first, replace(second, values=(Value(year),))]
    shares_unit = is_dash or link in (" to ", " and ", " or ", " bis ")
    if shares_unit and not a.unit and first.role is Role.STATED and b.unit not in ((), CLOCK, RATIO):
        bare = first.values if link == " and " else ()
        return [
            replace(first, values=(*(a._replace(unit=each.unit) for each in second.values), *bare)),
            second,
        ]
    if link == " to " and not a.unit and b.number.value:
        ratio = Value(Number(a.number.value / b.number.value, Fraction(0)), RATIO)
        return [replace(first, values=(*first.values, ratio)), second]
    return [first, second]


def _as_one(first: Amount, link: str, second: Amount) -> tuple[Value, ...]:
    """What "2 h 30 min", "1h45", "a pound and a half" or "1 in 4" may mean. Empty if they are two amounts."""
    a, b, is_bare = first.value.number.value, second.value.number.value, not second.value.unit
    if not first.value.unit and is_bare and _OUT_OF.fullmatch(link) and 0 < a < b <= 1000:
        # "3 out of 4" may be a count as well.
        return (Value(Number(a / b, Fraction(0))), *first.values[: link == " out of "])
    if link == "h" and first.written.isdigit() and re.fullmatch(r"[0-5]\d", second.written):
        hours = Number(a + b / 60, Fraction(0))
        return Value(hours, (("hour", 1),)), Value(hours.times(60), CLOCK)
    if link == " and " and is_bare and first.value.unit and second.form is Form.WORDS and 0 < b < 1:
        return tuple(Value(Number(a + b, Fraction(0)), each.unit) for each in first.values)
    if link not in ("", " ", " and ", ", "):
        return ()
    is_unsaid = is_bare and link == " " and first.symbol and a.denominator == b.denominator == 1
    is_unsaid = is_unsaid and second.role is Role.STATED and not _COUNTS.match(second.after)
    for larger in (each.unit for each in first.values if len(each.unit) == 1 and each.unit[0][1] == 1):
        smaller = ((_UNSAID.get(larger[0][0], ""), 1),)
        for unit in [smaller] if is_unsaid else (each.unit for each in second.values):
            if (larger[0][0], *(name for name, _ in unit)) in _SUMS:
                part = convert(b, unit, larger) or 0
                if not is_unsaid or 0 < part < 1:
                    return (Value(Number(a - part if a < 0 else a + part, Fraction(0)), larger),)
    return ()
