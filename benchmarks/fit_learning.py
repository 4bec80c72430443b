"""Chooses how far a teacher's marks spread to other answers, by playing a teacher on the fit sets."""

from random import Random

import click
import numpy as np

from scoring.learning import Lesson, Sheet
from scoring.weights import Learning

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


def fit_learning(read: list) -> Learning:
    """`read` has each question, its graded answers, and readings by weights fitted without its topic."""
    chance = Random(0)
    trials = []
    for question, answers, readings in read:
        for marks in MARKS_GIVEN:
            drawn = chance.sample(range(len(answers)), min(len(answers), 50))
            golds = np.array([float(answers[index].gold / question.max_score) for index in drawn])
            trials.append((Sheet.of(question, [readings[index] for index in drawn]), golds, marks))
    priors, golds = (
        np.concatenate(parts) for parts in zip(*((s.prior, g) for s, g, _ in trials), strict=True)
    )
    dispersion = round(float(((golds - priors) ** 2).sum() / (priors * (1 - priors)).sum()), 3)
    best = Learning(dispersion=dispersion)
    least = _error(trials, best)
    for name in TUNED * ROUNDS:
        for factor in (1.6, 1 / 1.6):
            attempt = best.model_copy(update={name: round(getattr(best, name) * factor, 4)})
            if (error := _error(trials, attempt)) < least - 1e-5:
                best, least = attempt, error
                break
    click.echo(f"RMSE {np.sqrt(np.mean((golds - priors) ** 2)):.4f} before marks, {least:.4f} after: {best}")
    return best


def _error(trials: list, learning: Learning) -> float:
    # The proposals were fitted to these very markers, so nothing about them is left to learn.
    learning = learning.model_copy(update={"teacher": 1e-6, "teacher_traits": 1e-6})
    misses = []
    for sheet, golds, marks in trials:
        rest = slice(marks, None)
        lesson = Lesson(sheet.rows(slice(marks)), golds[:marks], [], learning)
        misses.append(lesson.forecast(sheet.rows(rest), slice(0), np.empty(0))[0] - golds[rest])
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))
