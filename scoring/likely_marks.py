"""From an expected mark to the mark to show, and the chance that the teacher keeps it.

A point that is 80% likely to be made deserves a tick, not 80% of one. So each point has a chance of earning
nothing, of earning everything, and of each step between, and the proposal is the median.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from scoring.arrays import Doubles
from scoring.learning.reading_table import ReadingTable, smoothed_shares
from scoring.marks import steps_of
from scoring.records import Question

WIDEST_SHIFT = 16.0
WIDEST_GAP = 8.0
# Where part marks are less likely than this, one is no compromise between all and nothing.
RARE_PART_MARKS = 0.15
TINY = 1e-4


class Likely(NamedTuple):
    """A row for each answer and a column for each point."""

    credits: Doubles
    chances: Doubles


def shifted(question: Question, credits: Doubles, expected: Doubles) -> Doubles:
    """The credits, all made kinder or harsher by the same odds until they come to the expected mark."""
    odds = logit(np.clip(credits, 1e-3, 1 - 1e-3))
    # A teacher's kindness is no evidence about a misconception.
    earning = np.array([point.weight >= 0 for point in question.points])
    shift, stride = np.zeros(len(odds)), WIDEST_SHIFT / 2
    while stride > 0.01:
        gap = expected - smoothed_shares(question, expit(odds + shift[:, None] * earning))
        shift, stride = shift + stride * np.sign(gap) * (np.abs(gap) > 0.01 * stride), stride / 2
    moved: Doubles = expit(odds + shift[:, None] * earning)
    return moved


def likely_credits(question: Question, credits: Doubles, read: ReadingTable, halving: float) -> Likely:
    """`credits` are those of `read` after learning. `halving` is how readily the teacher gives part marks."""
    partly, wholly = _levels(credits, halving * _gaps(read))
    steps = steps_of(question)
    between = (partly - wholly) / np.maximum(steps - 1, 1)
    reached = np.floor((partly - 0.5) / np.maximum(between, 1e-12)) + 1
    part = np.clip(reached, 0, steps - 1) * (partly - wholly >= RARE_PART_MARKS)
    nearest = np.where(wholly >= 0.5, steps, part)
    chances = np.select([nearest == steps, nearest == 0], [wholly, 1 - partly], between)
    return Likely(nearest / steps, chances)


def _gaps(read: ReadingTable) -> Doubles:
    """From "wholly made" to "at least partly made", in log odds, which a teacher's kindness leaves alone."""
    partly, wholly = (
        logit(np.clip(read.credits + side * read.halves, TINY, 1 - TINY)) for side in (0.5, -0.5)
    )
    gaps: Doubles = partly - wholly
    return gaps


def _levels(credits: Doubles, gaps: Doubles) -> tuple[Doubles, Doubles]:
    """The chances of "at least partly" and of "wholly" that lie these gaps apart and average the credits."""
    ratio, both = np.exp(np.minimum(gaps, WIDEST_GAP)), 2 * np.clip(credits, TINY, 1 - TINY)
    # The odds of "wholly" are the positive root of a quadratic.
    square, linear = ratio * (2 - both), (1 + ratio) * (1 - both)
    odds = (np.sqrt(linear**2 + 4 * square * both) - linear) / (2 * square)
    return ratio * odds / (1 + ratio * odds), odds / (1 + odds)
