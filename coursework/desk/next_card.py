"""What to put before a marker next: an answer that teaches the scorer, a group, or one by itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from zlib import crc32

from coursework.marking import ticks
from coursework.marking.ticks import Awards, Ticks
from scoring.records import Question

CONFIDENT = 0.9
FEWEST_TEACHING, MOST_TEACHING, ONE_TEACHING_IN = 3, 8, 15
# A group is what can be read on one screen, with a letter key for each answer.
GROUP_SIZE, GROUP_WORDS = 12, 320
# With no more marks than this to choose from, "not that one" says which to try next.
FEW_MARKS = 3
MUCH_ALIKE = 0.5
WORD = re.compile(r"\w+")


class CardKind(StrEnum):
    TEACHING = "teaching"
    SINGLE = "single"
    GROUP = "group"
    SAMPLE = "sample"
    REVIEW = "review"


@dataclass(eq=False)
class DistinctAnswer:
    """Unmarked answers with the same words. The first stands for all; it has no `awards` until scored."""

    id: int
    key: str
    text: str
    copies: int = 1
    awards: Awards = ()
    mark: Decimal = Decimal(0)
    score: float = 0
    confidence: float = 0
    priority: float = 0
    flags: Sequence[str] = ()
    blind: bool = False
    refused: Sequence[Decimal] = ()
    skipped_at: float = 0

    @property
    def confident(self) -> bool:
        return self.confidence >= CONFIDENT and not self.flags and not self.refused

    @cached_property
    def evidence(self) -> frozenset[str]:
        """The words that earned its points or, where none did, all its words."""
        spans = [span["text"] for point in self.awards if point["awarded"] for span in point["evidence"]]
        return frozenset(WORD.findall((" ".join(spans) or self.text).casefold()))

    def likeness(self, other: "DistinctAnswer") -> float:
        return len(self.evidence & other.evidence) / (len(self.evidence | other.evidence) or 1)


@dataclass(frozen=True)
class Card:
    """One screen of the desk. A blind or unscored card suggests no `choice`."""

    kind: CardKind
    piles: Sequence[DistinctAnswer]
    choice: Ticks | None = None


def answers_to_teach_with(answers: int) -> int:
    return min(max(answers // ONE_TEACHING_IN, FEWEST_TEACHING), MOST_TEACHING)


@dataclass
class CardChooser:
    scheme: Question
    _known: dict[object, Ticks] = field(default_factory=dict)

    def next_card(
        self,
        free: Sequence[DistinctAnswer],
        on_screen: Sequence[DistinctAnswer],
        lessons_left: int,
        spare_confident: bool,
    ) -> Card | None:
        """`spare_confident` keeps confident answers out of doubtful groups, as a sample may cover them."""
        fresh = [pile for pile in free if not pile.skipped_at]
        if blind := [pile for pile in fresh if pile.blind]:
            return self.alone(min(blind, key=_shuffled))
        scored = [pile for pile in fresh if pile.awards]
        if pulled := [pile for pile in scored if pile.refused and self.suggestion(pile) is None]:
            return self.alone(pulled[0])
        if scored and lessons_left > len(on_screen):
            return self.alone(_best_to_teach_with(scored, on_screen), CardKind.TEACHING)
        if scored:
            return self._group(scored, spare_confident)
        return self.alone(min(free, key=lambda pile: (pile.skipped_at, _shuffled(pile)))) if free else None

    def alone(self, pile: DistinctAnswer, kind: CardKind = CardKind.SINGLE) -> Card:
        if pile.blind:
            return Card(CardKind.SAMPLE, [pile])
        return Card(kind, [pile], (self.suggestion(pile) or self.proposed(pile)) if pile.awards else None)

    def proposed(self, pile: DistinctAnswer) -> Ticks:
        outline = ticks.outline(pile.awards)
        if outline not in self._known:
            self._known[outline] = ticks.ticks_of(self.scheme, pile.awards)
        return self._known[outline]

    def suggestion(self, pile: DistinctAnswer) -> Ticks | None:
        """The proposal or, once pulled from a group, the likeliest mark that has not been refused."""
        if not pile.refused:
            return self.proposed(pile)
        marks = ticks.levels(self.scheme, self.scheme.max_score)
        left = [mark for mark in marks if mark not in pile.refused]
        if not ticks.is_marked_whole(self.scheme) or len(marks) > FEW_MARKS or not left:
            return None
        return ticks.direct(self.scheme, min(left, key=lambda mark: abs(float(mark) - pile.score)))

    def _group(self, scored: Sequence[DistinctAnswer], spare_confident: bool) -> Card:
        doubtful = [pile for pile in scored if not pile.confident]
        seed = max(doubtful or scored, key=lambda pile: (not pile.refused, pile.priority, _shuffled(pile)))
        choice = self.suggestion(seed)
        if self._needs_own_card(seed):
            return self.alone(seed)
        same = [
            pile
            for pile in (doubtful if doubtful and spare_confident else scored)
            if pile is not seed and self.suggestion(pile) == choice and not self._needs_own_card(pile)
        ]
        same.sort(key=lambda pile: (pile.confident, -seed.likeness(pile), _shuffled(pile)))
        piles = _screenful([seed, *same])
        piles.sort(key=lambda pile: (sorted(pile.evidence), pile.text.casefold()))
        return Card(CardKind.GROUP if len(piles) > 1 else CardKind.SINGLE, piles, choice)

    def _needs_own_card(self, pile: DistinctAnswer) -> bool:
        """A flagged answer must not earn marks by being skimmed among good ones."""
        choice = self.suggestion(pile)
        return choice is None or bool(pile.flags and choice.mark and not pile.refused)


def _best_to_teach_with(
    scored: Sequence[DistinctAnswer], on_screen: Sequence[DistinctAnswer]
) -> DistinctAnswer:
    """A flagged oddity says little about the class. Nor does one much like an answer still on screen."""
    ranked = sorted(scored, key=lambda pile: (bool(pile.flags), -pile.priority, _shuffled(pile)))
    unlike = (pile for pile in ranked if all(pile.likeness(shown) < MUCH_ALIKE for shown in on_screen))
    return next(unlike, ranked[0])


def _screenful(piles: Sequence[DistinctAnswer]) -> list[DistinctAnswer]:
    taken: list[DistinctAnswer] = []
    words = 0
    for pile in piles[:GROUP_SIZE]:
        words += len(pile.text.split())
        if taken and words > GROUP_WORDS:
            break
        taken.append(pile)
    return taken


def _shuffled(pile: DistinctAnswer) -> int:
    """A fixed order that owes nothing to names or to who answered first."""
    return crc32(pile.key.encode())
