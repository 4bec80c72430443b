"""Formulae in words, such as "speed = distance / time", and the letters that stand for those words."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, product

Glossary = Mapping[str, str]
"""For a pattern of words, its letter."""

MOST_GLOSSARIES = 4
# Each quantity's names, and its usual letters.
_QUANTITIES = {
    "(?:resultant |net )?force": "F",
    "mass": "m",
    "acceleration": "a",
    "(?:wave |average )?(?:speed|velocity)": "vs",
    "distance(?: travell?ed| moved)?|displacement": "dsx",
    "time(?: taken)?": "t",
    "voltage|potential difference": "V",
    "current": "I",
    "resistance": "R",
    "power": "P",
    "charge(?: flow)?": "Q",
    "(?:kinetic |(?:gravitational )?potential )?energy(?: transferred)?": "E",
    "work(?: done)?": "W",
    "weight": "W",
    "gravitational field strength|gravity": "g",
    "(?:perpendicular )?height": "h",
    "base": "b",
    "length": "l",
    "width|breadth": "w",
    "radius": "r",
    "area": "A",
    "volume": "V",
    "density": "ρd",
    "pressure": "pP",
    "momentum": "p",
    "frequency": "f",
    "wavelength": "λ",
    "spring constant": "k",
}
_NAME = r"[^\W\d]{3,20}(?: [^\W\d]{2,20}){0,3}"
_SIGN = r" ?[×*/÷+−] ?| (?:x|-|times|multiplied by|divided by) "
_FORMULA = re.compile(rf"({_NAME}) ?= ?({_NAME})(?:{_SIGN})({_NAME})(?:(?:{_SIGN})({_NAME}))?\.?")


def glossary_for(letters: frozenset[str]) -> Glossary:
    """The words that an answer may use for a teacher's letters."""
    return {
        names: found[0]
        for names, usual in _QUANTITIES.items()
        if (found := [x for x in usual if x in letters])
    }


def abbreviations_in(wording: str, prompt: str) -> set[str]:
    """As "MC" is in "MC = 6 + 4Q" where marginal cost is named, and "PV" in "PV = nRT" is not."""
    text, found = f"{prompt} {wording}", set()
    for name in re.findall(r"\b[A-Z]{2,4}(?= ?=)", wording):
        words = " ".join(f"{letter}[a-z]{{2,}}" for letter in name)
        spelt = (each[0].lower().split() for each in re.finditer(rf"(?i)\b{words}", text))
        if any(not re.fullmatch("|".join(_QUANTITIES), each[0]) for each in spelt):
            found.add(name)
    return found


def glossaries_of(wording: str) -> Iterator[Glossary]:
    """The likeliest letters for a wording that is a formula in words. Nothing for any other wording."""
    text = re.sub(" (?:x|times|multiplied by|divided by) ", " × ", wording.strip())
    found = _FORMULA.fullmatch(text)
    # "Acid + base" and "win/win" are no arithmetic.
    if (
        not found
        or not re.search(r"[×*÷−]| [-/] |=.*\w/\w", text)
        or re.search(r"\b(?:and|or|is|are|not)\b", text)
    ):
        return
    names = dict(_named(name.lower()) for name in found.groups() if name)
    choices = [letters for letters in product(*names.values()) if len(set(letters)) == len(letters)]
    for letters in islice(choices or [tuple("pqrs")], MOST_GLOSSARIES):
        yield dict(zip(names, letters, strict=False))


def _named(name: str) -> tuple[str, str]:
    known = (pair for pair in _QUANTITIES.items() if re.fullmatch(pair[0], name))
    return next(known, (re.escape(name.removesuffix("s")) + "s?", name[0] + name[0].upper()))


def in_letters(text: str, glossary: Glossary) -> tuple[str, dict[int, int]]:
    """The text with a letter at the start of each name, and where each name ended. The length is kept."""
    ends = {}
    letters = [glossary[names] for names in sorted(glossary, key=len, reverse=True)]

    def letter(found: re.Match[str]) -> str:
        ends[found.start() + 1] = found.end()
        return letters[(found.lastindex or 1) - 1].ljust(len(found[0]))

    names = "|".join(f"({names})" for names in sorted(glossary, key=len, reverse=True))
    return re.sub(rf"\b(?:the )?(?:{names})\b(?! of\b(?= \d))", letter, text, flags=re.IGNORECASE), ends
