"""What a check on labelled answers found out about a language model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from scoring.arrays import Doubles
from scoring.language_model.regression import log_odds, regress
from scoring.records import Record
from scoring.weights import chance

VERDICT_PRIOR = (0.0, 4.0)
# A model's gain in deviance is discounted by this much for luck: 2.5 standard errors, squared.
LUCK = 6.25
# Less counts as none.
LEAST_SAY = 0.25

Line = tuple[float, float, float]
"""The log odds of a label: a constant, and weights on the local log odds and on the verdict less a half."""
_VALUES = (
    "say",
    *(f"{line}_{part}" for line in ("credit", "whole") for part in ("base", "local", "verdict")),
)


class CheckedPoint(NamedTuple):
    label: float
    credit: float
    whole: float
    verdict: float | None


class Standing(Record):
    say: float = 0
    """From 0 to 1: how far a point moves from the local judges' credit towards `credit`."""
    credit: Line = (0, 1, 0)
    whole: Line = (0, 1, 0)
    points: int = 0
    usable: int = 0
    """Points for which the model gave a verdict that could be used."""
    right: int = 0
    right_locally: int = 0
    """Of the usable points, how many the local judges got right."""

    @classmethod
    def earned_on(cls, checked: Sequence[CheckedPoint]) -> Self:
        usable = [point for point in checked if point.verdict is not None]
        labels, credits, wholes, verdicts = np.array(usable, dtype=np.float64).reshape(-1, 4).T
        credit, say = _line(labels, credits, verdicts)
        return cls(
            say=round(say, 3) if say >= LEAST_SAY else 0,
            credit=credit,
            whole=_line(np.floor(labels), wholes, np.floor(verdicts))[0],
            points=len(checked),
            usable=len(usable),
            right=(verdicts == labels).sum(),
            right_locally=(np.rint(2 * credits) == 2 * labels).sum(),
        )

    def as_values(self) -> dict[str, float]:
        """What weighing needs, in the form of a finding."""
        return dict(zip(_VALUES, (self.say, *self.credit, *self.whole), strict=True))

    @classmethod
    def from_values(cls, values: Mapping[str, float]) -> Self:
        say, *lines = (values[name] for name in _VALUES)
        return cls(say=say, credit=lines[:3], whole=lines[3:])


def with_verdict(line: Line, local: float, verdict: float) -> float:
    """The chance, given both. A verdict for a point never lowers it, and one against never raises it."""
    constant, slope, weight = line
    if weight <= 0:
        return local
    both = chance(constant + slope * float(log_odds(local)) + weight * (verdict - 0.5))
    return max(both, local) if verdict == 1 else min(both, local) if verdict == 0 else both


def _line(labels: Doubles, local: Doubles, verdicts: Doubles) -> tuple[Line, float]:
    """With the say that it earns: the root of the share of the local judges' misfit that it removes.

    Verdicts that are reliably wrong are not turned round.
    """
    odds, mean = log_odds(local), verdicts.sum() / max(len(verdicts), 1)
    # Centred, so that a verdict which never varies cannot stand in for the constant.
    fit = regress(labels, odds, (verdicts - mean, VERDICT_PRIOR))
    constant, slope, weight = fit.weights.tolist()
    if weight <= 0:
        return (0, 1, 0), 0
    line = round(constant + weight * (0.5 - mean), 3), round(max(slope, 0), 3), round(weight, 3)
    misfit = regress(labels, odds).deviance
    return line, (max(misfit - fit.deviance - LUCK, 0) / misfit) ** 0.5
