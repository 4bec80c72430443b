"""Whether the answer's passage says what the point says, or the opposite, by the entailment model."""

from scoring.judges.alignment import Alignment
from scoring.models.entailment import Inference
from scoring.models.loaded import LoadedModels
from scoring.text.words import plain

# Past this, real answers of the fit sets earned about as much as a reversed one, however well they aligned.
SURE_CONTRADICTION = 0.98
# With less of the point's wording, the model often takes a different phrase for an opposite one.
SAME_SUBJECT = 0.3


def entailment_of(alignment: Alignment, models: LoadedModels) -> Inference | None:
    """None in a language that has no entailment model."""
    if models.infer is None:
        return None
    point = plain(alignment.wording.embedded.text.words)
    inference = models.infer(plain(alignment.passage, alignment.mended), point)
    # The closer the wording, the more a contradiction can be believed.
    reversal = inference.features["contradiction"] * alignment.recall**2
    return inference._replace(features=inference.features | {"reversal": reversal})


def is_contradicted(alignment: Alignment, features: dict[str, float]) -> bool:
    return features.get("contradiction", 0) > SURE_CONTRADICTION and alignment.word_recall > SAME_SUBJECT
