"""A downloaded model's three files."""

import json
import os
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from scoring.arrays import Floats


class Checkpoint:
    def __init__(self, folder: Path, prefix: str = "") -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A student who types "[SEP]" has typed five characters.
        self.tokenizer.encode_special_tokens = True
        self.path = folder / "model.safetensors"
        self.prefix = prefix
        # The word table is most of a model, and a class uses little of it, so it stays on disk. Rows are
        # read, not mapped: mapping drew in their neighbours, and in time the whole table.
        self._file = os.open(self.path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)
        header_size = int.from_bytes(os.pread(self._file, 8, 0), "little")
        table = json.loads(os.pread(self._file, header_size, 8))[f"{prefix}embeddings.word_embeddings.weight"]
        self._table_start = 8 + header_size + table["data_offsets"][0]
        self._type = np.dtype({"F16": "<f2", "F32": "<f4"}[table["dtype"]])
        self._row_size = self._type.itemsize * table["shape"][1]

    def tensor(self, name: str) -> Floats:
        # Opened each time, as a file that stays mapped counts towards the process's memory.
        with safe_open(self.path, framework="numpy") as file:
            is_head = name.startswith(("pooler.", "classifier."))
            return np.asarray(file.get_tensor(name if is_head else self.prefix + name), dtype=np.float32)

    def embed(self, ids: Sequence[int]) -> Floats:
        rows = [os.pread(self._file, self._row_size, self._table_start + at * self._row_size) for at in ids]
        return np.frombuffer(b"".join(rows), dtype=self._type).reshape(len(ids), -1).astype(np.float32)
