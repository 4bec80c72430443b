"""A blind sample's rules: which proposals it may cover, the draw, and what the sample shows."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb
from random import Random

from coursework.desk.next_card import DistinctAnswer

# The size is chosen before the draw: stopping when the result looks good would spoil the bound.
SAMPLE_SIZES = (20, 60)
FEWEST_COVERED = 2 * min(SAMPLE_SIZES)
FEWEST_CHECKED = 15
MOST_WRONG = 0.1
RISK = 0.05
# An answer that this many students gave is always read, since one slip would wrong them all.
COMMON = 3


def coverable(answers: Iterable[DistinctAnswer]) -> list[DistinctAnswer]:
    return [answer for answer in answers if answer.confident and answer.copies < COMMON and not answer.blind]


def sizes_for(covered: int) -> list[int]:
    """A sample is worth marking only if it spares at least as many again."""
    return [size for size in SAMPLE_SIZES if covered >= 2 * size]


def draw(covered: Sequence[DistinctAnswer], size: int, chance: Random) -> list[DistinctAnswer]:
    return chance.sample(covered, size)


@dataclass(frozen=True)
class SampleResult:
    """`wrong` of the `checked` proposals differed from the blind marks, and `rest` were not checked."""

    checked: int
    wrong: int
    rest: int

    @property
    def likely_rate(self) -> float:
        """Laplace's rule of succession, which never promises that none is wrong."""
        return (self.wrong + 1) / (self.checked + 2)

    @property
    def most_wrong(self) -> int:
        """The exact one-sided 95% bound on wrong proposals in the rest, for a draw without replacement."""
        return bisect_left(range(self.rest + 1), True, key=lambda wrong: self._chance(wrong) <= RISK) - 1

    @property
    def passes(self) -> bool:
        return self.checked >= FEWEST_CHECKED and self.wrong <= MOST_WRONG * self.checked

    def _chance(self, wrong_in_rest: int) -> float:
        """Of a sample as good as this one, were so many wrong in the rest."""
        everything, wrong = self.checked + self.rest, self.wrong + wrong_in_rest
        ways = sum(comb(wrong, k) * comb(everything - wrong, self.checked - k) for k in range(self.wrong + 1))
        return ways / comb(everything, self.checked)


def still_as_drawn(answer: DistinctAnswer, mark_at_draw: object) -> bool:
    """The sample says nothing of a proposal that has moved since, or that has come into doubt."""
    return bool(answer.awards) and answer.mark == mark_at_draw and not answer.flags and not answer.refused
