"""Whether an answer has a point's words, but with two of them in each other's place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from scoring.alignment.vecalign import Alignment
from scoring.text.languages import ARTICLES
from scoring.text.words import Word

LONGEST_COMPARED = 400
# How many words may lie between the two things that a mutual relation joins.
REACH = 6
_STOP = "."
# Words that leave the sense alone when their two sides change places.
_JOINERS = frozenset((",", "and", "or", "+", "*", "×", "und", "oder", "و"))
_EQUATING = frozenset(("is", "are", "was", "were", "=", "ist"))
_MUTUAL = frozenset(
    ("same", "equal", "connect", "separ", "touch", "attach", "join", "react", "combin", "mix")
)

Run = tuple[str, ...]


def are_swapped(alignment: Alignment) -> bool:
    """As in "the earth orbits the moon" for "the moon orbits the earth"."""
    wording = alignment.wording
    written = wording.embedded.text
    wanted = _stems(written.words)
    said = _stems(alignment.passage if wording.is_one_of_several else alignment.answer.text.words)
    if _exchanges_two(wanted, said, written.stems):
        return True
    return wording.is_sentence and _turns_about_a_word(wanted, _stems(alignment.passage), written.stems)


def _stems(words: Sequence[Word]) -> list[str]:
    """Without articles, and with commas and stops."""
    stems = [_STOP]
    for word in words[:LONGEST_COMPARED]:
        if word.is_content or word.text not in ARTICLES:
            stems.append(word.stem if word.is_content else word.text)
        stems += [mark for mark in (",", _STOP) if mark in word.trailing][:1]
    return stems if stems[-1] == _STOP else [*stems, _STOP]


def _runs(stems: list[str]) -> set[Run]:
    return {*pairwise(stems), *zip(stems, stems[1:], stems[2:], strict=False)}


def _exchanges_two(wanted: list[str], said: list[str], content: frozenset[str]) -> bool:
    """Exchanging two of the wording's words gives each a place that it has in the answer."""
    own, theirs = _runs(wanted), _runs(said)
    for a, b in _candidates(own - theirs, theirs - own):
        if not {a, b} <= content or _are_interchangeable(a, b, wanted):
            continue
        exchanged = _runs([{a: b, b: a}.get(stem, stem) for stem in wanted])
        gained = [run for run in (exchanged - own) & theirs if set(run) - {a, b, _STOP} - _JOINERS]
        lost = (own - exchanged) & theirs
        if all(any(stem in run for run in gained) for stem in (a, b)) and len(gained) > len(lost) + 2:
            return True
    return False


def _candidates(gone: set[Run], new: set[Run]) -> Iterator[tuple[str, str]]:
    """Two words of which each stands where the other stood."""
    holders: defaultdict[tuple[Run, Run], set[str]] = defaultdict(set)
    for run in new:
        for at, stem in enumerate(run):
            holders[run[:at], run[at + 1 :]].add(stem)
    moves = {
        (stem, other)
        for run in gone
        for at, stem in enumerate(run)
        for other in holders[run[:at], run[at + 1 :]]
    }
    return ((a, b) for a, b in moves if a < b and (b, a) in moves)


def _are_interchangeable(a: str, b: str, stems: list[str]) -> bool:
    """As in "A and B", "A, C and B", "A is B" and "A is connected to B"."""
    places = [place for place, stem in enumerate(stems) if stem in (a, b)]
    for start, end in pairwise(places):
        between = stems[start + 1 : end]
        if stems[start] == stems[end] or _STOP in between:
            continue
        if not between or {between[0], between[-1]} <= _JOINERS:
            return True
        if len(between) == 1 and between[0] in _EQUATING | {"with"}:
            return True
        if len(between) <= REACH and _MUTUAL.intersection(between):
            return True
    return False


def _turns_about_a_word(wanted: list[str], said: list[str], content: frozenset[str]) -> bool:
    """Whole phrases change sides, as in "carbon dioxide turns into oxygen"."""
    if _MUTUAL.intersection(wanted):
        return False
    links = _JOINERS | _EQUATING | {"with"}
    listed = {
        near for at, stem in enumerate(wanted) if stem in links for near in wanted[max(at - 2, 0) : at + 3]
    }
    wanted, said = ([stem for stem in stems if stem not in (",", _STOP)] for stems in (wanted, said))
    if sorted(wanted) != sorted(said):
        return False
    for place, pivot in enumerate(wanted):
        if pivot in listed or wanted.count(pivot) > 1:
            continue
        other = said.index(pivot)
        before, after = set(wanted[:place]) & content, set(wanted[place + 1 :]) & content
        if (before - after) & set(said[other + 1 :]) and (after - before) & set(said[:other]):
            return True
    return False
