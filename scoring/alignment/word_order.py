"""Whether the answer's words were written as a sentence, or only listed or shuffled."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoring.alignment.vecalign import CLEAR_MATCH, Alignment, Wording
from scoring.text.spelling import is_misspelt

# Fewer words than this have no order to speak of.
SHORTEST_JUMBLE = 4
MISSPELT = 0.25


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
        "disorder": _disorder(alignment),
        "length": math.log(min(len(words), 20)),
    }


def _disorder(alignment: Alignment) -> float:
    """The share of pairs of matched words that the answer puts the other way round."""
    places = alignment.partners[alignment.best >= CLEAR_MATCH]
    if len(places) < 2:
        return 0.0
    return float(np.triu(places[:, None] > places).sum() / math.comb(len(places), 2))


def order_matters(alignment: Alignment, model_answers: Sequence[Wording]) -> bool:
    """Not where the teacher wrote a list too, nor where poor spelling is what reads oddly."""
    if not alignment.answer.text.language.glue:
        return False
    words = alignment.passage
    misspelt = sum(is_misspelt(word.text, alignment.answer.text.language) for word in words)
    if misspelt > MISSPELT * len(words) and not all(word.is_content for word in words):
        return False
    if alignment.wording.is_sentence:
        return len(words) >= SHORTEST_JUMBLE
    has_sentences = any(each.is_sentence for each in model_answers)
    return len(words) >= 2 * SHORTEST_JUMBLE and (has_sentences or not all(word.is_content for word in words))
