"""What is measured for every point, in scoring and training alike. Entailment is costly, so is apart."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.judges.alignment import Alignment
from scoring.judges.other_points import other_points, own_word_features
from scoring.judges.similarity import similarity_features
from scoring.judges.word_order import order_features
from scoring.records import Point


class PointFeatures(NamedTuple):
    alignment: Alignment
    has_other_points: bool
    similarity: dict[str, float]
    word_order: dict[str, float]


def measure_points(
    points: Sequence[Point], alignments: Sequence[Alignment | None]
) -> list[PointFeatures | None]:
    """For each point, or None where it has no alignment."""
    pairs = list(zip(alignments, points, strict=True))
    scheme = [(alignment, point) for alignment, point in pairs if alignment]
    return [
        _measure(alignment, other_points(alignment, point, scheme)) if alignment else None
        for alignment, point in pairs
    ]


def _measure(alignment: Alignment, others: list[Alignment]) -> PointFeatures:
    similarity = similarity_features(alignment) | own_word_features(alignment, others)
    return PointFeatures(alignment, bool(others), similarity, order_features(alignment))
