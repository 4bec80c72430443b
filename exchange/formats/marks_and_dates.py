"""Numbers and dates, as people and spreadsheets write them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache

from exchange.errors import UnreadableFile, quoted
from exchange.formats.text import fold, folded

# A mark is never in the thousands, so a comma is always a decimal comma.
_NUMBER = r"[-+]?(?:[0-9]{1,6}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:E[-+]?0?[0-3])?"
_MARK = re.compile(rf"({_NUMBER}) ?(?:/ ?({_NUMBER}))? ?(?:marks?|points?|pts?)?", re.IGNORECASE)
_NO_MARK = folded("n/a, none, null, nan, not yet graded, not graded, ungraded, requires grading, absent, ex")
_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)[./-] ?(\d\d?)[./-] ?\d{2,4}")
_YEAR_FIRST = re.compile(r"\d{4}[./-] ?\d\d?[./-] ?\d\d?")
_SPELLED_DATE = re.compile(r"(?=.*\b(?:19|20)\d\d)(?=.*\d[:.]\d\d)|\d\d?\.? \w{3,},? \d{4}$")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_LANGUAGES = (
    "en de fr es pt it nl sv da nb fi pl cs sk hu ro tr el ru uk bg ca eu gl cy hr sl lt lv et id he ar"
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def _as_mark(text: str) -> re.Match[str] | None:
    return _MARK.fullmatch(unicodedata.normalize("NFKC", text).strip().replace("−", "-").lstrip("'"))


def is_number(text: str) -> bool:
    return _as_mark(text) is not None


def read_mark(text: str) -> tuple[Decimal | None, Decimal | None]:
    """A mark and, if it is written "2 / 3", what it is out of. A cell that says there is none gives None."""
    if match := _as_mark(text):
        mark, out_of = (
            round(Decimal(n.replace(",", ".")), 7).normalize() + 0 if n else None for n in match.groups()
        )
        return mark, out_of
    if not fold(text) or fold(text) in _NO_MARK or text.startswith("--"):
        return None, None
    raise UnreadableFile(f"{quoted(text)} is not a number. Correct it or empty the cell")


def is_date(text: str) -> bool:
    text = text.strip()
    return len(text) < 60 and any(form.match(text) for form in (_YEAR_FIRST, _NUMERIC_DATE, _SPELLED_DATE))


def day_orders(dates: list[str]) -> list[bool]:
    """The readings of 01/02/2027 that a column allows: True for day first, False for month first."""
    pairs = [(int(found[1]), int(found[2])) for text in dates if (found := _NUMERIC_DATE.search(text))]
    if not pairs:
        return [True]
    return [first for first in (True, False) if all(pair[first] <= 12 for pair in pairs)] or [True]


def read_date(text: str, day_first: bool) -> datetime | None:
    """Good for putting attempts in order, which is all that dates are used for."""
    from dateutil import parser  # Most files have one attempt each, and never need it.

    text = unicodedata.normalize("NFKC", text).strip()[:80]
    if re.fullmatch(r"[0-9]{5}([.,][0-9]+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if re.fullmatch(r"[0-9]{10}|[0-9]{13}", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    try:
        if not (_YEAR_FIRST.match(text) or _NUMERIC_DATE.match(text)):
            return _read_spelled(text)
        # One file has one zone name, so it cannot change the order; an offset can.
        text = re.sub(r" (?![AP]M$)[A-Z]{2,5}$|(?<= )GMT(?=[-+])", "", text)
        moment = parser.parse(text, dayfirst=day_first and not _YEAR_FIRST.match(text))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        return None


def _read_spelled(text: str) -> datetime | None:
    """A date with its month in words, in any language, or numbered as in 2027年1月2日."""
    clock = _CLOCK.search(text) or re.search(r"(\d\d?)\.(\d\d)()(?!\d)", text)
    day_text = text.replace(clock[0], " ") if clock else text
    numbers = [int(number) for number in re.findall(r"\d+", day_text)]
    years, rest = [n for n in numbers if n > 999], [n for n in numbers if n <= 999]
    month = (
        rest.pop(0) if len(rest) == 2 and "月" in text else _month_named(re.findall(r"[^\W\d]+", day_text))
    )
    if not month or len(years) != 1 or len(rest) != 1:
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups()) if clock else (0, 0, 0)
    if half := re.search(r"(?i)(?<![^\W\d])([ap])\.? ?m\b\.?\s*(?:$|[A-Z]{3})", text):
        hour = hour % 12 + (12 if half[1] in "pP" else 0)
    return datetime(years[0], month, rest[0], hour, minute, second, tzinfo=UTC)


def _month_named(words: list[str]) -> int | None:
    words = [fold(word) for word in reversed(words)]  # Last first: a weekday may look like a month.
    for width in ("wide", "abbreviated"):
        for language in _LANGUAGES.split():
            names = _month_names(language, width)
            if month := next((names[word] for word in words if word in names), None):
                return month
    return None


@cache
def _month_names(language: str, width: str) -> dict[str, int]:
    from babel import Locale

    months = Locale(language).months
    return {fold(name.split()[-1]): n for use in months.values() for n, name in use[width].items()}
