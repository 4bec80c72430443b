"""Points of a scheme compete: an answer that makes one is on the topic of all the others.

The fit sets have no schemes, so these numbers were set on invented answers, not fitted.
"""

from collections.abc import Sequence

import numpy as np

from scoring.alignment import ECHO, Alignment
from scoring.conflicts import is_denied

# In log odds. Being on topic is worth less to a point than to a whole answer, and entailing it more.
ON_TOPIC = 0.7
ENTAILED = 1.2
OWN_WORDS = 6.0
SHARED_WORD_WEIGHT = 0.4
# A word belongs to another point when it matches that one better by this much.
CLAIM = 0.15


def rivalry(alignment: Alignment, rivals: Sequence[Alignment]) -> float:
    """What a point loses, in log odds, for words that it shares with other points or that they explain."""
    if not rivals:
        return 0
    similarity, wording = alignment.similarity, alignment.wording
    claimed = np.max([rival.claims for rival in rivals], axis=0) > alignment.claims + CLAIM
    shared = [
        any(word.stem in rival.wording.embedded.text.stems for rival in rivals) for word in wording.words
    ]
    weights = wording.weights * np.where(shared, SHARED_WORD_WEIGHT, 1)
    own_recall = float((similarity * np.where(claimed, ECHO, 1)).max(axis=1) @ weights / weights.sum())
    return ON_TOPIC + OWN_WORDS * (alignment.recall - own_recall)


def as_a_misconception(odds: float, alignment: Alignment, features: dict[str, float]) -> float:
    """A misconception shares its words with the truth, so a penalty needs the word that makes it wrong."""
    if is_denied(alignment):
        return -4.0
    unsaid = max(0.0, 0.65 - features["best_new"])
    return 2 * odds - 2 * (1 - features.get("entailment", 0.5)) - 20 * unsaid
