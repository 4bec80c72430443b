"""Reads the unit after a number, and converts between units.

Pint knows "at", "as" and "point" as units, and evaluates the text that it is given. So a unit is read here,
from those that a class uses, and Pint is handed only its own names, and only when two units differ.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from threading import Lock
from typing import Any

from babel.units import format_unit

from scoring.text.numbers import locale_of

Unit = tuple[tuple[str, int], ...]
"""Pint's names, each with its power. Empty for a bare number."""

MOST_FACTORS = 4
PERCENT: Unit = (("percent", 1),)
CURRENCIES = {"£": "GBP", "$": "dollar", "€": "euro", "¥": "yen", "₹": "rupee"}
_DEFINED = (
    *(f"{name} = [{name}]" for name in (*CURRENCIES.values(), "BC", "AD", "clock", "ratio", "decibels")),
    "penny = GBP / 100",
    "dollar_cent = dollar / 100",
    "euro_cent = euro / 100",
)
_PREFIXES = {
    "p": "pico",
    "n": "nano",
    "μ": "micro",
    "m": "milli",
    "c": "centi",
    "d": "deci",
    "h": "hecto",
    "k": "kilo",
    "M": "mega",
    "G": "giga",
    "T": "tera",
}
# The symbol, Pint's name, the prefixes that it is met with, and other names.
_METRIC = (
    "m meter nμmcdkM metre; g gram nμmkM gramme; s second nμm sec; L liter μmcd litre; l liter μmcd; "
    "V volt μmkM; A ampere nμmkM amp; W watt μmkMGT; J joule mkMG; N newton mkM; Pa pascal mhkMG; "
    "Hz hertz mkMGT; mol mole nμmk mol; M molar nμm; Ω ohm mkM; C coulomb nμm; F farad pnμm; T tesla μm; "
    "H henry μm; Wb weber m; K kelvin m; eV electron_volt kMG electronvolt; Wh watt_hour kMG; "
    "Ah ampere_hour m; cal calorie k; Bq becquerel kM; Sv sievert μm; Gy gray m; B byte kMGT; b bit kMG; "
    "bit bit kMG; bar bar m"
)
# Pint's name or names, then the spellings. One with several names is whichever fits.
_OTHERS = (
    "minute min mins minute; hour h hr hrs hour; day day; week wk week; month month; year y yr yrs year; "
    "decade decade; century century centuries; inch in inch inches; foot ft foot feet; yard yd yard; "
    "mile mi mile; light_year ly lightyear; angstrom Å angstrom; "
    "acre acre; hectare ha hectare; metric_ton t tonne ton; "
    "kilogram kilo kgs; gram gm gms; microgram mcg; kilometer kms; centimeter cms; milliliter mls cc; "
    "pound lb lbs; pound|GBP pound; ounce oz ounce; stone stone; pint pint; gallon gallon; "
    "atmosphere atm atmosphere; mmHg mmHg; psi psi; horsepower hp horsepower; decibels dB decibel; "
    "radian rad radian; degree|degC|degF ° º deg degree; degC ℃ celsius centigrade celcius; "
    "degF ℉ fahrenheit; coulomb|degC C; farad|degF F; percent % ％ ٪ percent pc pct; ppm ppm; "
    "kilobyte KB; kibibyte KiB; mebibyte MiB; gibibyte GiB; kiloohm kilohm; megaohm megohm; "
    "GBP £ GBP quid; dollar $ USD dollar; euro € EUR euro; yen ¥ yen; rupee ₹ rupee; penny p pence; "
    "dollar_cent|euro_cent ¢ cent; BC BC BCE; AD AD CE"
)
_RATES = {
    "mph": ("mile", "hour"),
    **dict.fromkeys(("kph", "kmh", "kmph"), ("kilometer", "hour")),
    **dict.fromkeys(("bpm", "rpm"), ("count", "minute")),
    **{f"{p}bps": (f"{_PREFIXES.get(p, '')}bit", "second") for p in ("", "k", "M", "G")},
}
# What a symbol in the wrong case is taken for, where its prefix does not say.
_LIKELIEST = {"mhz": "MHz", "mpa": "MPa", "mm": "mm", "mg": "mg", "nm": "nm", "m": "m"} | {
    f"{prefix}b": f"{prefix.upper()}B" for prefix in "kmgt"
}
_TRANSLATED = (
    "length-millimeter length-centimeter length-meter length-kilometer mass-milligram mass-gram "
    "mass-kilogram volume-milliliter volume-liter duration-second duration-minute duration-hour duration-day "
    "duration-week duration-month duration-year electric-ampere energy-joule concentr-percent angle-degree"
)
_POWERS = {"square": 2, "sq": 2, "squared": 2, "cubic": 3, "cubed": 3}
_PLAIN = str.maketrans("⁻−–¹²³⁴", "---1234", "^*(){} ")
_FACTOR = re.compile(
    r"(?P<link> {0,2}/ {0,2}\(?| (?:per|pro|par|por) (?!cent\b)"
    r"| (?:an?|each|every) (?=sec|min|hour|day|week|month|year)|[·⋅*.-]| {0,20})"
    r"(?:(?P<before>square|sq|cubic)\.? )?"
    r"(?P<name>(?:(?:[°º]|deg(?:rees?)?|grad|o(?=C)) {0,12})(?:[CFK]|celsius|centigrade|fahrenheit|kelvin)\b"
    r"|per ?cent\b|light[- ]years?|mm Hg|B\.C\.?|A\.D\.?|[%％٪°º℃℉£$€¥₹¢]|[^\W\d_¹²³⁴]{1,24})"
    r"(?P<power>(?:\^|\*\*)[({]?[-−–]?[1-4][)}]?|⁻?[¹²³⁴]|[-−–]?[1-4](?!\.?\d)| squared| cubed)?"
    r"(?![^\W_]|['’]\w)",
    re.IGNORECASE,
)
_loading = Lock()


def read_unit(text: str, start: int, language: str) -> tuple[list[Unit], int]:
    """What the unit that begins there may be, likeliest first, and where it ends. Empty if there is none."""
    factors: list[list[Unit]] = []
    end = place = start
    while len(factors) < MOST_FACTORS and (match := _FACTOR.match(text, place)):
        divides, place = bool(match["link"].strip(" ·⋅*.-")), match.end()
        meanings = _meanings(match, text, language, is_first=not factors)
        if not meanings and not factors and re.match(r" per |/", text[place : place + 5]):
            factors.append([(("count", 1),)])  # "72 beats per minute"
            continue
        if not meanings or (not factors and match["link"].strip() not in ("", "-", "/", "per")):
            break
        divides = divides or "/" in text[start : match.start()]
        factors.append([_raised(unit, -1 if divides else 1) for unit in meanings])
        end = place
    return [unit_of(*each) for each in product(*factors)] if end > start else [], end


def unit_of(*factors: Unit) -> Unit:
    powers: dict[str, int] = {}
    for name, power in (each for factor in factors for each in factor):
        powers[name] = powers.get(name, 0) + power
    return tuple(powers.items())


def _raised(unit: Unit, power: int) -> Unit:
    return tuple((name, own * power) for name, own in unit)


def _meanings(match: re.Match[str], text: str, language: str, is_first: bool) -> list[Unit]:
    link, name, written = match["link"], match["name"], (match["power"] or "").translate(_PLAIN).lower()
    power = _POWERS.get(written or (match["before"] or "").lower()) or int(written or 1)
    after = text[match.end() : match.end() + 2]
    if name in ("a", "in", "IN", "t", "b", "y") and link and re.match(r" \w", after):
        return []
    # After the first, a space or a stop may as well begin the rest of the sentence.
    is_joined = link.strip() not in ("", ".", "-") or power < 0 or after.startswith("/")
    if not is_first and not is_joined and not re.fullmatch(r"[msK]|° ?C|met(er|re)s?|seconds?|hours?", name):
        return []
    found = [] if name == "ms" and power < 0 else _named(name, language)
    if not found and (not name.islower() or written or after.startswith("/")):
        return [unit_of(first, _raised(last, power)) for first, last in _run_together(name)][:1]
    if written.isdigit() and match["power"] == written and name[0].isupper() and len(name) == 1:
        return []  # "2 N2" is a gas.
    return [_raised(unit, power) for unit in found]


def _named(name: str, language: str) -> list[Unit]:
    symbols, words = _spellings(language)
    name = re.sub(r"[ .-]", "", name).replace("µ", "μ").replace("\u2126", "Ω")
    name = re.sub(r"^u(?=[a-zA-Z]$|mol)", "μ", name)
    lower = name.lower()
    if scale := re.fullmatch(
        r"(?:[°º]|deg(?:rees?)?|grad|o(?=c$))(c|f|k|celsius|centi.*|fahr.*|kelvin)", lower
    ):
        return [(({"c": "degC", "f": "degF", "k": "kelvin"}[scale[1][0]], 1),)]
    if found := symbols.get(name) or words.get(lower) or words.get(lower.removesuffix("s")):
        return found
    alike = _by_lower_case(language).get(lower, [])
    likeliest = _LIKELIEST.get(lower) or min(alike, key=lambda symbol: symbol[0] != name[0], default="")
    found = symbols.get(likeliest, [])
    # Before a symbol that is itself a capital, "M" is mega, however seldom that is met: "MC" is not "mC".
    if name[0] == "M" and all(symbol[1:2].isupper() for symbol in alike):
        return [tuple((own.replace("milli", "mega"), power) for own, power in unit) for unit in found]
    return found


def _run_together(name: str) -> Iterator[tuple[Unit, Unit]]:
    """As in "Nm" and "gcm-3"."""
    symbols, _ = _spellings("en")
    for cut in range(1, len(name)):
        if name[:cut] in symbols and name[cut:] in ("m", "cm", "dm", "s", "h", "kg", "mol", "K", "L"):
            yield symbols[name[:cut]][0], symbols[name[cut:]][0]


@cache
def _by_lower_case(language: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for symbol in _spellings(language)[0]:
        found.setdefault(symbol.lower(), []).append(symbol)
    return found


@cache
def _spellings(language: str) -> tuple[dict[str, list[Unit]], dict[str, list[Unit]]]:
    """The symbols, whose case counts, and the names, in lower case."""
    symbols: dict[str, list[Unit]] = {
        key: [((above, 1), (below, -1))] for key, (above, below) in _RATES.items()
    }
    words: dict[str, list[Unit]] = {}
    for symbol, name, prefixes, *others in map(str.split, _METRIC.split(";")):
        symbols |= {p + symbol: [((_PREFIXES.get(p, "") + name, 1),)] for p in ("", *prefixes)}
        for prefix, word in product(("", *_PREFIXES.values()), (name, *others)):
            words[prefix + word] = [((prefix + name, 1),)]
    for names, *spellings in map(str.split, _OTHERS.split(";")):
        for spelling in spellings:
            table = words if len(spelling) > 2 and spelling.islower() else symbols
            table[spelling] = [((name, 1),) for name in names.split("|")]
    # These two are made by multiplying, and must not be taken for "nm" and "ns" in the wrong case.
    symbols |= {f"N{last}": [(("newton", 1), (name, 1))] for last, name in (("m", "meter"), ("s", "second"))}
    for key, count in product(_TRANSLATED.split(), (1, 2)):
        word = re.sub(r"[\d\s]", "", format_unit(count, key, locale=locale_of(language))).lower()
        words.setdefault(word, words[key.partition("-")[2]])
    return symbols, words


def convert(value: Fraction, unit: Unit, into: Unit) -> Fraction | None:
    """None where the two measure different things."""
    if sorted(unit) == sorted(into):
        return value
    line = _conversion(unit, into)
    return line and Fraction(f"{float(value * line[0] + line[1]):.12g}")


@lru_cache(maxsize=1024)
def _conversion(unit: Unit, into: Unit) -> tuple[Fraction, Fraction] | None:
    """The factor and the offset."""
    # To Pint, an angle, a bit and a percentage are all plain numbers.
    if len({(_has(each, "bit", "byte"), _has(each, "degree", "radian")) for each in (unit, into)}) > 1:
        return None
    with _loading:
        from pint import PintError

        registry = _registry()
        source, target = (registry.UnitsContainer(_as_intervals(each)) for each in (unit, into))
        try:
            zero, one = (registry.convert(float(x), source, target) for x in (0, 1))
        except (PintError, ArithmeticError):
            return None
    return Fraction(f"{one - zero:.13g}"), Fraction(f"{zero:.13g}")


def _has(unit: Unit, *endings: str) -> bool:
    return any(name.endswith(endings) for name, _ in unit)


def _as_intervals(unit: Unit) -> dict[str, int]:
    """In J/kg/°C, a degree is a difference of temperature."""
    is_compound = len(unit) > 1
    return {f"delta_{n}" if is_compound and n in ("degC", "degF") else n: p for n, p in unit if p}


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    registry: Any = UnitRegistry()
    for definition in _DEFINED:
        registry.define(definition)
    return registry


def unit_text(unit: Unit) -> str:
    names = {"degC": "°C", "degF": "°F", "GBP": "pounds", "count": "", "meter": "metre", "liter": "litre"}
    words = []
    for name, power in unit:
        word = names.get(name) or re.sub("meter|liter|count", lambda m: names[m[0]], name).replace("_", " ")
        words.append("per " * (power < 0) + word + {1: "", 2: "²", 3: "³"}.get(abs(power), f"^{abs(power)}"))
    return " ".join(words).strip()
