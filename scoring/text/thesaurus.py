"""Which English words mean the same, and which name different things of one kind, from WordNet."""

import lzma
from bisect import bisect_left
from enum import IntEnum
from functools import cache, lru_cache
from operator import attrgetter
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
    parents: tuple[int, ...]
    """What it is a kind of."""
    akin: tuple[int, ...]
    """Such as "heat" for "thermal"."""
    opposites: tuple[int, ...]

    @property
    def is_natural(self) -> bool:
        return self.is_name or self.field in _NATURAL


Senses = tuple[Sense, ...]
_NUMBER = attrgetter("number")


def senses_of(phrase: str) -> Senses:
    """Of a dictionary form in lower case. Nouns come first, and the commonest of those."""
    words, start = _lines()[0], f"{phrase},".encode(errors="replace")
    at = bisect_left(words, start)
    if at == len(words) or not words[at].startswith(start):
        return ()
    return tuple(map(_sense, map(int, words[at].removeprefix(start).split())))


def starts_a_phrase(letters: str) -> bool:
    words, start = _lines()[0], letters.encode(errors="replace")
    at = bisect_left(words, start)
    return at < len(words) and words[at].startswith(start)


def are_synonyms(first: Senses, second: Senses) -> bool:
    return not set(map(_NUMBER, first)).isdisjoint(map(_NUMBER, second))


def are_akin(first: Senses, second: Senses) -> bool:
    """Synonyms, forms of one idea, or one a kind of the other."""
    return any(
        not (others.isdisjoint(sense.akin) and others.isdisjoint(_with_ancestors(sense.number)))
        for senses, others in ((first, set(map(_NUMBER, second))), (second, set(map(_NUMBER, first))))
        for sense in senses
    )


def is_kind_of(sense: Sense, kinds: Senses) -> bool:
    return not _with_ancestors(sense.number).isdisjoint(map(_NUMBER, kinds))


def are_opposites(first: Senses, second: Senses) -> bool:
    return any(number in map(_NUMBER, second) for sense in first for number in sense.opposites)


def are_siblings(first: Senses, second: Senses) -> bool:
    return any(parent in other.parents for sense in first for parent in sense.parents for other in second)


def share_a_field(first: Senses, second: Senses) -> bool:
    return any(a.field == b.field or (a.is_natural and b.is_natural) for a in first for b in second)


@lru_cache(maxsize=5_000)
def _with_ancestors(number: int) -> frozenset[int]:
    found, waiting = set(), {number}
    while waiting:
        found |= waiting
        waiting = {parent for each in waiting for parent in _sense(each).parents} - found
    return frozenset(found)


@lru_cache(maxsize=30_000)
def _sense(number: int) -> Sense:
    field, is_name, *links = _lines()[1][number].split(b",")
    linked = [tuple([number + int(step) for step in each.split()]) if each else () for each in links]
    return Sense(number, int(field), bool(is_name), *linked)


@cache
def _lines() -> tuple[list[bytes], list[bytes]]:
    """Left as lines, since parsing them all would take a second."""
    _licence, words, senses = lzma.decompress(FILE.read_bytes()).split(b"\n\n")
    return words.splitlines(), senses.splitlines()
