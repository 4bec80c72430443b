"""How far a mark on one answer should move another."""

import numpy as np

from scoring.arrays import Doubles, Floats
from scoring.learning.reading_table import ReadingTable
from scoring.weights import LearningParameters


def likeness(first: ReadingTable, second: ReadingTable, parameters: LearningParameters) -> Doubles:
    """The covariance between answers that comes of their being alike."""
    meaning = _nearness(first.meaning, second.meaning, parameters.meaning_reach)
    spelling = _nearness(first.spelling, second.spelling, parameters.wording_reach)
    # "It is" and "It is not" look alike, but the scorer has told them apart.
    apart = first.prior.astype(np.float32)[:, None] - second.prior.astype(np.float32)
    agreement = np.exp(apart * apart * np.float32(-1 / parameters.agreement_reach))
    return ((parameters.meaning * meaning + parameters.wording * spelling) * agreement).astype(np.float64)


def _nearness(first: Floats, second: Floats, reach: float) -> Floats:
    # Sums of products of bytes are exact in float32, so no batch can change a last digit.
    products = first @ second.T
    products /= np.sqrt(np.einsum("ij,ij->i", first, first) + 1e-6)[:, None] * np.float32(reach)
    products /= np.sqrt(np.einsum("ij,ij->i", second, second) + 1e-6)
    nearness: Floats = np.exp(products - np.float32(1 / reach))
    return nearness
