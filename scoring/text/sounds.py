"""A rough key for how a word sounds, which most misspellings share with the word that was meant."""

import re
import unicodedata

from scoring.text.caches import text_cache
from scoring.text.languages import Language

_ENGLISH = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"^(?:k(?=n)|w(?=r)|p(?=[ns]))|(?<=[aeiou])gh|(?<=[wr])h|(?<=m)b$", ""),
        (r"ph", "f"),
        (r"(?:ss?|t|c)i(?=[ao])", "sh"),
        (r"s?c(?=[eiy])|z", "s"),
        (r"x", "ks"),
        (r"ch(?=[lr])|c(?!h)|q", "k"),
        (r"d?g(?=[eiy])", "j"),
        (r"(?<=[^aeiou])le(?=s?$)", "al"),
        (r"(?<=\w{2}[^aeiou])e(?=[sd]?$)", ""),
    )
]
_VOWELS = re.compile(r"[aeiouy]+")
_DOUBLED = re.compile(r"(.)\1+")


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(each for each in unicodedata.normalize("NFD", word) if not unicodedata.combining(each))


def undoubled(word: str) -> str:
    return _DOUBLED.sub(r"\1", word)


@text_cache(maxsize=20_000)
def sound_of(word: str, language: Language) -> str:
    word = unaccented(word)
    for spelling, sound in _ENGLISH if language.code == "en" else ():
        word = spelling.sub(sound, word)
    return undoubled(_VOWELS.sub("a", word))
