"""The fitted numbers. `python -m benchmarks.fit` writes them, from the two SemEval-2013 training sets."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from scoring.arrays import Floats
from scoring.records import Record

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Logistic(Record):
    bias: float
    named: dict[str, float]
    probe: tuple[float, ...] = ()
    """Weights on a model's hidden vector."""

    @cached_property
    def vector(self) -> Floats:
        return np.array(self.probe, dtype=np.float32)

    def odds(self, features: Mapping[str, float], hidden: Floats | None = None) -> float:
        """The log odds."""
        total = self.bias + sum(weight * features[name] for name, weight in self.named.items())
        return total if hidden is None else total + float(self.vector @ hidden)


class Regressions(Record):
    """Fitted for one set of models."""

    credit: Logistic
    """For a point that is the whole answer."""
    part: Logistic
    """For one point among several."""
    jumble: Logistic
    """Whether a passage's words were listed or shuffled."""


class LearningParameters(Record):
    """Variances of the ways in which a teacher's marks depart from the proposals, in log odds.

    The defaults are where fitting starts.
    """

    teacher: float = 3.0
    teacher_traits: float = 0.3
    question: float = 0.3
    question_traits: float = 0.1
    meaning: float = 3.0
    meaning_reach: float = 0.4
    wording: float = 3.0
    wording_reach: float = 0.4
    agreement_reach: float = 0.4
    dispersion: float = 0.6
    """A mark's variance, as a share of the most that it could be."""


class Weights(Record):
    credit: str
    english: Regressions
    english_entailment: Regressions
    multilingual: Regressions
    learning: LearningParameters = LearningParameters()


@cache
def shipped() -> Weights:
    return Weights.model_validate_json(WEIGHTS_FILE.read_bytes())


def chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
