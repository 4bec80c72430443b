"""Which English words mean the same, and which name different things of one kind, from WordNet."""

import lzma
from bisect import bisect_left
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_name("thesaurus.txt.xz")
LONGEST_PHRASE = 3


class Field(IntEnum):
    """WordNet's numbers for some of its fields. Nouns have 3 to 28."""

    RELATIONAL_ADJECTIVE = 1
    ADVERB = 2
    ANIMAL = 5
    BODY = 8
    FEELING = 12
    PERSON = 18
    PLANT = 20
    SUBSTANCE = 27


NOUNS = range(3, 29)
VERBS = range(29, 44)
# Here two words that are not synonyms name two things. Elsewhere they may be two ways of putting it.
_NATURAL = {Field.ANIMAL, Field.BODY, Field.PLANT, Field.SUBSTANCE}


class Sense(NamedTuple):
    number: int
    field: int
    is_name: bool
    """Of one person, place or event."""
    parents: frozenset[int]
    """What it is a kind of."""
    akin: frozenset[int]
    """Such as "heat" for "thermal"."""
    opposites: frozenset[int]

    @property
    def is_natural(self) -> bool:
        return self.is_name or self.field in _NATURAL


Senses = tuple[Sense, ...]


def senses_of(phrase: str) -> Senses:
    """Of a dictionary form in lower case. Nouns come first, and the commonest of those."""
    words, start = _lines()[0], f"{phrase},".encode(errors="replace")
    at = bisect_left(words, start)
    if at == len(words) or not words[at].startswith(start):
        return ()
    return tuple(_sense(int(number)) for number in words[at].removeprefix(start).split())


def starts_a_phrase(letters: str) -> bool:
    words, start = _lines()[0], letters.encode(errors="replace")
    at = bisect_left(words, start)
    return at < len(words) and words[at].startswith(start)


def are_synonyms(first: Senses, second: Senses) -> bool:
    return not {sense.number for sense in first}.isdisjoint(sense.number for sense in second)


def are_akin(first: Senses, second: Senses) -> bool:
    """Synonyms, forms of one idea, or one a kind of the other."""
    return any(
        not _with_ancestors(sense.number).union(sense.akin).isdisjoint(other.number for other in others)
        for senses, others in ((first, second), (second, first))
        for sense in senses
    )


def is_kind_of(sense: Sense, kinds: Senses) -> bool:
    return not _with_ancestors(sense.number).isdisjoint(each.number for each in kinds)


def are_opposites(first: Senses, second: Senses) -> bool:
    return any(other.number in sense.opposites for sense in first for other in second)


def are_siblings(first: Senses, second: Senses) -> bool:
    return any(sense.parents & other.parents for sense in first for other in second)


def share_a_field(first: Senses, second: Senses) -> bool:
    return any(a.field == b.field or (a.is_natural and b.is_natural) for a in first for b in second)


@lru_cache(maxsize=5_000)
def _with_ancestors(number: int) -> frozenset[int]:
    found, waiting = set(), {number}
    while waiting:
        found |= waiting
        waiting = {parent for each in waiting for parent in _sense(each).parents} - found
    return frozenset(found)


@lru_cache(maxsize=10_000)
def _sense(number: int) -> Sense:
    field, is_name, *links = _lines()[1][number].split(b",")
    parents, akin, opposites = (frozenset(number + int(step) for step in each.split()) for each in links)
    return Sense(number, int(field), bool(is_name), parents, akin, opposites)


@cache
def _lines() -> tuple[list[bytes], list[bytes]]:
    """Left as lines, since parsing them all would take a second."""
    _licence, words, senses = lzma.decompress(FILE.read_bytes()).split(b"\n\n")
    return words.splitlines(), senses.splitlines()
