"""Reads a number, in digits or words. The pattern bounds its size, so reading one is always quick."""

import re
import unicodedata
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_ROUND = "twenty thirty forty fifty sixty seventy eighty ninety"
_TENS = {word: 10 * n for n, word in enumerate(_ROUND.split(), 2)} | {"fourty": 40, "ninty": 90}
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | _TENS
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    **dict.fromkeys(("million", "millions", "millionen", "millones", "milioni", "miljoen"), 10**6),
    **dict.fromkeys(("billion", "bn", "milliard", "milliards", "milliarden"), 10**9),
    "trillion": 10**12,
}
_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINALS = {word: value for value, word in enumerate(_ORDINAL_WORDS.split(), 1)}
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth eleventh twelfth"
SHARES = {word: n for n, word in enumerate(_PARTS.split(), 2)} | {"fourth": 4, "hundredth": 100}

_DIGIT = "|".join(_SMALL.split()[:10])
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{_DIGIT}))?|{'|'.join(_SMALL.split())})\b"
_SCALE = rf"(?:[ -]?(?:{'|'.join(_SCALES)})\b)"
_SHARE = rf"(?:{'|'.join(SHARES)})s?\b(?![- ]li[fv]e)"
_AND_SHARE = rf"(?: and (?:an?|{_DIGIT})[- ]{_SHARE})"
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}"
_POWER = rf"(?: ?(?:\^|\*\*) ?(?:[-−–+]?\d{{1,2}}(?!\.?\d)|[({{][-−–+]?\d{{1,2}}[)}}])|[⁻⁺]?{_RAISED})"
_VULGAR = "[¼-¾⅐-⅞]"
_DIGITS = (
    r"(?:[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f'’]\d{3}(?!\d)){1,6}(?:[.,]\d{1,20})?"
    r"|\d{1,32}(?:[.,٫]\d{1,20}){0,6}|(?<![\w.])\.\d{1,20})"
)
UNSIGNED = (
    rf"(?:\d{{1,6}} ?{_VULGAR}|{_VULGAR}|\d{{1,6}} \d{{1,3}}[/⁄]\d{{1,3}}\b|\d{{1,2}}{_POWER}"
    rf"|{_DIGITS}(?: ?[/⁄] ?{_DIGITS}(?![\d^])|e[-−+]?\d{{1,2}}(?!\d)"
    rf"| {{0,8}}[x×*·] {{0,8}}10(?:{_POWER}|[-−–]\d\d?(?!\d)))?"
    rf"{_AND_SHARE}?{_SCALE}{{0,2}}"
    rf"|(?:{_TO_99}[- ]{_SHARE}|a (?:half|third|quarter|fifth|tenth)\b(?! (?!of\b)\w)|quarter(?= of)"
    rf"|half\b(?![- ]li[fv]e)(?: a{_SCALE})?)"
    rf"|(?:{_TO_99}|a(?= {_SCALE}))(?:{_SCALE}{{1,2}},?(?: and)? {_TO_99}(?![- ]{_SHARE})){{0,6}}"
    rf"(?: point(?: (?:{_DIGIT})\b){{1,12}}|{_AND_SHARE})?{_SCALE}{{0,2}})"
)
NUMBER = rf"(?:(?<![\w)\]])[-−–－](?=\.?\d))?{UNSIGNED}"

_PLAIN = str.maketrans("−–－⁻⁺⁄٫", "----+/.", "(){}")


class Number(NamedTuple):
    value: Fraction
    step: Fraction
    """What its last digit is worth. Nought for a fraction, which is exact."""

    def times(self, factor: Fraction | int) -> "Number":
        return Number(self.value * factor, self.step * abs(Fraction(factor)))


@cache
def locale_of(language: str) -> Locale:
    tag = language.strip().replace("-", "_")
    for name in (tag, tag.partition("_")[0]):
        try:
            return Locale.parse(name)
        except (ValueError, UnknownLocaleError):
            continue
    return Locale("en")


@cache
def has_decimal_comma(language: str) -> bool:
    return get_decimal_symbol(locale_of(language)) == ","


def read_number(written: str, language: str) -> Number | None:
    """From a match of `NUMBER`. None for the likes of 192.168.0.1 and 1/0."""
    text = re.sub(f"[⁻⁺]?{_RAISED}", r"^\g<0>", re.sub(_VULGAR, r" \g<0>", written))
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).lower().split())
    sign, text = -1 if text.startswith("-") else 1, text.lstrip("- ")
    digits, words = re.split(r"(?=(?<![a-z])[a-z]{2}|^a )|$", text, maxsplit=1)
    try:
        number = _in_digits(digits.strip(), has_decimal_comma(language)) if digits else None
        return _in_words(number, re.findall("[a-z]+", words)).times(sign)
    except (ValueError, ZeroDivisionError):
        return None


def _in_digits(text: str, decimal_comma: bool) -> Number:
    text = text.replace("**", "^")
    if power := re.fullmatch(r"(.+?)(?:e| ?[x×*·] ?10 ?\^? ?)([-+]?\d+)", text):
        return _decimal(power[1], decimal_comma).times(Fraction(10) ** int(power[2]))
    if "^" in text:
        base, exponent = map(int, text.split("^"))
        return Number(Fraction(base) ** exponent, Fraction(0))
    if mixed := re.fullmatch(r"(\d+) (\d{1,3})/(\d+)", text):
        return Number(int(mixed[1]) + Fraction(int(mixed[2]), int(mixed[3])), Fraction(0))
    if "/" in text:
        above, below = (_decimal(side, decimal_comma).value for side in text.split("/"))
        return Number(above / below, Fraction(0))
    return _decimal(text, decimal_comma)


def _decimal(text: str, decimal_comma: bool) -> Number:
    """The locale decides only where both readings are possible, as in 1.250."""
    text = re.sub("[ '’]", "", text)
    for mark, other in (".,", ",.") if decimal_comma else (",.", ".,"):
        is_doubtful = (mark == ",") == decimal_comma and len(re.findall("[.,]", text)) == 1
        if not is_doubtful and re.fullmatch(
            rf"(?!0)\d{{1,3}}([{mark}]\d\d)*([{mark}]\d{{3}})+([{other}]\d+)?", text
        ):
            text = text.replace(mark, "")
            break
    whole, _, places = text.replace(",", ".").partition(".")
    step = Fraction(1, 10 ** len(places))
    return Number(int(whole + places) * step, step)


def _in_words(start: Number | None, words: list[str]) -> Number:
    total, (group, step) = Fraction(0), start or (Fraction(0), Fraction(1))
    last = 0
    for word in words:
        if word in _SCALES:
            group, step = (group or 1) * Fraction(_SCALES[word]), step * _SCALES[word]
            if _SCALES[word] > 100:
                total, group = total + group, Fraction(0)
        elif share := SHARES.get(word.removesuffix("s")):
            group, step = group - last + Fraction(last or 1, share), Fraction(0)
        elif word in _WORDS and "point" in words and step < 1:
            group, step = group + _WORDS[word] * step, step / 10
        elif word == "point":
            step = Fraction(1, 10)
        elif word in _WORDS:
            group, step = group + _WORDS[word], Fraction(1)
        last = _WORDS.get(word, 0)
    return Number(total + group, step * 10 if "point" in words else step)
