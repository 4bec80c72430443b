"""Comparing texts as single vectors in a trained space, whole or paragraph by paragraph."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from scoring.published.comparison import Comparison, cosines_between
from scoring.published.options import Options, UnusableInputError
from scoring.published.spaces import Document, Space, lsa_space, paragraph_vector_space
from scoring.published.tokens import paragraphs, stems


@dataclass(frozen=True)
class TextSpace:
    space: Space
    documents_of: Callable[[str], list[Document]]


def train(method: str, texts: Iterable[str], language: str, options: Options) -> TextSpace:
    """LSA learns from the course material where there is any, and otherwise from `texts`."""

    @cache
    def documents_of(text: str) -> list[Document]:
        parts = paragraphs(text) if options.by_paragraph else [text]
        return [document for part in parts if (document := stems(part, language))] or [()]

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
