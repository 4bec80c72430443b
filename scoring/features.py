"""The measurements from which a point's credit is worked out."""

import math
from itertools import pairwise

import numpy as np

from scoring.alignment import CLEAR_MATCH, Alignment
from scoring.encoder import unit
from scoring.entailment import Verdict
from scoring.neural.arrays import Floats
from scoring.reading import WORDING_SIZE
from scoring.text.words import Text

# The few that carry over from one subject to another. A dozen more were tried, and none helped.
CREDIT_FEATURES = ("recall", "new_recall", "best_new", "new_precision", "new_cosine", "shortfall")


def alignment_features(alignment: Alignment) -> dict[str, float]:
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
        "new_recall": float(best[new] @ wording.weights[new] / wording.weights[new].sum()),
        "best_new": float(best[new].max()),
        "precision": float(used @ said / said.sum()),
        "new_precision": float(used @ said_new / said_new.sum()),
        "cosine": float(meaning @ wanted),
        "new_cosine": float(_beyond(meaning, asked) @ _beyond(wanted, asked)),
        "question_cosine": float(meaning @ asked),
        "shortfall": max(0.0, math.log((len(best) + 1) / (inside.sum() + 1))),
    }


def verdict_features(alignment: Alignment, verdict: Verdict) -> dict[str, float]:
    """The closer the wording, the more a contradiction can be believed."""
    return verdict.features | {"reversal": verdict.features["contradiction"] * alignment.recall**2}


def _beyond(meaning: Floats, asked: Floats) -> Floats:
    """What a text says that its question did not."""
    return unit(np.asarray(meaning - 0.9 * (meaning @ asked) * asked, dtype=np.float32))


def disorder(alignment: Alignment) -> float:
    """The share of pairs of matched words that the answer puts the other way round."""
    places = alignment.partners[alignment.best >= CLEAR_MATCH]
    if len(places) < 2:
        return 0.0
    return float(np.triu(places[:, None] > places).sum() / math.comb(len(places), 2))


def order_features(alignment: Alignment) -> dict[str, float]:
    """Signs of words that were listed or shuffled rather than written."""
    words, wanted = alignment.passage, alignment.wording.embedded.text.words
    pairs = list(pairwise(words))
    known = {
        (a.stem, b.stem) for text in (wanted, alignment.wording.prompt.text.words) for a, b in pairwise(text)
    }
    vocabulary = {stem for pair in known for stem in pair}
    borrowed = [(a.stem, b.stem) in known for a, b in pairs if {a.stem, b.stem} <= vocabulary]
    glue = sum(not word.is_content for word in words) / len(words)
    return {
        "glue": glue,
        "no_glue": float(glue == 0) * math.log(min(len(words), 12)),
        "ends_in_glue": float(not words[-1].is_content),
        "commas": sum("," in word.trailing for word in words) / len(words),
        "broken_pairs": borrowed.count(False) / (len(pairs) + 2),
        "kept_pairs": borrowed.count(True) / (len(pairs) + 2),
        "disorder": disorder(alignment),
        "length": math.log(min(len(words), 20)),
    }


def spelling_vector(text: Text) -> Floats:
    """Which runs of three letters the content words hold, hashed into a short vector."""
    letters = f" {' '.join(word.text for word in text.content)} ".encode(errors="replace")
    codes = np.frombuffer(letters, dtype=np.uint8).astype(np.uint64)
    runs = np.unique(codes[:-2] << np.uint64(16) | codes[1:-1] << np.uint64(8) | codes[2:])
    hashed = (runs * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)).astype(np.int64)
    return np.bincount((hashed >> 1) % WORDING_SIZE, 2 * (hashed & 1) - 1, WORDING_SIZE).astype(np.float32)
