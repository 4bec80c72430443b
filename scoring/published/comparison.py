"""What every published method gives: how alike each answer is to one reference text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from scoring.records import Span

Floats = NDArray[np.float64]
_BLAS = ThreadpoolController()


class Comparison(NamedTuple):
    similarities: Floats
    # Only alignment can say which words earned the similarity.
    evidence: Callable[[], Sequence[tuple[Span, ...]]] | None = None


# Compares a batch of answers with a reference text; None where the method knows no word of that text.
Compare = Callable[[str], Comparison | None]


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    units: Floats = vectors / np.where(lengths > 1e-9, lengths, np.inf)
    return units


def cosines_between(first: Floats, second: Floats) -> Floats:
    """A row for each unit vector of `first`, and a column for each of `second`."""
    # These products are small: waking more threads costs more than it saves.
    with _BLAS.limit(limits=1):
        return first @ second.T
