"""Numbers and units, which vectors blur: to an encoder, 1.5 V is much like 15 mV."""

import math
import re
import unicodedata
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
NUMBER_WORDS = {
    **{word: float(value) for value, word in enumerate(_SMALL.split())},
    **{word: 10.0 * value for value, word in enumerate(_TENS.split(), start=2)},
    **_SCALES,
}

_DIGIT_WORD = "|".join(_SMALL.split()[1:10])
_TO_99 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{_DIGIT_WORD}))?|{'|'.join(_SMALL.split())})\b"
_SCALE = rf"(?: (?:{'|'.join(_SCALES)})\b)"
NUMBER = (
    rf"(?:(?<![\w)\]])[-−](?=\.?\d))?(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    rf"(?:/\d+\b|e[-+]?\d{{1,2}}\b| ?[x×*] ?10\^[-−]?\d{{1,2}}\b|{_SCALE})?"
    rf"|{_TO_99}(?:{_SCALE}(?: and)? {_TO_99})*{_SCALE}?"
)

_PREFIXES = {"": ("", 1.0), "k": ("kilo", 1e3), "c": ("centi", 1e-2), "m": ("milli", 1e-3)}
_METRIC = {
    "m": "metre meter",
    "g": "gram",
    "s": "second sec",
    "l": "litre liter",
    "v": "volt",
    "w": "watt",
    "j": "joule",
    "n": "newton",
    "hz": "hertz",
    "pa": "pascal",
    "mol": "mole",
    "ω": "ohm",
    "amp": "ampere amp",
}
# Text is read without case, so "mhz" and "mw" are whichever a class is likelier to mean.
UNITS: dict[str, tuple[str, float]] = {
    **{
        spelling: (symbol, factor)
        for symbol, names in _METRIC.items()
        for short, (long, factor) in _PREFIXES.items()
        for spelling in (short + symbol, *(long + name + s for name in names.split() for s in ("", "s")))
    },
    **dict.fromkeys(("min", "mins", "minute", "minutes"), ("s", 60.0)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), ("s", 3600.0)),
    **dict.fromkeys(("day", "days"), ("s", 86400.0)),
    **dict.fromkeys(("week", "weeks"), ("s", 604800.0)),
    **dict.fromkeys(("month", "months"), ("year", 1 / 12)),
    **dict.fromkeys(("year", "years", "yr", "yrs"), ("year", 1.0)),
    **dict.fromkeys(("%", "percent"), ("", 0.01)),
    **dict.fromkeys(("bit", "bits"), ("bit", 1.0)),
    **dict.fromkeys(("byte", "bytes"), ("bit", 8.0)),
    **dict.fromkeys(("°c", "celsius"), ("°c", 1.0)),
    **dict.fromkeys(("°f", "fahrenheit"), ("°f", 1.0)),
    "ma": ("amp", 1e-3),
    "mhz": ("hz", 1e6),
    "ghz": ("hz", 1e9),
}


class Quantity(NamedTuple):
    value: float
    unit: str | None = None

    def agrees_with(self, other: "Quantity") -> bool:
        """Equal once converted. A unit left off is forgiven; a wrong one is not."""
        (kind, factor), (other_kind, other_factor) = (
            UNITS.get(q.unit or "", ("", 1.0)) for q in (self, other)
        )
        if kind == other_kind and _close(self.value * factor, other.value * other_factor):
            return True
        return None in (self.unit, other.unit) and _close(self.value, other.value)


def _close(first: float, second: float) -> bool:
    # 9.8 is 9.81, but 1914 is not 1918.
    rounded = not first.is_integer() and not second.is_integer()
    return math.isclose(first, second, rel_tol=0.005 if rounded else 1e-9)


def value_of(number: str, decimal_comma: bool) -> float | None:
    """The value of a match of `NUMBER`, or None for the likes of 192.168.0.1."""
    if number[0].isalpha():
        return _spelt_value(number)
    number = re.sub(r" ?[x×*] ?10\^", "e", unicodedata.normalize("NFKC", number).replace("−", "-"))
    digits, _, scale = number.partition(" ")
    digits, _, divisor = digits.partition("/")
    thousands = r"\." if decimal_comma else ","
    if re.fullmatch(rf"-?[1-9]\d{{0,2}}({thousands}\d{{3}})+([.,]\d+)?", digits):
        digits = re.sub(thousands, "", digits)
    try:
        return float(digits.replace(",", ".")) * _SCALES.get(scale, 1) / float(divisor or 1)
    except (ValueError, ZeroDivisionError):
        return None


def _spelt_value(number: str) -> float:
    total = group = 0.0
    for word in re.split("[- ]", number):
        value = NUMBER_WORDS.get(word, 0)
        if word == "hundred":
            group *= value
        elif word in _SCALES:
            total, group = total + group * value, 0
        else:
            group += value
    return total + group
