"""Whether the answer holds a misconception, rather than only sharing its words."""

from scoring.judges.alignment import Alignment
from scoring.judges.reversal import is_denied


def misconception_odds(odds: float, alignment: Alignment, features: dict[str, float]) -> float:
    """A misconception shares its words with the truth, so a penalty needs the word that makes it wrong."""
    if is_denied(alignment):
        return -4.0
    unsaid = max(0.0, 0.65 - features["best_new"])
    return 2 * odds - 2 * (1 - features.get("entailment", 0.5)) - 20 * unsaid
