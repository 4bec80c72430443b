"""Does a passage say what a point says, or the opposite? Alignment alone cannot tell."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats
from scoring.models import pretrained
from scoring.models.networks.checkpoint import Checkpoint
from scoring.models.networks.deberta import Deberta

# Only text that is not prose, such as pasted binary, makes a passage this long.
LONGEST_SIDE = 254


class Inference(NamedTuple):
    features: dict[str, float]
    meaning: Floats
    """What the model made of the pair, for a probe fitted on marked answers."""
    grammar: Floats
    """What it made of the passage's word order."""


class EntailmentModel:
    def __init__(self, models_dir: Path | None = None) -> None:
        checkpoint = Checkpoint(pretrained.locate(pretrained.ENTAILMENT, models_dir), prefix="deberta.")
        self._network = Deberta(checkpoint)
        self.tokenizer = checkpoint.tokenizer
        self._opening, self._closing = self.tokenizer.encode("").ids

    def infer(self, passage: str, point: str) -> Inference:
        first, second = (
            self.tokenizer.encode(text, add_special_tokens=False).ids[:LONGEST_SIDE]
            for text in (passage, point)
        )
        states = self._network([self._opening, *first, self._closing, *second, self._closing])
        contradiction, entailment, neutral = map(float, states.logits)
        chances = np.exp(states.logits) / np.exp(states.logits).sum()
        features = {
            "contradiction": float(chances[0]),
            "entailment": float(chances[1]),
            "contradiction_odds": contradiction - neutral,
            "entailment_odds": entailment - neutral,
        }
        split = len(first) + 1
        sides = [
            states.final[0],
            states.final[1:split].mean(axis=0),
            states.final[split + 1 : -1].mean(axis=0),
        ]
        return Inference(features, np.concatenate(sides), states.syntax[1:split].mean(axis=0))
