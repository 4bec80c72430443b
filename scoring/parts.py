"""Points of a scheme compete: an answer that makes one is on the topic of all the others."""

from collections.abc import Sequence

import numpy as np

from scoring.alignment import ECHO, Alignment, Embedded, Wording
from scoring.conflicts import is_denied
from scoring.neural.arrays import Floats
from scoring.records import Point

PART_FEATURES = ("recall", "own_recall", "new_cosine")
SHARED_WORD_WEIGHT = 0.4
# A word's weight is this less its cosine with the nearest word of the question or of another point.
FURTHEST = 1.2
# A word belongs to another point when it matches that one better by this much.
CLAIM = 0.15


def rivals_of(
    alignment: Alignment, point: Point, scheme: Sequence[tuple[Alignment, Point]]
) -> list[Alignment]:
    """The other earning points, if there are any, and each misconception that fits the answer better."""
    others = [(other, its.weight) for other, its in scheme if other is not alignment]
    earning = [other for other, weight in others if weight > 0]
    if point.weight < 0 or not earning:
        return []
    return earning + [other for other, weight in others if weight < 0 and other.recall > alignment.recall]


def part_features(alignment: Alignment, rivals: Sequence[Alignment]) -> dict[str, float]:
    """How well the answer has what sets this point apart, in words that no other point explains."""
    if not rivals:
        return {}
    wording = alignment.wording
    weights = _own_weights(wording, (wording.prompt, *(rival.wording.embedded for rival in rivals)))
    claimed = np.max([rival.claims for rival in rivals], axis=0) > alignment.claims + CLAIM
    return {"own_recall": float((alignment.similarity * np.where(claimed, ECHO, 1)).max(axis=1) @ weights)}


def _own_weights(wording: Wording, others: Sequence[Embedded]) -> Floats:
    shared = [any(word.stem in other.text.stems for other in others) for word in wording.words]
    nearest = (wording.embedded.vectors @ np.concatenate([other.vectors for other in others]).T).max(axis=1)
    return wording.weighted(np.where(shared, SHARED_WORD_WEIGHT, 1) * (FURTHEST - nearest))


def as_a_misconception(odds: float, alignment: Alignment, features: dict[str, float]) -> float:
    """A misconception shares its words with the truth, so a penalty needs the word that makes it wrong."""
    if is_denied(alignment):
        return -4.0
    unsaid = max(0.0, 0.65 - features["best_new"])
    return 2 * odds - 2 * (1 - features.get("entailment", 0.5)) - 20 * unsaid
