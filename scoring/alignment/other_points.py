"""Tells a point from the others of its scheme: an answer that makes one is on the topic of them all."""

from collections.abc import Sequence

import numpy as np

from scoring.alignment.vecalign import ECHO, Alignment, Wording
from scoring.arrays import Floats
from scoring.models.encoder import Embedded
from scoring.records import Point

SHARED_WORD_WEIGHT = 0.4
# A word's weight is this less its cosine with the nearest word of the question or of another point.
FURTHEST = 1.2
# A word belongs to another point when it matches that one better by this much.
CLAIM = 0.15


def other_points(
    alignment: Alignment, point: Point, scheme: Sequence[tuple[Alignment, Point]]
) -> list[Alignment]:
    """The other earning points, if there are any, and each misconception that fits the answer better."""
    others = [(other, its.weight) for other, its in scheme if other is not alignment]
    earning = [other for other, weight in others if weight > 0]
    if point.weight < 0 or not earning:
        return []
    return earning + [other for other, weight in others if weight < 0 and other.recall > alignment.recall]


def own_word_features(alignment: Alignment, others: Sequence[Alignment]) -> dict[str, float]:
    """How well the answer has what sets this point apart, in words that no other point explains."""
    if not others:
        return {}
    wording = alignment.wording
    weights = _own_weights(wording, (wording.prompt, *(other.wording.embedded for other in others)))
    claimed = np.max([other.claims for other in others], axis=0) > alignment.claims + CLAIM
    return {"own_recall": float((alignment.similarity * np.where(claimed, ECHO, 1)).max(axis=1) @ weights)}


def _own_weights(wording: Wording, others: Sequence[Embedded]) -> Floats:
    shared = [any(word.stem in other.text.stems for other in others) for word in wording.words]
    nearest = (wording.embedded.vectors @ np.concatenate([other.vectors for other in others]).T).max(axis=1)
    return wording.weighted(np.where(shared, SHARED_WORD_WEIGHT, 1) * (FURTHEST - nearest))
