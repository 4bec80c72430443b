"""Reads a misspelling as the scheme's word, but never turns one real word into another."""

import re
from collections.abc import Callable, Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.arrays import Floats
from scoring.text.words import Text

SHORTEST = 4
LONG_WORD = 7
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


def abbreviations(short: Text, long: Text, similarity: Floats) -> Iterator[tuple[int, list[int]]]:
    """Each content word of `short` that spells the initials of some in `long`, and those, all by place.

    `similarity` has a row for each content word of `long`, and a column for each of `short`.
    """
    for place, word in enumerate(short.content):
        if 3 <= len(word.text) <= 6 and word.stem not in long.stems and (run := _spelt_out(word.text, long)):
            # Three initials turn up by chance, so those must be near in meaning too.
            likely = len(word.text) > 3 or similarity[run, place].max() > 0.4
            if likely:
                yield place, run


def _spelt_out(letters: str, text: Text) -> list[int]:
    for words, initials in zip((text.words, text.content), text.initials, strict=True):
        start = initials.find(letters)
        if start < 0 or not letters.isalpha():
            continue
        run = words[start : start + len(letters)]
        if run[0].is_content and run[-1].is_content and not any(w.trailing.strip(" -,") for w in run[:-1]):
            return [at for at, word in enumerate(text.content) if run[0].start <= word.start <= run[-1].start]
    return []
