"""What every published method gives: how alike each answer is to one reference text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.records import Span

Floats = NDArray[np.float64]


class Comparison(NamedTuple):
    similarities: Floats
    # Only alignment can say which words earned the similarity.
    evidence: Sequence[tuple[Span, ...]] | None = None


# Compares a batch of answers with a reference text; None where the method knows no word of that text.
Compare = Callable[[str], Comparison | None]


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    units: Floats = np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 1e-9)
    return units
