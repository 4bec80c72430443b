"""Whether a word of the answer is the teacher's term, another way to say it, or a rival to it."""

import re
from enum import IntEnum
from os.path import commonprefix

from rapidfuzz.distance import OSA

from scoring.text.affixes import differ_in_affix, is_negative_of
from scoring.text.caches import text_cache
from scoring.text.languages import Language
from scoring.text.sounds import sound_of, unaccented, undoubled
from scoring.text.spelling import LONG_WORD, MOST_EDITS, SHORTEST, is_misspelt, is_same_word, is_slip, rivals
from scoring.text.thesaurus import (
    NOUNS,
    VERBS,
    Field,
    Senses,
    are_akin,
    are_opposites,
    are_siblings,
    are_synonyms,
    is_kind_of,
    share_a_field,
)
from scoring.text.word_list import commonness, has_word_list, is_word, lemma, senses, words_near

# A word that is used less than this has a narrow meaning. "Artery" is just under it.
TECHNICAL = 5000
# The share of their letters that two words have in common.
ALIKE = 0.6
SOMEWHAT_ALIKE = 0.5
SOUND_ALIKE = 0.7
MOST_SOUNDS = 2
LONGEST_ENDING = 3
SHARED_ROOT = 5
_PREFIXES = ("hyper", "hypo", "dys", "poly", "endo", "exo", "intra", "inter", "brady", "tachy", "an", "a")
# Such a word may be listed as a noun, and still be only the action or the quality of another.
_DERIVED = ("ing", "ed", "tion", "ive")
# These make the name of a state from that of a thing: "metonymy", "isomerism".
_ABSTRACT = ("y", "ism")
# Each letter of such a name counts, and the word list lacks many.
_ORGANIC = re.compile(r"(?:meth|eth|prop|but|pent|hex|hept|oct)(?:an|en|yn)(?:e|ol|al|one|oate|amine|amide)")
_ION = re.compile(r"(?:per|hypo|thio|di)?(?:sulf|nitr|phosf|chlor|brom|iod|carbon|chrom)(?:ate|ite|ide)")


class Rivalry(IntEnum):
    """The stronger it is, the less else it takes to show that a word stands in the term's place."""

    NONE = 0
    DISTANT = 1
    """Another substance, organ or person, or a word that looks a little like it."""
    SIBLING = 2
    """Another of the same kind: "vein" for "artery"."""
    OPPOSITE = 3
    """This one is right if the rest of the sentence is turned round too."""
    LOOK_ALIKE = 4


@text_cache(maxsize=20_000)
def is_form_of(word: str, term: str, language: Language) -> bool:
    """The term itself, in any inflection or spelling, or with a plain slip."""
    if _dictionary_form(word, language) == _dictionary_form(term, language):
        return True
    word, term = word.removesuffix("'s"), term.removesuffix("'s")
    edits = OSA.distance(word, term)
    if edits > MOST_EDITS or are_other_compounds(word, term):
        return False
    if word.removesuffix("s") == term.removesuffix("s") and len(term) > SHORTEST:
        return True
    if edits == 1 and (known := set(senses(word, language))) and known <= set(senses(term, language)):
        return True
    is_mendable = is_misspelt(word, language) and is_slip(word, term, language)
    return is_mendable and not _spells_another(word, term, language)


def are_other_compounds(said: str, term: str) -> bool:
    said, term = (re.sub(r"(?<=sul|hos)ph", "f", each) for each in (said, term))
    return said != term and any(kind.fullmatch(said) and kind.fullmatch(term) for kind in (_ORGANIC, _ION))


def _spells_another(word: str, term: str, language: Language) -> bool:
    """It is as near the term as a slip, but is "fission" with one s, or has the root of "aphasia"."""
    if undoubled(word) == undoubled(term):
        return False
    if any(
        is_technical(other, language) and share_a_field(senses(other, language), senses(term, language))
        for other in words_near(word, 1, language)
        if undoubled(other) == undoubled(word) and not is_same_word(other, term, language)
    ):
        return True
    prefix = next((each for each in _PREFIXES[:-2] if word.startswith(each) and term.startswith(each)), "")
    root, own = word.removeprefix(prefix), term.removeprefix(prefix)
    if not prefix or len(root) <= SHORTEST or sound_of(word, language) == sound_of(term, language):
        return False
    return any(
        is_word(each + root, language) and not is_same_word(each + root, each + own, language)
        for each in _PREFIXES
    )


def is_homophone(said: str, term: str, language: Language) -> bool:
    """It sounds the same and is from another field, so that in a sentence it is a slip: "mussels"."""
    first, second = _main_senses(said, term, language)
    is_apart = (
        bool(first and second) and first[0].field != second[0].field and not is_technical(term, language)
    )
    return is_apart and OSA.distance(sound_of(said, language), sound_of(term, language)) <= 1


def is_technical(term: str, language: Language) -> bool:
    return language.code == "en" and commonness(term.partition(" ")[0], language) < TECHNICAL


def is_modifier(word: str, language: Language) -> bool:
    """It can say what kind of thing a noun is."""
    known = senses(word, language)
    return bool(known) and known[0].field not in (*VERBS, Field.ADVERB) and lemma(word, language) == word


def is_other_term(said: str, term: str, language: Language) -> bool:
    """It names another thing, or only the general kind: "migration" for "emigration"."""
    if not is_specific(term, language) or _is_derived(said, term, language):
        return False
    known, wanted = senses(said, language), senses(term, language)
    # The thesaurus lacks many terms, such as "gluconeogenesis".
    if not known or (not wanted and " " not in term and is_technical(said.split()[-1], language)):
        return (
            all(_is_far(said, each, language) for each in (term, *term.split()))
            and is_specific(said, language)
            and said.isalpha()
            and len(said) > SHORTEST
            and said not in term
            and term not in said
        )
    if (
        not wanted
        or are_synonyms(known, wanted)
        or not (is_specific(said, language) or known[0].field in NOUNS)
    ):
        return False
    return is_kind_of(wanted[0], known) or not are_akin(known[:2], wanted[:2])


def _is_far(said: str, term: str, language: Language) -> bool:
    """Even the worst speller would not write the one for the other."""
    sounds = sound_of(said, language), sound_of(term, language)
    is_long_way = OSA.distance(said, term) > MOST_EDITS and OSA.distance(*sounds) > MOST_SOUNDS
    return is_long_way or OSA.normalized_similarity(*sounds) < SOUND_ALIKE


@text_cache(maxsize=20_000)
def is_specific(term: str, language: Language) -> bool:
    """It names one thing, where an everyday word is one way among many to put an idea."""
    known = senses(term, language)
    if known and known[0].field == Field.FEELING:
        return False
    # Nouns are listed first even where they are the rarer use, as of "down".
    is_thing = bool(known) and known[0].is_natural and 2 * sum(s.field in NOUNS for s in known) >= len(known)
    return is_thing or is_technical(term, language) or (bool(known) and " " in term)


def may_look_alike(said: str, term: str, language: Language) -> bool:
    """A quick test, which every `Rivalry.LOOK_ALIKE` passes."""
    return OSA.normalized_similarity(language.stem(said), language.stem(term)) >= SOMEWHAT_ALIKE


@text_cache(maxsize=50_000)
def rivalry(said: str, term: str, language: Language) -> Rivalry:
    # Without a word list, nothing tells a slip from another word.
    if is_form_of(said, term, language) or not has_word_list(language):
        return Rivalry.NONE
    if are_other_compounds(said, term):
        return Rivalry.LOOK_ALIKE
    known, wanted = senses(said, language), senses(term, language)
    stems = language.stem(said), language.stem(term)
    likeness = OSA.normalized_similarity(*stems)
    if language.code != "en":  # Their stemmers cut deep.
        likeness = max(likeness, OSA.normalized_similarity(said, term))
    # A long prefix only narrows a term: "evapotranspiration".
    if are_synonyms(known, wanted) or (said.endswith(term) and len(said) > len(term) + SHORTEST):
        return Rivalry.NONE
    if are_opposites(known, wanted) or is_negative_of(*stems):
        return Rivalry.OPPOSITE
    if not known and is_misspelt(said, language):
        return _of_unlisted(said, term, language) if likeness >= SOMEWHAT_ALIKE else Rivalry.NONE
    if likeness >= ALIKE and differ_in_affix(said, term) and not _is_derived(said, term, language):
        return Rivalry.OPPOSITE if said[-SHORTEST:] == term[-SHORTEST:] else Rivalry.LOOK_ALIKE
    if _are_named_alike(said, term, language) and are_akin(known, wanted):
        return Rivalry.SIBLING
    strength = _of_unrelated(said, term, likeness, language)
    return (
        Rivalry.NONE
        if strength and (are_akin(known, wanted) or _is_derived(said, term, language))
        else strength
    )


def _are_named_alike(said: str, term: str, language: Language) -> bool:
    """As "phagocyte" and "lymphocyte" are. Neither is simply a kind of the other."""
    if " " in said + term or said.removesuffix("s")[-SHARED_ROOT:] != term.removesuffix("s")[-SHARED_ROOT:]:
        return False
    first, second = _main_senses(said, term, language)
    if not (first and second and first[0].is_natural and first[0].field == second[0].field):
        return False
    is_kind = is_kind_of(first[0], second) or first[0].number in second[0].parents
    return not is_kind and is_technical(said, language) and is_technical(term, language)


def _of_unrelated(said: str, term: str, likeness: float, language: Language) -> Rivalry:
    known, wanted = senses(said, language), senses(term, language)
    are_specific = is_specific(said, language) and is_specific(term, language)
    is_word = " " not in said + term and min(len(said), len(term)) >= SHORTEST
    if is_word and likeness >= ALIKE and are_specific:
        return Rivalry.LOOK_ALIKE
    share_a_word = known and wanted and " " in said and " " in term and set(said.split()) & set(term.split())
    if are_specific and (share_a_word or are_siblings(known[:2], wanted[:2])):
        return Rivalry.SIBLING
    are_natural = are_specific and known and wanted and known[0].is_natural and wanted[0].is_natural
    is_of_a_kind = are_natural and (known[0].field == wanted[0].field or is_technical(term, language))
    if (is_of_a_kind and known[0].is_name == wanted[0].is_name) or OSA.distance(said, term) == 1:
        return Rivalry.DISTANT
    return (
        Rivalry.DISTANT
        if is_word and likeness >= (SOMEWHAT_ALIKE if are_specific else ALIKE)
        else Rivalry.NONE
    )


def _of_unlisted(said: str, term: str, language: Language) -> Rivalry:
    """A misspelling is a rival if a word that it may stand for is one."""
    if " " in term or len(said) < SHORTEST or _is_derived(said, term, language):
        return Rivalry.NONE
    if differ_in_affix(said, term) or _spells_another(said, term, language):
        return Rivalry.LOOK_ALIKE
    near = rivals(said, term, language, reach=1 + (len(said) > LONG_WORD))
    return max(
        (rivalry(each, term, language) for each in near if senses(each, language)), default=Rivalry.NONE
    )


def _is_derived(said: str, term: str, language: Language) -> bool:
    """The same idea as another part of speech: "osmotic" for "osmosis". Not "organ" for "organism"."""
    if _is_state_of(said, term, language) or _is_state_of(term, said, language):
        return True
    first, second = _main_senses(said, term, language)
    if first and second and first[0].field in NOUNS and second[0].field in NOUNS:
        is_action = said.endswith(_DERIVED) or term.endswith(_DERIVED)
        return is_action and is_same_word(said, term, language)
    if is_same_word(said, term, language):
        return True
    shared = len(commonprefix([said, term]))  # noqa: RUF071
    if shared < max(SHORTEST, min(len(said), len(term)) - LONGEST_ENDING):
        return False
    if first and second:
        is_one_letter_apart = len(said) == len(term) and OSA.distance(said, term) == 1
        return not is_one_letter_apart or are_akin(senses(said, language), senses(term, language))
    return not differ_in_affix(said, term)


def _is_state_of(state: str, thing: str, language: Language) -> bool:
    """Short or everyday words may only look so: "colony" and "colon", "factory" and "factor"."""
    root = thing.removesuffix("s").removesuffix("e")
    is_built_on = len(root) > SHARED_ROOT and any(state == root + ending for ending in _ABSTRACT)
    return is_built_on and is_technical(state, language) and is_technical(thing, language)


def _main_senses(first: str, second: str, language: Language) -> tuple[Senses, Senses]:
    return senses(first, language)[:1], senses(second, language)[:1]


@text_cache(maxsize=20_000)
def _dictionary_form(word: str, language: Language) -> str:
    form = language.respell(lemma(word.removesuffix("'s"), language))
    return unaccented(form) if language.code == "en" else form
