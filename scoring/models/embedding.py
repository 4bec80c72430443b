"""A vector for each content word of a text."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from scoring.arrays import Floats, unit
from scoring.models.encoder import Encoder
from scoring.text.words import Text


@dataclass(frozen=True)
class Embedded:
    """A text with a contextual vector for each of its content words."""

    text: Text
    vectors: Floats
    rarity: Floats
    meaning: Floats

    @cached_property
    def places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, word in enumerate(self.text.content):
            places.setdefault(word.stem, []).append(place)
        return places


def embed(text: Text, encoder: Encoder) -> Embedded:
    """The encoder reads content words only: that is about half the work, and grammar is read elsewhere."""
    words = [word.text for word in text.content]
    encoded = encoder.encode(" ".join(words))
    ends = list(accumulate(len(word) + 1 for word in words))
    owners = np.searchsorted(ends, encoded.offsets[:, 1] - 1, side="right")
    pieces = np.bincount(owners, minlength=len(words))[: len(words)]
    vectors = np.zeros((len(words), len(encoded.sentence)), dtype=np.float32)
    if pieces.any():
        # A word is the sum of its tokens, which lie side by side. An unprintable word may have none.
        vectors[pieces > 0] = np.add.reduceat(encoded.vectors, (pieces.cumsum() - pieces)[pieces > 0])
    # The encoder gives telling words longer vectors, which makes a rarity weight that needs no corpus.
    rarity = np.sqrt((vectors * vectors).sum(axis=1)) / np.maximum(pieces, 1) + 1e-3
    return Embedded(text, unit(vectors), rarity, encoded.sentence)
