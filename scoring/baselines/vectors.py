"""Where word vectors come from: a word2vec, GloVe or fastText file, or else the default encoder."""

import math
import struct
import traceback
import warnings
from pathlib import Path

from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.utils import open as open_compressed

from scoring.baselines.options import UnusableInputError

FASTTEXT_MAGIC = struct.pack("<i", 793712314)


def load_vectors(path: Path, words: set[str]) -> KeyedVectors:
    """`.bin` is binary word2vec or fastText; anything else is text. Pickles are never opened."""
    name = str(path.resolve())
    try:
        with open_compressed(name, "rb") as file:
            first_line = file.readline(100)
        if first_line.startswith(FASTTEXT_MAGIC):
            # A fastText model builds a vector for a word that it never saw, from the word's pieces.
            return load_facebook_vectors(name).vectors_for_all(sorted(words), allow_inference=True)
        fields = first_line.split()
        has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
        binary = has_header and ".bin" in path.suffixes
        vectors = _load_word2vec(name, binary, has_header)
    except (ValueError, EOFError, OSError, TypeError, AssertionError, struct.error, MemoryError) as error:
        raise UnusableInputError(
            f"{path.name}: not a whole word2vec, GloVe or fastText file ({error})"
        ) from error
    # A sum is finite only if every number is, and it needs no copy of a file that may be gigabytes.
    if not vectors.vectors.size or not math.isfinite(vectors.vectors.sum()):
        raise UnusableInputError(f"{path.name}: its vectors are empty or are not all numbers")
    return vectors


def _load_word2vec(name: str, binary: bool, has_header: bool) -> KeyedVectors:
    """gensim opens a file without a header twice, and the second is closed only when its frame is dropped."""
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        try:
            return KeyedVectors.load_word2vec_format(name, binary=binary, no_header=not has_header)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)
            raise


def encoder_vectors(words: set[str], language: str) -> KeyedVectors:
    """Each word is encoded alone, so that it has one vector wherever it stands, as in a vector file."""
    from scoring.models.encoder import Encoder

    vocabulary = sorted(words)
    if not vocabulary:
        return KeyedVectors(1)
    table = Encoder(language).word_vectors(vocabulary)
    vectors = KeyedVectors(table.shape[1])
    vectors.add_vectors(vocabulary, table)
    return vectors
