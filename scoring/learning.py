"""Learns from a teacher's marks: a Gaussian process on the log odds of the proposals.

A mark moves three things. The teacher's strictness and tastes are shared by all their questions. The
question has its own. And answers that mean or spell much the same move together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import model_validator
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.special import expit, logit

from scoring.marks import expected_shares
from scoring.neural.arrays import Doubles, Floats
from scoring.reading import FINGERPRINT_SIZE, MEANING_SIZE, TRAITS, Reading
from scoring.records import Question, Record
from scoring.weights import Learning

# A constant for strictness, the proposal's own log odds, and the traits.
TASTES = 2 + TRAITS
# No proposal is so sure that a teacher's marks cannot move it.
SUREST = 0.99
# About 20 marks outweigh the usual scatter; a mark on another question counts for a quarter of one.
PATIENCE = 3
ELSEWHERE = 0.25


class Strictness(Record):
    """What one question's marks say about their teacher. It holds nothing of any answer."""

    marks: int = 0
    pull: tuple[float, ...] = (0.0,) * TASTES
    weight: tuple[float, ...] = (0.0,) * TASTES**2
    """With `pull`, a Gaussian likelihood for the teacher's tastes, in information form."""
    surprise: float = 0
    """How far the marks fell from what the other marks led us to expect, as a sum of squares."""
    expected_surprise: float = 0

    @model_validator(mode="after")
    def _has_every_taste(self) -> Self:
        if (len(self.pull), len(self.weight)) != (TASTES, TASTES**2):
            raise ValueError("this strictness was worked out by another version of the scorer")
        return self


@dataclass(frozen=True)
class Sheet:
    """Readings as arrays, a row for each answer."""

    credits: Doubles
    prior: Doubles
    """The expected share of full marks, before learning."""
    tastes: Doubles
    meaning: Floats
    wording: Floats

    @classmethod
    def of(cls, question: Question, readings: Sequence[Reading]) -> Self:
        count, points = len(readings), len(question.points)
        if any(len(reading.credits) != points for reading in readings):
            raise ValueError("these readings were made for another version of the scheme")
        credits = np.array([reading.credits for reading in readings]).reshape(count, points)
        prior = np.clip(hedged_shares(question, credits), 1 - SUREST, SUREST)
        traits = np.array([reading.traits for reading in readings]).reshape(count, TRAITS)
        prints = np.frombuffer(b"".join([reading.fingerprint for reading in readings]), dtype=np.int8)
        vectors = prints.reshape(count, FINGERPRINT_SIZE).astype(np.float32)
        tastes = np.column_stack([np.ones(count), logit(prior) / 2, traits])
        return cls(credits, prior, tastes, vectors[:, :MEANING_SIZE], vectors[:, MEANING_SIZE:])

    def rows(self, chosen: Any) -> "Sheet":
        return Sheet(
            *(part[chosen] for part in (self.credits, self.prior, self.tastes, self.meaning, self.wording))
        )


def hedged_shares(question: Question, credits: Doubles) -> Doubles:
    """Caps and groups bend the total, so it is averaged over a harsher and a kinder reading too."""
    doubt = 0.8 * np.minimum(credits, 1 - credits)
    totals = expected_shares(question, np.concatenate([credits - doubt, credits, credits + doubt]))
    shares: Doubles = totals.reshape(3, len(credits)).mean(axis=0)
    return shares


def likeness(first: Sheet, second: Sheet, learning: Learning) -> Doubles:
    """The covariance between answers that comes of their being alike."""
    meaning = _nearness(first.meaning, second.meaning, learning.meaning_reach)
    wording = _nearness(first.wording, second.wording, learning.wording_reach)
    # "It is" and "It is not" look alike, but the scorer has told them apart.
    apart = first.prior.astype(np.float32)[:, None] - second.prior.astype(np.float32)
    agreement = np.exp(apart * apart * np.float32(-1 / learning.agreement_reach))
    return ((learning.meaning * meaning + learning.wording * wording) * agreement).astype(np.float64)


def _nearness(first: Floats, second: Floats, reach: float) -> Floats:
    # Sums of products of bytes are exact in float32, so no batch can change a last digit.
    products = first @ second.T
    products /= np.sqrt(np.einsum("ij,ij->i", first, first) + 1e-6)[:, None] * np.float32(reach)
    products /= np.sqrt(np.einsum("ij,ij->i", second, second) + 1e-6)
    nearness: Floats = np.exp(products - np.float32(1 / reach))
    return nearness


class Lesson:
    """What follows from some marked answers, and from the same teacher's other questions."""

    def __init__(
        self, marked: Sheet, shares: Doubles, others: Sequence[Strictness], learning: Learning
    ) -> None:
        self._marked, self._shares, self._learning = marked, shares, learning
        precision = np.diag(1 / _variances(learning.teacher, learning.teacher_traits))
        precision += np.sum([other.weight for other in (*others, _UNKNOWN)], axis=0).reshape(TASTES, TASTES)
        self._teacher = np.linalg.inv(precision)
        self._leaning = self._teacher @ np.sum([other.pull for other in (*others, _UNKNOWN)], axis=0)
        self._tastes = self._teacher + np.diag(_variances(learning.question, learning.question_traits))
        self._start = self._before_marks(marked)
        self._settle(self._covariance(marked, marked))

    def _before_marks(self, sheet: Sheet) -> Doubles:
        odds: Doubles = logit(sheet.prior) + sheet.tastes @ self._leaning
        return odds

    def _covariance(self, first: Sheet, second: Sheet) -> Doubles:
        shared: Doubles = first.tastes @ self._tastes @ second.tastes.T
        return shared + likeness(first, second, self._learning)

    def _settle(self, covariance: Doubles) -> None:
        """Laplace's approximation, with a mark as a binomial share. Capped steps keep it stable."""
        odds = self._start
        for _ in range(12):
            chances = np.clip(expit(odds), 1e-3, 1 - 1e-3)
            spread = chances * (1 - chances)
            self._noise = self._learning.dispersion / spread
            self._residuals = odds - self._start + (self._shares - chances) / spread
            self._factor = cho_factor(covariance + np.diag(self._noise), lower=True, check_finite=False)
            self._pulls = cho_solve(self._factor, self._residuals, check_finite=False)
            step = self._start + covariance @ self._pulls - odds
            if np.abs(step).max(initial=0) < 0.1:
                return
            odds = odds + np.clip(step, -2, 2)

    def forecast(self, sheet: Sheet, sample: Any, counts: Doubles) -> tuple[Doubles, Doubles]:
        """For each answer: the share of full marks that this teacher would give, and what marking it teaches.

        That is the squared error which it would remove from the rows in `sample`, each counted so often.
        """
        across = self._covariance(self._marked, sheet)
        expected = expit(self._before_marks(sheet) + self._pulls @ across)
        explained = solve_triangular(self._factor[0], across, lower=True, check_finite=False)
        shared = self._covariance(sheet, sheet.rows(sample)) - explained.T @ explained[:, sample]
        own = np.einsum("ij,ij->i", sheet.tastes @ self._tastes, sheet.tastes) - (explained**2).sum(axis=0)
        own += self._learning.meaning + self._learning.wording
        spread = expected * (1 - expected)
        gain = shared**2 @ (counts * spread[sample] ** 2)
        return expected, gain * spread / (self._learning.dispersion + own * spread)

    @cached_property
    def surprise(self) -> tuple[float, float]:
        """Each mark against what the others predict: the squared misses, and the room there was to miss."""
        inverse = solve_triangular(self._factor[0], np.eye(len(self._shares)), lower=True, check_finite=False)
        unseen = expit(self._start + self._residuals - self._pulls / (inverse**2).sum(axis=0))
        return float(((self._shares - unseen) ** 2).sum()), float((unseen * (1 - unseen)).sum())

    def dispersion(self, question: Question, others: Sequence[Strictness]) -> float:
        """How widely this teacher's marks scatter around the expected one."""
        # The fit sets have two steps to full marks. Finer steps mean fewer leaps from none to all.
        steps = min(float(question.max_score / question.mark_step), 10)
        usual = min(self._learning.dispersion * (2 / steps) ** 0.4, 0.9)
        missed = self.surprise[0] + ELSEWHERE * sum(other.surprise for other in others)
        room = self.surprise[1] + ELSEWHERE * sum(other.expected_surprise for other in others)
        return float((missed + usual * PATIENCE) / (room + PATIENCE))

    def strictness(self) -> Strictness:
        """Of a lesson with no `others`: divides the prior back out, to leave what these marks alone say."""
        tastes = self._marked.tastes
        information = tastes.T @ cho_solve(self._factor, tastes, check_finite=False)
        undo = np.linalg.inv(np.eye(TASTES) - information @ self._teacher)
        return Strictness(
            marks=len(self._shares),
            pull=tuple((undo @ tastes.T @ self._pulls).round(6)),
            weight=tuple((undo @ information).ravel().round(6)),
            surprise=round(self.surprise[0], 6),
            expected_surprise=round(self.surprise[1], 6),
        )


_UNKNOWN = Strictness()


def _variances(strictness: float, traits: float) -> Doubles:
    return np.array([strictness, *[traits] * (TASTES - 1)])


def point_credits(sheet: Sheet, decided: Sheet, decisions: Doubles, learning: Learning) -> Doubles:
    """Credits moved towards the teacher's decisions on alike answers. NaN marks an undecided point."""
    credits = sheet.credits.copy()
    known = ~np.isnan(decisions)
    among, towards = (likeness(each, decided, learning) + learning.question for each in (decided, sheet))
    # One linear step, at the noise of an even chance, so that points decided together share one solution.
    for rows in np.unique(known.T, axis=0):
        points = np.flatnonzero((rows == known.T).all(axis=1))
        noisy = among[np.ix_(rows, rows)] + 4 * learning.dispersion * np.eye(rows.sum())
        misses = (decisions - decided.credits)[np.ix_(rows, points)]
        credits[:, points] += towards[:, rows] @ np.linalg.solve(noisy, misses)
    return np.clip(credits, 0, 1)
