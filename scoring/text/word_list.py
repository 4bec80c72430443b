"""Which words exist and how common they are, from the lists that two libraries ship.

pyspellchecker has frequencies and many rare terms. simplemma has inflections, British spellings and more
languages. Each is loaded on first use.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.text.caches import text_cache
from scoring.text.languages import Language
from scoring.text.sounds import unaccented
from scoring.text.thesaurus import Senses, senses_of

# pyspellchecker gives this count to the words of a dictionary that its corpus hardly uses.
LEAST_COUNT = 50
# Each takes 10 to 40 MB.
LOADED_LANGUAGES = 4


def has_word_list(language: Language) -> bool:
    return _has_lemmas(language.code) or bool(_counts(language.code))


@text_cache(maxsize=50_000)
def is_word(word: str, language: Language) -> bool:
    """`word` is in lower case."""
    forms = {word, word.removesuffix("'s"), language.respell(word)}
    if language.code == "en" and not word.endswith("ss"):
        forms.add(word.removesuffix("s"))
    return any(_count(form, language) or _has_lemma(form, language) for form in forms)


@text_cache(maxsize=50_000)
def lemma(word: str, language: Language) -> str:
    """The form that a dictionary gives, such as "nucleus" for "nuclei"."""
    import simplemma

    if not _has_lemma(word, language):
        return word
    return simplemma.lemmatize(word, language.code, low_memory=_is_packed(language)).lower()


@text_cache(maxsize=50_000)
def senses(phrase: str, language: Language) -> Senses:
    """In any spelling or inflection. Only English has any."""
    if language.code != "en":
        return ()
    *start, last = unaccented(phrase).removesuffix("'s").split(" ")
    forms = (" ".join((*start, each)) for each in dict.fromkeys((last, lemma(last, language))))
    spellings = (each for form in forms for each in (form, " ".join(map(language.respell, form.split()))))
    return tuple(dict.fromkeys(chain.from_iterable(map(senses_of, dict.fromkeys(spellings)))))


@text_cache(maxsize=20_000)
def commonness(word: str, language: Language) -> int:
    """How often the word, or the one that it is a form of, occurs in a large corpus."""
    return max(_count(form, language) for form in (word, language.respell(word), lemma(word, language)))


def is_obscure(word: str, language: Language) -> bool:
    """Hardly used, and in only one of the two lists."""
    return commonness(word, language) <= LEAST_COUNT and not _has_lemma(word, language)


def words_near(word: str, edits: int, language: Language) -> list[str]:
    """The listed words within so many edits that start with the same letter."""
    lengths = range(len(word) - edits, len(word) + edits + 1)
    groups = (_counts(language.code).get((word[:1], length), {}) for length in lengths)
    choices = [each for group in groups for each in group]
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [each for each, _, _ in found]


def _count(word: str, language: Language) -> int:
    return _counts(language.code).get((word[:1], len(word)), {}).get(word, 0)


@lru_cache(maxsize=LOADED_LANGUAGES)
def _counts(code: str) -> dict[tuple[str, int], dict[str, int]]:
    """Grouped by first letter and length, so that a search for near words reads few of them."""
    from spellchecker import SpellChecker

    groups: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    if code in SpellChecker.languages():
        for word, count in SpellChecker(code).word_frequency.items():
            groups[word[:1], len(word)][word] = count
    return groups


def _has_lemma(word: str, language: Language) -> bool:
    import simplemma

    is_readable = bool(word) and word.isprintable() and _has_lemmas(language.code)
    return is_readable and simplemma.is_known(word, language.code, low_memory=_is_packed(language))


def _is_packed(language: Language) -> bool:
    """A packed list is slow to search, but other languages have many times as many inflections."""
    return language.code != "en"


@cache
def _has_lemmas(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES
