"""Vector spaces trained for the run: log-entropy LSA, and paragraph vectors (DBOW)."""

from collections.abc import Callable, Sequence

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc
from gensim.models import Doc2Vec, LogEntropyModel, LsiModel
from gensim.models.doc2vec import TaggedDocument
from threadpoolctl import threadpool_limits

from scoring.arrays import Doubles
from scoring.published.comparison import unit_rows

Document = tuple[str, ...]
# Gives each document a unit vector, or zeros where it knows none of the words.
Space = Callable[[Sequence[Document]], Doubles]

SEED = 1
DBOW_EPOCHS = 40


def lsa_space(corpus: Sequence[Document], dimensions: int) -> Space:
    """Weight the word counts by log-entropy, and keep the first K singular vectors."""
    dictionary = Dictionary(corpus, prune_at=None)
    counts = [dictionary.doc2bow(document) for document in corpus]
    weighting = LogEntropyModel(counts)
    factors = min(dimensions, len(corpus), len(dictionary))
    # At this size, BLAS threads that compete with other work for the cores make it many times slower.
    with threadpool_limits(1):
        model = LsiModel(weighting[counts], factors, dictionary, random_seed=SEED)
    basis = model.projection.u[:, :factors]

    def project(documents: Sequence[Document]) -> Doubles:
        weighted = [weighting[dictionary.doc2bow(document)] for document in documents]
        return unit_rows(corpus2csc(weighted, len(dictionary), num_docs=len(documents)).T @ basis)

    return project


def paragraph_vector_space(corpus: Sequence[Document], dimensions: int) -> Space:
    """Holds the documents of the corpus only: inferring a new vector would differ from run to run."""
    rows = {document: row for row, document in enumerate(corpus)}
    tagged = [TaggedDocument(document, [row]) for document, row in rows.items()]
    # One worker, or the order of updates would vary. No downsampling: a class's vocabulary is too small.
    model = Doc2Vec(
        tagged, dm=0, vector_size=dimensions, min_count=1, sample=0, epochs=DBOW_EPOCHS, workers=1, seed=SEED
    )
    table = unit_rows(np.vstack([model.dv.vectors, np.zeros(dimensions)]))
    return lambda documents: table[[rows.get(document, -1) for document in documents]]
