"""Texts or paragraphs as single vectors, in a space trained for the run: LSA, or paragraph vectors (DBOW)."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc
from gensim.models import Doc2Vec, LogEntropyModel, LsiModel
from gensim.models.doc2vec import TaggedDocument
from threadpoolctl import threadpool_limits

from scoring.arrays import Doubles
from scoring.baselines.comparison import Comparison, cosines_between, unit_rows
from scoring.baselines.options import Options, UnusableInputError
from scoring.baselines.tokens import paragraphs, stems

Document = tuple[str, ...]
# Gives each document a unit vector, or zeros where it knows none of the words.
Space = Callable[[Sequence[Document]], Doubles]

SEED = 1
DBOW_EPOCHS = 40


@dataclass(frozen=True)
class TextSpace:
    space: Space
    documents_of: Callable[[str], list[Document]]


def train(method: str, texts: Iterable[str], language: str, options: Options) -> TextSpace:
    """LSA learns from the course material where there is any, and otherwise from `texts`."""

    documents_of = _splitter(partial(stems, language=language), options)
    material = {stems(part, language) for text in options.material for part in paragraphs(text)} - {()}
    if options.material and len(material) < 2:
        raise UnusableInputError("the course material needs at least two different paragraphs to learn from")
    own = {document for text in texts for document in documents_of(text)} - {()}
    if not own:
        return TextSpace(lambda documents: np.zeros((len(documents), 1)), documents_of)
    # Sorted and without repeats, the corpus is the same whatever the order of the answers.
    if method == "paragraph-vectors":
        return TextSpace(paragraph_vector_space(sorted(material | own), options.dimensions), documents_of)
    return TextSpace(lsa_space(sorted(material or own), options.dimensions), documents_of)


def train_across(
    language: str, source_language: str, sources: Collection[str], options: Options
) -> TextSpace:
    """Cross-language LSI: each paragraph of the material and its translation are one document."""

    def source_stems(text: str) -> Document:
        # Apart from the answers' words that are spelt alike.
        return tuple(f"source:{stem}" for stem in stems(text, source_language))

    own, theirs = (list(map(paragraphs, texts)) for texts in (options.material, options.source_material))
    if list(map(len, own)) != list(map(len, theirs)):
        raise UnusableInputError(
            "each --material file needs a --source-material file with as many paragraphs"
        )
    pairs = zip(chain(*own), chain(*theirs), strict=True)
    corpus = {stems(one, language) + source_stems(other) for one, other in pairs} - {()}
    if len(corpus) < 2:
        raise UnusableInputError(
            "to score against a source text, LSA must learn from two or more paragraphs in both languages. "
            "Give --material and --source-material, or use --method quick"
        )
    documents_of = _splitter(lambda text: stems(text, language), options)
    source_documents_of = _splitter(source_stems, options)
    return TextSpace(
        lsa_space(sorted(corpus), options.dimensions),
        lambda text: source_documents_of(text) if text in sources else documents_of(text),
    )


def _splitter(stems_of: Callable[[str], Document], options: Options) -> Callable[[str], list[Document]]:
    @cache
    def documents_of(text: str) -> list[Document]:
        parts = paragraphs(text) if options.by_paragraph else [text]
        return [document for part in parts if (document := stems_of(part))] or [()]

    return documents_of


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


class DocumentBatch:
    def __init__(self, space: TextSpace, texts: Sequence[str]) -> None:
        self._space = space
        documents = [space.documents_of(text) for text in texts]
        self._vectors = space.space([document for parts in documents for document in parts])
        self._starts = np.cumsum([0, *map(len, documents)])[:-1]

    def cosine(self, reference: str) -> Comparison | None:
        """By paragraph: the mean, over the reference's paragraphs, of each one's best cosine."""
        vectors = self._space.space(self._space.documents_of(reference))
        vectors = vectors[vectors.any(axis=1)]
        if not len(vectors):
            return None
        cosines = cosines_between(vectors, self._vectors)
        return Comparison(np.maximum.reduceat(cosines, self._starts, axis=1).mean(axis=0))
