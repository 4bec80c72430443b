"""Reads a misspelling as the scheme's word, but never turns one real word into another."""

from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from scoring.arrays import Floats
from scoring.text.affixes import differ_in_affix
from scoring.text.caches import text_cache
from scoring.text.languages import Language
from scoring.text.sounds import sound_of, undoubled
from scoring.text.thesaurus import are_akin, are_siblings, share_a_field
from scoring.text.word_list import commonness, has_word_list, is_obscure, is_word, lemma, senses, words_near
from scoring.text.words import Text

SHORTEST = 4
LONG_WORD = 7
VERY_LONG_WORD = 10
MOST_EDITS = 4
# A word that is used less than this is somebody's technical term.
RARE = 3000
# Nobody who misspells a word meant one that is this many times rarer.
FAR_RARER = 10


@text_cache(maxsize=20_000)
def is_misspelt(word: str, language: Language) -> bool:
    """False in a language with no word list, where nothing tells a slip from another word."""
    return word.isalpha() and has_word_list(language) and not is_word(word, language)


def mend(words: Iterable[str], wanted: list[str], language: Language) -> dict[str, str]:
    """For each of `words` that is a slip for one of `wanted`, that word."""
    mended = {}
    for word in words:
        if len(word) >= SHORTEST and is_misspelt(word, language):
            near = process.extract(word, wanted, scorer=OSA.distance, score_cutoff=MOST_EDITS, limit=3)
            meant = next((each for each, _, _ in near if each == word or is_slip(word, each, language)), word)
            if meant != word:
                mended[word] = meant
    return mended


@text_cache(maxsize=20_000)
def is_slip(word: str, meant: str, language: Language) -> bool:
    """Whether `word` is no word itself, and can only have been an attempt at `meant`."""
    return could_be_slip(word, meant, language) and not rivals(word, meant, language)


def could_be_slip(word: str, meant: str, language: Language) -> bool:
    if min(len(word), len(meant)) < SHORTEST or not is_misspelt(word, language):
        return False
    edits = _edits(word, meant, language)
    if edits > MOST_EDITS:
        return False
    sound, meant_sound = sound_of(word, language), sound_of(meant, language)
    if word[0] != meant[0] and sound[:1] != meant_sound[:1]:
        return False
    # Two slips that both change the sound make another word, unless it is a very long one.
    is_close = len(meant) >= VERY_LONG_WORD or _sounds_apart(word, meant, language) <= 1
    reach = 2 if is_close and max(len(word), len(meant)) >= LONG_WORD else 1
    if sound == meant_sound:
        reach += 1 + (len(meant) > LONG_WORD)
    return edits <= reach


def rivals(word: str, meant: str, language: Language, reach: int = MOST_EDITS) -> list[str]:
    """The other words that the misspelling may as well stand for. It may be such a term itself."""
    own = senses(word, language)
    if differ_in_affix(word, meant) or (own and not are_akin(own, senses(meant, language))):
        return [word]
    edits = min(_edits(word, meant, language), reach)
    near = words_near(word, edits, language)
    if language.code == "en" and word.endswith("s"):  # The list lacks many plurals.
        singular = word[:-1]
        near += [f"{each}s" for each in words_near(singular, min(edits, 1), language)]
    others = (each for each in near if each.isalpha() and not is_same_word(each, meant, language))
    return [each for each in others if _is_as_likely(word, each, meant, language)]


def is_same_word(first: str, second: str, language: Language) -> bool:
    """Whatever its spelling or inflection."""
    if first == second or language.stem(first) == language.stem(second):
        return True
    return language.stem(lemma(first, language)) == language.stem(lemma(second, language))


def _edits(word: str, meant: str, language: Language) -> int:
    return min(OSA.distance(word, meant), OSA.distance(language.respell(word), language.respell(meant)))


def _is_as_likely(word: str, rival: str, meant: str, language: Language) -> bool:
    if differ_in_affix(rival, meant) and _edits(word, rival, language) <= 1:
        return undoubled(word) != undoubled(meant) and commonness(meant, language) < RARE
    further = _edits(word, rival, language) - _edits(word, meant, language)
    sounds_further = _sounds_apart(word, rival, language) - _sounds_apart(word, meant, language)
    uses, meant_uses = commonness(rival, language), commonness(meant, language)
    if further < 0:
        return sounds_further <= 0 and not (is_obscure(rival, language) and sounds_further == 0)
    if is_obscure(rival, language) or _letters(word) == _letters(meant) != _letters(rival):
        return False
    known, meant_known = senses(rival, language), senses(meant, language)
    if known and meant_known and not share_a_field(known, meant_known):
        return False
    # Between two terms that students confuse, the sound is no guide: "meitosis".
    look_alike = len(meant) >= LONG_WORD and rival[-3:] == meant[-3:]
    is_left_out = len(rival) <= len(word) < len(meant) and Indel.distance(word, meant) == 1
    if look_alike and (max(uses, meant_uses) < RARE or are_siblings(known, meant_known)):
        return not (is_left_out and sounds_further > 0)
    return not is_left_out and sounds_further <= 0 and uses * FAR_RARER >= meant_uses


def _letters(word: str) -> list[str]:
    """The same after the commonest slips: doubling a letter, or swapping two."""
    return sorted(undoubled(word))


def _sounds_apart(first: str, second: str, language: Language) -> int:
    return OSA.distance(sound_of(first, language), sound_of(second, language))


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
