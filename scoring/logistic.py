"""Logistic regression with a normal prior on each weight."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Doubles


class Fit(NamedTuple):
    weights: Doubles
    variances: Doubles
    deviance: float
    """Twice the negative log posterior."""


def fit_with_priors(
    design: Doubles, targets: Doubles, means: Doubles, precisions: Doubles, shares: Doubles | float = 1.0
) -> Fit:
    """By Newton's method, since scikit-learn takes neither such priors nor targets between 0 and 1."""

    def deviance(weights: Doubles) -> float:
        odds = design @ weights
        misfit = shares * (np.logaddexp(0, odds) - targets * odds)
        return float(2 * misfit.sum() + precisions @ (weights - means) ** 2)

    weights = means
    for _ in range(50):
        chances = 0.5 + 0.5 * np.tanh(design @ weights / 2)
        curvature = (design.T * shares * chances * (1 - chances)) @ design + np.diag(precisions)
        covariance = np.linalg.inv(curvature)
        step = covariance @ ((shares * (targets - chances)) @ design - precisions * (weights - means))
        # Newton's method overshoots where the targets are far from the prior.
        while np.abs(step).max() > 1e-6 and deviance(weights + step) > deviance(weights):
            step /= 2
        weights = weights + step
        if np.abs(step).max() < 1e-4:
            break
    return Fit(weights, np.diag(covariance), deviance(weights))
