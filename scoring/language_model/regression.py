"""Measures what a language model adds to the local judges' log odds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Doubles
from scoring.logistic import Fit, fit_with_priors

SUREST = 0.995
# The local judges' log odds may be too high or too steep on any one set of answers. Every fit allows for
# that with a constant and a slope, so that a language model is credited only with what it adds.
CONSTANT, SLOPE = (0.0, 3.0), (1.0, 1.0)


def log_odds(chances: ArrayLike) -> Doubles:
    return 2 * np.arctanh(2 * np.clip(np.asarray(chances, dtype=np.float64), 1 - SUREST, SUREST) - 1)


def regress(targets: Doubles, local: Doubles, *others: tuple[Doubles, Sequence[float]]) -> Fit:
    """On a constant, the `local` log odds and other columns, each with its prior's mean and deviation."""
    design = np.column_stack([np.ones(len(local)), local, *(column for column, _ in others)])
    means, deviations = np.array([CONSTANT, SLOPE, *(prior for _, prior in others)]).T
    return fit_with_priors(design, targets, means, deviations**-2)
