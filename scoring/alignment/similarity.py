"""How alike the answer and the point are, word by word and in overall meaning."""

import math

import numpy as np

from scoring.alignment.vecalign import Alignment
from scoring.arrays import Floats, unit

SHORT_POINT = 3


def similarity_features(alignment: Alignment) -> dict[str, float]:
    """A feature named "new" leaves out what the question already gave."""
    wording, answer, best = alignment.wording, alignment.answer, alignment.best
    new = wording.is_new if wording.is_new.any() else ~wording.is_new
    inside = alignment.in_passage
    said = answer.rarity * inside
    said_new = said * [0.1 if word.stem in wording.prompt.text.stems else 1 for word in answer.text.content]
    used = alignment.claims
    meaning = answer.meaning if inside.all() else unit((said @ answer.vectors).astype(np.float32))
    wanted, asked = wording.embedded.meaning, wording.prompt.meaning
    return {
        "recall": alignment.recall,
        "word_recall": alignment.word_recall,
        # A point of a word or two is made by saying it, whatever else the answer lists.
        "named": float(len(best) <= SHORT_POINT and alignment.same.any(axis=1).all()),
        "new_recall": float(best[new] @ wording.weights[new] / wording.weights[new].sum()),
        "best_new": float(best[new].max()),
        "precision": float(used @ said / said.sum()),
        "new_precision": float(used @ said_new / said_new.sum()),
        "cosine": float(meaning @ wanted),
        "new_cosine": float(_beyond(meaning, asked) @ _beyond(wanted, asked)),
        "question_cosine": float(meaning @ asked),
        "shortfall": max(0.0, math.log((len(best) + 1) / (inside.sum() + 1))),
    }


def _beyond(meaning: Floats, asked: Floats) -> Floats:
    """What a text says that its question did not."""
    return unit(np.asarray(meaning - 0.9 * (meaning @ asked) * asked, dtype=np.float32))
