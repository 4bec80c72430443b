"""Does a passage say what a point says, or the opposite? Alignment alone cannot tell."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from scoring.arrays import Floats
from scoring.models import pretrained
from scoring.models.networks.checkpoint import Checkpoint
from scoring.models.networks.deberta import Deberta

# In tokens. Only text that is not prose, such as pasted binary, makes a passage this long.
LONGEST_PREMISE = 254
LONGEST_HYPOTHESIS = 160
# Word order is plainest to a linear probe part-way up, and which words went unsaid just below the top.
GRAMMAR_DEPTH = 5 / 12
MEANING_DEPTH = 10 / 12


class Inference(NamedTuple):
    values: dict[str, float]
    hidden: dict[str, Floats]
    """For fitted probes: what the model made of the pair's "meaning", and of the premise's "grammar"."""


class EntailmentModel:
    def __init__(self, model: pretrained.PretrainedModel, models_dir: Path | None = None) -> None:
        checkpoint = Checkpoint(pretrained.locate(model, models_dir), prefix="deberta.")
        self._network = Deberta(checkpoint, (GRAMMAR_DEPTH, MEANING_DEPTH, 1))
        self._labels = checkpoint.config["label2id"]
        self.tokenizer = checkpoint.tokenizer
        self._opening, self._closing = self.tokenizer.encode("").ids

    def infer(self, premise: str, hypothesis: str) -> Inference:
        first, second = (
            self.tokenizer.encode(text, add_special_tokens=False).ids[:longest]
            for text, longest in ((premise, LONGEST_PREMISE), (hypothesis, LONGEST_HYPOTHESIS))
        )
        logits, grammar, meaning, top = self._network(
            [self._opening, *first, self._closing, *second, self._closing]
        )
        chances, values = softmax(logits[0]), {}
        for label in ("entailment", "contradiction"):
            values[label] = float(chances[self._labels[label]])
            values[f"{label}_odds"] = float(
                logits[0, self._labels[label]] - logits[0, self._labels["neutral"]]
            )
        split = len(first) + 1
        hidden = {
            "meaning": np.concatenate([top[0], meaning[split + 1 :].mean(axis=0)]),
            "grammar": grammar[:split].mean(axis=0),
        }
        return Inference(values, hidden)
