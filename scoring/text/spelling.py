"""Reads a misspelling as the scheme's word, but never turns one real word into another."""

import re
from collections.abc import Callable, Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

SHORTEST = 4
LONG_WORD = 8
# Science tells its terms apart by a letter or two, and no word list holds them all.
_TELLING = re.compile(r"^(?:hyper|hypo|inter|intra|endo|exo|ecto|micro|macro|un|non|anti)")
_CHEMICAL = re.compile(r"(?:ane|ene|yne|ate|ite|ide|ose|ase|anol|anal|ous|ic)s?$")


def mend(words: Iterable[str], wanted: list[str], is_word: Callable[[str], bool]) -> dict[str, str]:
    """For each of `words` that is a slip for one of `wanted`, that word."""
    mended = {}
    for word in words:
        if len(word) < SHORTEST or not word.isalpha():
            continue
        reach = 2 if len(word) >= LONG_WORD else 1
        found = process.extractOne(word, wanted, scorer=OSA.distance, score_cutoff=reach)
        if found and found[1] and not is_word(word) and _is_slip(word, found[0]):
            mended[word] = found[0]
    return mended


def _is_slip(word: str, meant: str) -> bool:
    if len(meant) < SHORTEST or word[0] != meant[0] or _TELLING.findall(word) != _TELLING.findall(meant):
        return False
    ending, meant_ending = _CHEMICAL.findall(word), _CHEMICAL.findall(meant)
    return not (ending and meant_ending and ending != meant_ending)
