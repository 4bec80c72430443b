"""A downloaded model's three files."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from scoring.neural.arrays import Floats
from scoring.neural.graph import Graph


class Checkpoint:
    def __init__(self, folder: Path, prefix: str = "") -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A student who types "[SEP]" has typed five characters.
        self.tokenizer.encode_special_tokens = True
        self._path = folder / "model.safetensors"
        self._prefix = prefix
        # The word table is most of a model, and a class uses little of it, so it stays on disk.
        self._table = self.open().get_slice(f"{prefix}embeddings.word_embeddings.weight")

    def open(self) -> safe_open:
        return safe_open(self._path, framework="numpy")

    def graph(self) -> Graph:
        return Graph(self.open(), self._prefix, self.config)

    def embed(self, ids: Sequence[int]) -> Floats:
        return np.concatenate([self._table[index : index + 1] for index in ids], dtype=np.float32)
