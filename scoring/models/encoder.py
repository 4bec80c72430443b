"""Contextual vectors for tokens and words, from a MiniLM sentence encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from scoring.arrays import Floats, unit
from scoring.models import pretrained
from scoring.models.networks.bert import Bert
from scoring.models.networks.checkpoint import Checkpoint
from scoring.text.words import Text
from scoring.threads import in_parallel

# Both encoders were trained on texts of up to 128 tokens. Longer ones are read in several windows.
WINDOW = 126


class Encoded(NamedTuple):
    vectors: Floats
    """A row for each token."""
    offsets: NDArray[np.int64]
    """Each token's start and end in the text."""
    sentence: Floats
    """The whole text, at unit length, pooled as sentence-transformers does."""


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


class Encoder:
    def __init__(self, language: str = "en", models_dir: Path | None = None) -> None:
        checkpoint = Checkpoint(pretrained.locate(pretrained.encoder_for(language), models_dir))
        self._network = Bert(checkpoint)
        self.tokenizer = checkpoint.tokenizer
        self._opening, self._closing = self.tokenizer.encode("").ids

    def encode(self, text: str) -> Encoded:
        """The same text always gives the same numbers, and none of it is cut off."""
        tokens = self.tokenizer.encode(text, add_special_tokens=False)
        ids = tokens.ids
        windows = max(1, -(-len(ids) // WINDOW))
        edges = [len(ids) * number // windows for number in range(windows + 1)]
        outputs = [self._network([self._opening, *ids[a:b], self._closing]) for a, b in pairwise(edges)]
        return Encoded(
            vectors=np.concatenate([output[1:-1] for output in outputs]),
            offsets=np.array(tokens.offsets, dtype=np.int64).reshape(-1, 2),
            sentence=unit(np.concatenate(outputs).sum(axis=0)),
        )

    def embed(self, text: Text, in_full: bool = False) -> Embedded:
        """Reads content words only: that is about half the work, and grammar is read elsewhere.

        Between two languages it must read `in_full`, or it takes the French "chat mange" for English.
        """
        read = text.words if in_full else text.content
        words = [word.text + (word.trailing if in_full else " ") for word in read]
        encoded = self.encode("".join(words).rstrip())
        ends = list(accumulate(map(len, words)))
        owners = np.searchsorted(ends, encoded.offsets[:, 1] - 1, side="right")
        pieces = np.bincount(owners, minlength=len(words))[: len(words)]
        vectors = np.zeros((len(words), len(encoded.sentence)), dtype=np.float32)
        if pieces.any():
            # A word is the sum of its tokens, which lie side by side. An unprintable word may have none.
            vectors[pieces > 0] = np.add.reduceat(encoded.vectors, (pieces.cumsum() - pieces)[pieces > 0])
        # The encoder gives telling words longer vectors, which makes a rarity weight that needs no corpus.
        rarity = np.sqrt((vectors * vectors).sum(axis=1)) / np.maximum(pieces, 1) + 1e-3
        if len(read) > len(text.content):
            is_content = [word.is_content for word in read]
            vectors, rarity = vectors[is_content], rarity[is_content]
        return Embedded(text, unit(vectors), rarity, encoded.sentence)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """A unit vector for each word, read alone, as a stand-in for word2vec."""
        return np.array(in_parallel(lambda word: self.encode(word).sentence, words, None), dtype=np.float32)
