"""The two kinds of fit: a probe on a hidden vector, and a logistic regression on named values."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve

from scoring.arrays import Doubles, Floats
from scoring.logistic import fit_with_priors
from scoring.weights import Logistic, Probe

FOLDS = 5


def fit_probes(
    hidden: str, vectors: Floats, targets: Doubles, shares: Doubles, folds: NDArray[np.int64], penalty: float
) -> list[Probe]:
    """Ridge regression without each fold in turn, and then on everything. `shares` weigh the rows."""
    centre, spread = np.average(vectors, 0, shares), vectors.std(axis=0) + 1e-9
    middle, scale = float(np.average(targets, weights=shares)), np.sqrt(shares)
    design, wanted = (
        ((vectors - centre) / spread * scale[:, None]).astype(np.float32),
        (targets - middle) * scale,
    )
    parts = [(design[folds == fold], wanted[folds == fold]) for fold in range(FOLDS)]
    products = [(rows.T @ rows, its @ rows) for rows, its in parts]
    probes = []
    for left_out in range(FOLDS + 1):
        squares, pulls = (
            sum(each) for each in zip(*products[:left_out], *products[left_out + 1 :], strict=True)
        )
        weights = _rounded(solve(squares + penalty * np.eye(len(centre)), pulls, assume_a="pos") / spread)
        probes.append(Probe(hidden=hidden, bias=round(middle - float(centre @ weights), 4), weights=weights))
    return probes


def fit_logistic(
    names: Sequence[str],
    rows: Sequence[Mapping[str, float]],
    targets: Doubles,
    shares: Doubles,
    penalty: float,
) -> Logistic:
    """Ridge logistic regression on standardised values."""
    values = np.array([[row[name] for name in names] for row in rows])
    centre, spread = values.mean(axis=0), values.std(axis=0) + 1e-9
    design = np.c_[(values - centre) / spread, np.ones(len(values))]
    penalties = np.r_[[penalty] * len(names), 0.0]
    weights = fit_with_priors(design, targets, np.zeros(len(penalties)), penalties, shares).weights
    raw = _rounded(weights[:-1] / spread)
    return Logistic(
        bias=round(float(weights[-1] - centre @ raw), 4), named=dict(zip(names, raw, strict=True))
    )


def _rounded(weights: Doubles) -> list[float]:
    return [float(f"{weight:.4g}") for weight in weights]
