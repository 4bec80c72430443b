"""Measures of agreement between two markers of the same answers."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from scoring.arrays import Doubles
from scoring.records import Record


class MarkPair(NamedTuple):
    """Two markers' view of one answer: each one's exact mark, and that mark on the question's step."""

    first: float
    first_on_step: float
    second: float
    second_on_step: float
    max_score: float


class Agreement(Record):
    """A measure is None where it is undefined, as a correlation is when every mark is the same."""

    answers: int
    spearman: float | None = None
    pearson: float | None = None
    rmse: float | None = None
    kappa: float | None = None
    accuracy: float | None = None
    two_way: float | None = None


MEASURES = tuple(name for name in Agreement.model_fields if name != "answers")


def agreement(pairs: Sequence[MarkPair]) -> Agreement:
    """Correlations and kappa take marks as shares of the maximum, which otherwise would flatter them."""
    from scipy.stats import rankdata  # Slow to import, and `evaluate --help` has no need of it.

    if not pairs:
        return Agreement(answers=0)
    first, first_on_step, second, second_on_step, maximum = np.array(pairs).T
    return Agreement(
        answers=len(pairs),
        spearman=pearson(rankdata((first / maximum).round(12)), rankdata((second / maximum).round(12))),
        pearson=pearson(first / maximum, second / maximum),
        rmse=float(np.sqrt(np.mean((first - second) ** 2))),
        kappa=quadratic_kappa(first_on_step / maximum, second_on_step / maximum),
        accuracy=float(np.mean(first_on_step == second_on_step)),
        two_way=float(np.mean((first_on_step == maximum) == (second_on_step == maximum))),
    )


def mean_agreement(agreements: Sequence[Agreement], answers: int) -> Agreement:
    """Each measure averaged over the cases where it is defined."""
    means = {name: _mean(getattr(each, name) for each in agreements) for name in MEASURES}
    return Agreement(answers=answers, **means)


def pearson(first: Doubles, second: Doubles) -> float | None:
    if np.ptp(first) < 1e-12 or np.ptp(second) < 1e-12:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def quadratic_kappa(first: Doubles, second: Doubles) -> float | None:
    """Cohen's kappa with quadratic weights, in a closed form that needs no table of categories."""
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    if len(first) < 2 or by_chance < 1e-18:
        return None
    return float(1 - np.mean((first - second) ** 2) / by_chance)


def _mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
