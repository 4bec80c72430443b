"""The fitted numbers, which `python -m benchmarks.fit` writes."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from scoring.arrays import Floats
from scoring.findings import JudgeName
from scoring.records import Question, Record

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Probe(Record):
    """Reads one number from a model's hidden vector."""

    hidden: str
    bias: float
    weights: tuple[float, ...]

    @cached_property
    def _vector(self) -> Floats:
        return np.array(self.weights, dtype=np.float32)

    def read(self, hidden: Mapping[str, Floats]) -> float:
        return self.bias + float(self._vector @ hidden[self.hidden])


class Logistic(Record):
    bias: float
    named: dict[str, float]

    def odds(self, values: Mapping[str, float]) -> float:
        """The log odds."""
        return self.bias + sum(weight * values[name] for name, weight in self.named.items())


class Regressions(Record):
    """They weigh the values of one judge and of those before it."""

    alone: tuple[Logistic, Logistic]
    """Whether a point that is the whole answer is made at least partly, and whether wholly."""
    among_others: tuple[Logistic, Logistic]
    """The same for one point among several."""
    jumble: Logistic
    """Whether a passage's words were listed or shuffled."""
    misconception: Logistic | None = None
    """Whether the answer asserts one. Alignment alone can only read one as it does any point."""


class LanguageWeights(Record):
    """For the models of one family of languages."""

    probes: dict[JudgeName, dict[str, Probe]]
    after: dict[JudgeName, Regressions]
    """By the last judge to have read the point, in the order in which they read."""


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
    english: LanguageWeights
    multilingual: LanguageWeights
    learning: LearningParameters = LearningParameters()

    def of(self, question: Question) -> LanguageWeights:
        return self.english if question.is_english else self.multilingual


@cache
def shipped() -> Weights:
    return Weights.model_validate_json(WEIGHTS_FILE.read_bytes())


def chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
