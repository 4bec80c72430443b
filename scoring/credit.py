"""Weighs what the judges found into the credit for one point."""

from typing import NamedTuple

from scoring.judges.alignment import Alignment
from scoring.judges.entailment import entailment_of, is_contradicted
from scoring.judges.features import PointFeatures
from scoring.judges.misconception import misconception_odds
from scoring.judges.reversal import is_reversed
from scoring.judges.similarity import similarity_features
from scoring.models.loaded import LoadedModels
from scoring.records import Point
from scoring.weights import Regressions, Weights, chance

VERBATIM = 0.995
# The most that a point earns against hard evidence.
REFUTED = 0.15
# Entailment is most of the work, and seldom rescues a point that aligns this badly.
HOPELESS = 0.12
# How far likeness to a model answer sways the points of a scheme.
MODEL_ANSWER_SWAY = 0.3
# Alignment keeps a say of its own, as it travels better between subjects than the entailment model.
ALIGNMENT_SAY = 0.25


class CreditEstimate(NamedTuple):
    credit: float
    jumble: float
    """The chance that the passage's words were listed or shuffled."""
    lost_to_reversal: bool
    features: dict[str, float]


def estimate_credit(
    point: Point, measured: PointFeatures, sway: float, models: LoadedModels, weights: Weights
) -> CreditEstimate:
    """`sway` is from `model_answer_sway`."""
    alignment, has_other_points, features, order = measured
    if alignment.is_verbatim:
        return CreditEstimate(VERBATIM, 0, False, features | {"entailment": 1})
    fitted = _without_entailment(models, weights)
    odds = (fitted.part if has_other_points else fitted.credit).odds(features)
    jumble = fitted.jumble.odds(order)
    if chance(odds) > HOPELESS and (inference := entailment_of(alignment, models)):
        features = features | inference.features
        fitted = weights.english_entailment
        closer = (
            fitted.part.odds(features)
            if has_other_points
            else fitted.credit.odds(features, inference.meaning)
        )
        odds = ALIGNMENT_SAY * odds + (1 - ALIGNMENT_SAY) * closer
        jumble = fitted.jumble.odds(order, inference.grammar)
    odds = misconception_odds(odds, alignment, features) if point.weight < 0 else odds + sway
    credit = min(chance(odds), 0.98)
    reverses = is_reversed(alignment)
    return CreditEstimate(
        credit=min(credit, REFUTED) if reverses or is_contradicted(alignment, features) else credit,
        jumble=chance(jumble),
        lost_to_reversal=reverses and credit > 0.5 and point.weight > 0,
        features=features,
    )


def model_answer_sway(whole: Alignment | None, models: LoadedModels, weights: Weights) -> float:
    """What likeness to a whole model answer adds to the log odds of each point of the scheme."""
    fitted = _without_entailment(models, weights)
    return MODEL_ANSWER_SWAY * fitted.credit.odds(similarity_features(whole)) if whole else 0


def _without_entailment(models: LoadedModels, weights: Weights) -> Regressions:
    return weights.english if models.infer else weights.multilingual
