"""From an expected mark to the mark to show, and the chance that the teacher keeps it.

A point that is 80% likely to be made deserves a tick, not 80% of one. So the teacher's credit for each
point is taken to follow a beta distribution around the expected one, and the proposal is its median.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, expit, logit

from scoring.arrays import Doubles
from scoring.learning.reading_table import smoothed_shares
from scoring.records import Question

# Medians and chances are looked up for credits in this many steps, as the functions behind them are slow.
LEVELS = 200
WIDEST_SHIFT = 16.0
# One point among several is one idea, and is half made this much less often than a whole answer is.
HALF_MADE = 0.25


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


def likely_credits(question: Question, credits: Doubles, dispersion: float) -> Likely:
    levels, places = np.unique(np.rint(credits * LEVELS), return_inverse=True)
    mean = np.clip(levels / LEVELS, 1e-4, 1 - 1e-4)[:, None]
    # Each point's credit moves in the question's steps, or all at once if it is worth less than one.
    steps = np.array([max(math.ceil(abs(point.weight) / question.mark_step), 1) for point in question.points])
    concentration = _concentration(dispersion, steps.tolist())
    shape = (mean * concentration, (1 - mean) * concentration)
    nearest = np.rint(betaincinv(*shape, 0.5) * steps)
    below, above = (betainc(*shape, np.clip((nearest + side) / steps, 0, 1)) for side in (-0.5, 0.5))
    cells = (places.reshape(credits.shape), np.arange(len(steps)))
    return Likely((nearest / steps)[cells], (above - below)[cells])


def _concentration(dispersion: float, steps: list[int]) -> float:
    if len(steps) == 1 and steps[0] > 1:
        # Some of the marks' scatter comes of rounding to steps, and would otherwise be counted twice.
        dispersion *= 1 - 1 / steps[0] ** 2
    return (1 / min(max(dispersion, 0.02), 0.95) - 1) * (HALF_MADE if len(steps) > 1 else 1)
