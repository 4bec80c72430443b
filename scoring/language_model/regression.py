"""A logistic regression of a few weights, each with a normal prior."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Doubles

SUREST = 0.995
# The local judges' log odds may be too high or too steep on any one set of answers. Every fit allows for
# that with a constant and a slope, so that a language model is credited only with what it adds.
CONSTANT, SLOPE = (0.0, 3.0), (1.0, 1.0)


class Fit(NamedTuple):
    weights: Doubles
    variances: Doubles
    deviance: float
    """Twice the negative log posterior."""


def log_odds(chances: ArrayLike) -> Doubles:
    return 2 * np.arctanh(2 * np.clip(np.asarray(chances, dtype=np.float64), 1 - SUREST, SUREST) - 1)


def regress(targets: Doubles, local: Doubles, *others: tuple[Doubles, Sequence[float]]) -> Fit:
    """On a constant, the `local` log odds and other columns, each with its prior's mean and deviation."""
    design = np.column_stack([np.ones(len(local)), local, *(column for column, _ in others)])
    means, deviations = np.array([CONSTANT, SLOPE, *(prior for _, prior in others)]).T
    precisions = deviations**-2

    def deviance(weights: Doubles) -> float:
        odds = design @ weights
        return float(2 * (np.logaddexp(0, odds) - targets * odds).sum() + precisions @ (weights - means) ** 2)

    weights = means
    for _ in range(50):
        chances = 0.5 + 0.5 * np.tanh(design @ weights / 2)
        covariance = np.linalg.inv((design.T * chances * (1 - chances)) @ design + np.diag(precisions))
        step = covariance @ ((targets - chances) @ design - precisions * (weights - means))
        # Newton's method overshoots where the marks are far from the prior.
        while np.abs(step).max() > 1e-6 and deviance(weights + step) > deviance(weights):
            step /= 2
        weights = weights + step
        if np.abs(step).max() < 1e-4:
            break
    return Fit(weights, np.diag(covariance), deviance(weights))
