"""Readings as arrays, with the share of full marks that each is expected to earn."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import logit

from scoring.arrays import Doubles, Floats
from scoring.marks import expected_shares, steps_of
from scoring.reading import MEANING_SIZE, TRAITS, VECTOR_SIZE, Reading
from scoring.records import Question

# No proposal is so sure that a teacher's marks cannot move it.
SUREST = 0.99


class ReadingTable(NamedTuple):
    """Readings as arrays, a row for each answer."""

    credits: Doubles
    """Expected for each point. One that cannot be split earns nothing for being made in part."""
    halves: Doubles
    """The chance that each point is made only in part."""
    prior: Doubles
    """The expected share of full marks, before learning."""
    qualities: Doubles
    """A column for each of a teacher's preferences: how much of that the answer has."""
    meaning: Floats
    spelling: Floats

    @classmethod
    def of(cls, question: Question, readings: Sequence[Reading]) -> Self:
        count, points = len(readings), len(question.points)
        if any(len(reading.credits) != points for reading in readings):
            raise ValueError("these readings were made for another version of the scheme")
        credits = np.array([reading.credits for reading in readings]).reshape(count, points)
        wholes = np.array([reading.wholes or reading.credits for reading in readings]).reshape(count, points)
        credits = np.where(steps_of(question) > 1, credits, wholes)
        prior = np.clip(smoothed_shares(question, credits), 1 - SUREST, SUREST)
        halves = (2 * (credits - wholes)).clip(min=0)
        blank = (0.0,) * TRAITS
        traits = np.array([(reading.traits + blank)[:TRAITS] for reading in readings]).reshape(count, TRAITS)
        stored = np.frombuffer(b"".join([reading.vector for reading in readings]), dtype=np.int8)
        vectors = stored.reshape(count, VECTOR_SIZE).astype(np.float32)
        qualities = np.column_stack([np.ones(count), logit(prior) / 2, traits])
        return cls(credits, halves, prior, qualities, vectors[:, :MEANING_SIZE], vectors[:, MEANING_SIZE:])

    def rows(self, chosen: Any) -> "ReadingTable":
        return ReadingTable(*(array[chosen] for array in self))


def smoothed_shares(question: Question, credits: Doubles) -> Doubles:
    """Caps and groups bend the total, so it is averaged over a harsher and a kinder reading too."""
    doubt = 0.8 * np.minimum(credits, 1 - credits)
    totals = expected_shares(question, np.concatenate([credits - doubt, credits, credits + doubt]))
    shares: Doubles = totals.reshape(3, len(credits)).mean(axis=0)
    return shares
