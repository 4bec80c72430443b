"""Chooses how far a teacher's marks spread to other answers, by playing a teacher on the fit sets."""

from collections.abc import Callable, Sequence
from itertools import groupby
from random import Random

import numpy as np

from scoring.arrays import Doubles
from scoring.learning.reading_table import ReadingTable
from scoring.learning.teacher_model import TeacherModel
from scoring.training.held_out import HeldOut
from scoring.weights import LearningParameters

# The fit sets were marked by one team, so they cannot show how teachers differ. Those two stay as set.
TUNED = (
    "question",
    "question_traits",
    "meaning",
    "meaning_reach",
    "wording",
    "wording_reach",
    "agreement_reach",
)
MARKS_GIVEN = (5, 15)
ROUNDS = 2


def fit_learning(held_out: Sequence[HeldOut], report: Callable[[str], None]) -> LearningParameters:
    """`held_out` has answers to questions of one point, a question at a time."""
    chance = Random(0)
    trials = []
    for question, own in groupby(held_out, lambda each: each.example.question):
        read = list(own)
        for marks in MARKS_GIVEN:
            drawn = chance.sample(read, min(len(read), 50))
            golds = np.array([each.example.credits[0] for each in drawn])
            trials.append((ReadingTable.of(question, [each.reading for each in drawn]), golds, marks))
    priors = np.concatenate([table.prior for table, _, _ in trials])
    golds = np.concatenate([golds for _, golds, _ in trials])
    dispersion = round(float(((golds - priors) ** 2).sum() / (priors * (1 - priors)).sum()), 3)
    best = LearningParameters(dispersion=dispersion)
    least = _error(trials, best)
    for name in TUNED * ROUNDS:
        for factor in (1.6, 1 / 1.6):
            attempt = best.model_copy(update={name: round(getattr(best, name) * factor, 4)})
            if (error := _error(trials, attempt)) < least - 1e-5:
                best, least = attempt, error
                break
    report(f"RMSE {np.sqrt(np.mean((golds - priors) ** 2)):.4f} before marks, {least:.4f} after: {best}")
    return best


def _error(trials: list[tuple[ReadingTable, Doubles, int]], learning: LearningParameters) -> float:
    # The proposals were fitted to these very markers, so nothing about them is left to learn.
    learning = learning.model_copy(update={"teacher": 1e-6, "teacher_traits": 1e-6})
    misses = []
    for table, golds, marks in trials:
        rest = slice(marks, None)
        teacher = TeacherModel(table.rows(slice(marks)), golds[:marks], [], learning)
        misses.append(teacher.forecast(table.rows(rest), slice(0), np.empty(0))[0] - golds[rest])
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))
