"""What every published method gives: how alike each answer is to one reference text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from scoring.arrays import Doubles
from scoring.records import Span

_BLAS = ThreadpoolController()


class Comparison(NamedTuple):
    similarities: Doubles
    # Only alignment can say which words earned the similarity.
    evidence: Callable[[], Sequence[tuple[Span, ...]]] | None = None


# Compares a batch of answers with a reference text; None where the method knows no word of that text.
Compare = Callable[[str], Comparison | None]


def unit_rows(vectors: Doubles) -> Doubles:
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    units: Doubles = vectors / np.where(lengths > 1e-9, lengths, np.inf)
    return units


def cosines_between(first: Doubles, second: Doubles) -> Doubles:
    """A row for each unit vector of `first`, and a column for each of `second`."""
    # These products are small: waking more threads costs more than it saves.
    with _BLAS.limit(limits=1):
        return first @ second.T
