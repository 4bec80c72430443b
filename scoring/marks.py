"""Grade arithmetic: from credit for each point to awards that add up to a mark."""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from scoring.arrays import Doubles
from scoring.groups_and_cap import capped, counted
from scoring.records import Question

ZERO = Decimal(0)

Awarder = Callable[[tuple[float, ...], Decimal | None], tuple[Decimal, ...]]


def on_step(question: Question, amount: Decimal) -> Decimal:
    """The nearest mark that the question allows. Full marks always is one."""
    if amount >= question.max_score:
        return question.max_score
    return min(max(_rounded(amount, question.mark_step), ZERO), question.max_score)


def steps_of(question: Question) -> NDArray[np.int64]:
    """Each point's credit moves in this many of the question's steps, or all at once if it is worth less."""
    return np.array([max(math.ceil(abs(point.weight) / question.mark_step), 1) for point in question.points])


def total(question: Question, credits: Sequence[float]) -> Decimal:
    """The mark, on the question's step, given how far (0 to 1) the answer makes each of `question.points`."""
    return on_step(question, sum(_exact_awards(question, credits, _counted(question, credits)), ZERO))


def expected_shares(question: Question, credits: Doubles) -> Doubles:
    """`total` as an unrounded share of full marks, for many answers at once: a row for each."""
    amounts, maximum = counted_amounts(question, credits), float(question.max_score)
    earned, penalties = amounts.clip(min=0).sum(axis=1), amounts.clip(max=0).sum(axis=1)
    shares: Doubles = capped(earned, penalties, maximum) / maximum
    return shares


def counted_amounts(question: Question, credits: Doubles) -> Doubles:
    """What each point (a column) adds for each answer (a row), before the cap."""
    weights = [float(point.weight) for point in question.points]
    amounts: Doubles = credits * weights * counted(question.points, question.groups, credits)
    return amounts


def award(question: Question, credits: Sequence[float], mark: Decimal | None = None) -> list[Decimal]:
    """Marks for each of `question.points`, given how far (0 to 1) the answer makes each.

    They add up to `mark` where one is given, and otherwise to `total`.
    """
    points = question.points
    counts = _counted(question, credits)
    exact = _exact_awards(question, credits, counts)
    if mark is None:
        mark = on_step(question, sum(exact, ZERO))
    elif not ZERO <= mark <= question.max_score:
        raise ValueError(f"a mark must be from 0 to {question.max_score}")
    step = question.mark_step
    lowest = [
        max(_rounded(amount, step), point.weight) if amount < 0 else ZERO
        for amount, point in zip(exact, points, strict=True)
    ]
    highest = [max(point.weight, ZERO) if index in counts else ZERO for index, point in enumerate(points)]
    if sum(highest, ZERO) < mark:
        # The points made in a group are its lighter ones, and the mark asks for more than they hold.
        highest = [max(point.weight, ZERO) for point in points]
    awards = [
        point.weight if amount == point.weight else min(max(_rounded(amount, step), low), high)
        for amount, point, low, high in zip(exact, points, lowest, highest, strict=True)
    ]
    # A whole penalty stands even where it is off the step.
    lowest = [min(low, awarded) for low, awarded in zip(lowest, awards, strict=True)]
    while gap := mark - sum(awards, ZERO):
        sign, limits = (1, highest) if gap > 0 else (-1, lowest)
        movable = [index for index, limit in enumerate(limits) if awards[index] != limit]
        index = max(movable, key=lambda i: (sign * (exact[i] - awards[i]), sign * credits[i]))
        stride = abs(gap) if len(movable) == 1 else max(step, _rounded(abs(gap) / (2 * len(movable)), step))
        awards[index] += sign * min(stride, abs(gap), abs(limits[index] - awards[index]))
    return awards


@cached(LRUCache(8), key=lambda q: (q.points, tuple(q.groups.items()), q.max_score, q.mark_step), lock=Lock())
def awarder(question: Question) -> Awarder:
    """`award` with a memory. After each mark a whole class is proposed again, and most rows repeat."""
    return lru_cache(maxsize=2_000)(lambda credits, mark: tuple(award(question, credits, mark)))


def _rounded(amount: Decimal, step: Decimal) -> Decimal:
    return (amount / step).to_integral_value(ROUND_HALF_UP) * step + ZERO


def _counted(question: Question, credits: Sequence[float]) -> set[int]:
    (counts,) = counted(question.points, question.groups, np.array([credits], dtype=np.float64)).tolist()
    return {index for index, count in enumerate(counts) if count}


def _exact_awards(question: Question, credits: Sequence[float], counts: set[int]) -> list[Decimal]:
    """What each point adds to the total so far. The points that were made best come first, penalties last."""
    points = question.points
    awards = [ZERO] * len(points)
    earned = penalties = so_far = ZERO
    for index in sorted(counts, key=lambda i: (points[i].weight < 0, -credits[i], i)):
        amount = points[index].weight * Decimal(f"{credits[index]:.6f}")
        earned, penalties = earned + max(amount, ZERO), penalties + min(amount, ZERO)
        awards[index] = capped(earned, penalties, question.max_score) - so_far
        so_far += awards[index]
    return awards
