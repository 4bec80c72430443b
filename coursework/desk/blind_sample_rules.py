"""A blind sample's rules: which proposals it may cover, how it grows, and what it shows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from math import comb
from random import Random
from typing import NamedTuple

from coursework.desk.next_card import DistinctAnswer
from coursework.form_digests import digest
from coursework.marking.identical import COMMON
from coursework.marking.ticks import ticks_of


class Round(NamedTuple):
    misses: int
    """How many disagreements its size allows for."""
    risk: float


# Every look at the result is another chance to be lucky, so the rounds share one risk of 5%.
ROUNDS = (Round(0, 0.025), Round(1, 0.018), Round(3, 0.005), Round(6, 0.002))
MOST_WRONG_PERCENT = 10
# A little under the limit, since some of the rest will have changed before they can be accepted.
PLANNED_WRONG = 0.095
# With fewer, a sample would take more than half of them.
FEWEST_COVERED = 100


class CoveredAnswer(NamedTuple):
    """A proposal as it stood at the draw. `agreed` is None until it has been checked."""

    id: int
    key: str
    mark: Decimal
    points: str | None
    drawn: bool = False
    agreed: bool | None = None

    @classmethod
    def of(cls, answer: DistinctAnswer) -> "CoveredAnswer":
        return cls(answer.id, answer.key, answer.mark, digest(ticks_of(answer.awards, answer.mark).credits))


def may_go_unread(answer: DistinctAnswer) -> bool:
    """A proposal that has been on a card can be neither marked blind nor taken from whoever has it."""
    return answer.confident and answer.copies < COMMON and not (answer.shown or answer.has_marked_copy)


@lru_cache(maxsize=1024)
def size_of(covered: int, round_number: int) -> int | None:
    """How many are marked by the end of a round. It is fixed at the draw, or the bound would not hold."""
    misses, risk = ROUNDS[round_number]
    for size in range(misses + 1, covered):
        rest = covered - size
        too_many = int(PLANNED_WRONG * rest) + 1
        if SampleResult(size, misses, rest, round_number).chance(too_many) <= risk:
            return size
    return None


def first_size(covered: int) -> int | None:
    return size_of(covered, 0) if covered >= FEWEST_COVERED else None


def draw(answers: Sequence[DistinctAnswer], size: int, chance: Random) -> list[DistinctAnswer]:
    return chance.sample(answers, size)


@dataclass(frozen=True)
class SampleResult:
    """`wrong` of the `checked` proposals differed from the blind marks, and `rest` were not checked."""

    checked: int
    wrong: int
    rest: int
    round_number: int = 0

    @property
    def likely_rate(self) -> float:
        """Laplace's rule of succession, which never promises that none is wrong."""
        return (self.wrong + 1) / (self.checked + 2)

    @cached_property
    def most_wrong(self) -> int:
        """The exact one-sided bound on wrong proposals in the rest, for a draw without replacement."""
        risk = ROUNDS[self.round_number].risk
        return bisect_left(range(self.rest + 1), True, key=lambda wrong: self.chance(wrong) <= risk) - 1

    def allows(self, accepted: int) -> bool:
        """Every wrong proposal could be among those that are accepted, however few they are."""
        return accepted > 0 and 100 * self.most_wrong <= MOST_WRONG_PERCENT * accepted

    def chance(self, wrong_in_rest: int) -> float:
        """Of a sample as good as this one, were so many wrong in the rest."""
        everything, wrong = self.checked + self.rest, self.wrong + wrong_in_rest
        most = min(self.wrong, self.checked)
        ways = sum(comb(wrong, k) * comb(everything - wrong, self.checked - k) for k in range(most + 1))
        return ways / comb(everything, self.checked)


class Growth(NamedTuple):
    round_number: int
    more: int


@dataclass(frozen=True)
class SampleProgress:
    """How far a running sample has got. It has no `result` until the whole of a round is marked."""

    id: int
    round_number: int
    covered: Sequence[CoveredAnswer]
    newest_answer_id: int
    unmarked: Mapping[str, DistinctAnswer]

    @cached_property
    def checked(self) -> list[CoveredAnswer]:
        return [each for each in self.covered if each.agreed is not None]

    @property
    def differing(self) -> list[int]:
        return [each.id for each in self.checked if not each.agreed]

    @cached_property
    def waiting(self) -> int:
        return sum(answer.blind for answer in self.unmarked.values())

    @property
    def size(self) -> int:
        return len(self.checked) + self.waiting

    @cached_property
    def acceptable(self) -> list[DistinctAnswer]:
        """The sample says nothing of a later answer, or of a proposal that has moved or is in doubt."""
        return [
            answer
            for then in self.covered
            if not then.drawn and (answer := self.unmarked.get(then.key))
            if may_go_unread(answer) and answer.newest_id <= self.newest_answer_id
            if answer.mark == then.mark and then.points in (None, CoveredAnswer.of(answer).points)
        ]

    @cached_property
    def result(self) -> SampleResult | None:
        return None if self.waiting else self._result_after(len(self.checked), self.round_number)

    @property
    def passes(self) -> bool:
        return self.result is not None and self.result.allows(len(self.acceptable))

    @cached_property
    def growth(self) -> Growth | None:
        """The next round that could yet pass, where this one has not."""
        if self.waiting or self.passes:
            return None
        for number in range(self.round_number + 1, len(ROUNDS)):
            size = size_of(len(self.covered), number) or 0
            more = size - len(self.checked)
            if more > 0 and self._result_after(size, number).allows(len(self.acceptable) - more):
                return Growth(number, more)
        return None

    @property
    def has_failed(self) -> bool:
        return not (self.waiting or self.passes or self.growth)

    def _result_after(self, size: int, round_number: int) -> SampleResult:
        return SampleResult(size, len(self.differing), len(self.covered) - size, round_number)
