"""Logistic regression, with its penalty chosen by cross-validation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from scoring.arrays import Doubles
from scoring.weights import Logistic

FOLDS = 6


class FeatureTable(NamedTuple):
    """A row for each example."""

    names: list[str]
    values: Doubles
    """The named features, then any hidden vector."""
    targets: Doubles
    shares: Doubles
    """How much each example counts."""
    folds: NDArray[np.int64]
    named_penalty: float


def cross_validate(
    table: FeatureTable, penalties: Sequence[float], report: Callable[[str], None]
) -> list[Logistic]:
    """With the penalty that cross-validates best: a model without each fold, then one on everything."""
    attempts = []
    for penalty in penalties:
        models = [_regress(table, table.folds != fold, penalty) for fold in range(FOLDS)]
        odds = [table.values @ np.r_[list(m.named.values()), m.probe] + m.bias for m in models]
        squares = (expit(np.choose(table.folds, odds)) - table.targets) ** 2
        report(f"penalty {penalty}: RMSE {np.sqrt(squares.mean()):.4f}")
        attempts.append((np.average(squares, weights=table.shares), penalty, models))
    _, penalty, models = min(attempts, key=lambda attempt: attempt[0])
    return [*models, _regress(table, table.folds >= 0, penalty)]


def _regress(table: FeatureTable, keep: NDArray[np.bool_], probe_penalty: float) -> Logistic:
    """Ridge logistic regression on standardised features, by Newton's method."""
    values, targets, shares = table.values[keep], table.targets[keep], table.shares[keep]
    centre, spread = values.mean(axis=0), values.std(axis=0) + 1e-9
    design = np.c_[(values - centre) / spread, np.ones(len(values))].astype(np.float32)
    named = len(table.names)
    penalty = np.r_[[table.named_penalty] * named, [probe_penalty] * (values.shape[1] - named), 0]
    weights = np.zeros(design.shape[1])
    for _ in range(20):
        chances = expit(design @ weights.astype(np.float32))
        scaled = design * np.sqrt(shares * chances * (1 - chances)).astype(np.float32)[:, None]
        slope = (shares * (chances - targets)).astype(np.float32) @ design + penalty * weights
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalty), slope)
        weights -= step
        if np.abs(step).max() < 1e-3:
            break
    raw = weights[:-1] / spread
    rounded = [float(f"{weight:.4g}") for weight in raw]
    bias = round(float(weights[-1] - raw @ centre), 4)
    return Logistic(bias=bias, named=dict(zip(table.names, rounded, strict=False)), probe=rounded[named:])
