"""Where word vectors come from: a word2vec, GloVe or fastText file, or else the default encoder."""

import struct
from collections.abc import Iterable
from pathlib import Path

from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.utils import open as open_compressed

from scoring.published.options import UnusableInput

FASTTEXT_MAGIC = struct.pack("<i", 793712314)


def load_vectors(path: Path) -> KeyedVectors:
    """`.bin` is binary word2vec or fastText; anything else is text. Pickles are never opened."""
    name = str(path.resolve())
    try:
        with open_compressed(name, "rb") as file:
            first_line = file.readline(100)
        if first_line.startswith(FASTTEXT_MAGIC):
            return load_facebook_vectors(name)
        fields = first_line.split()
        has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
        binary = has_header and ".bin" in path.suffixes
        vectors = KeyedVectors.load_word2vec_format(name, binary=binary, no_header=not has_header)
    except (ValueError, EOFError, OSError, TypeError, AssertionError, struct.error, MemoryError) as error:
        raise UnusableInput(f"{path.name}: not a whole word2vec, GloVe or fastText file ({error})") from error
    if not vectors.vector_size or not len(vectors):
        raise UnusableInput(f"{path.name}: holds no word vectors")
    return vectors


def encoder_vectors(words: Iterable[str], language: str) -> KeyedVectors:
    """Each word is encoded alone, so that it has one vector wherever it stands, as in a vector file."""
    from scoring.encoder import Encoder

    vocabulary = sorted(set(words))
    if not vocabulary:
        return KeyedVectors(1)
    table = Encoder(language).word_vectors(vocabulary)
    vectors = KeyedVectors(table.shape[1])
    vectors.add_vectors(vocabulary, table)
    return vectors
