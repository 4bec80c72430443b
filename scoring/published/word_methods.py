"""The four methods that work on word vectors (Adams, Roy and Krishnapuram 2016, section 3.2).

As in the paper, closed-class words and words that have no vector are dropped.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from gensim.models import KeyedVectors

from scoring.published.comparison import Comparison, Floats, unit_rows
from scoring.published.tokens import WORDS, open_class_word, open_class_words
from scoring.records import Span

# Every word aligns with something. Weaker pairs count towards the score but are not shown as evidence.
EVIDENCE_COSINE = 0.5


class WordBatch:
    """Answers as one run of known words, so that a reference meets them all in one matrix product."""

    def __init__(self, vectors: KeyedVectors, texts: Sequence[str], language: str) -> None:
        self._vectors = vectors
        self._language = language
        self._count = len(texts)
        rows: dict[str, int] = {}

        @cache
        def row_of(token: str) -> int | None:
            word = open_class_word(token, language)
            return rows.setdefault(word, len(rows)) if word and word in vectors else None

        self._places = [
            (number, start, end, token, row)
            for number, text in enumerate(texts)
            for start, end in WORDS.span_tokenize(text)
            if (row := row_of(token := text[start:end])) is not None
        ]
        self._vocabulary = list(rows)
        self._table = self._look_up(self._vocabulary)
        self._units = unit_rows(self._table)
        self._rows = np.array([place[4] for place in self._places], dtype=np.intp)
        owners = np.array([place[0] for place in self._places], dtype=np.intp)
        self._worded, self._starts, self._lengths = np.unique(owners, return_index=True, return_counts=True)
        self._spans: dict[int, Span] = {}

    def vecalign_asym(self, reference: str) -> Comparison | None:
        """The mean, over the reference's words, of each one's best cosine in the answer (equation 1)."""
        return self._align(reference, symmetric=False)

    def vecalign(self, reference: str) -> Comparison | None:
        """The mean of Vecalign-asym in both directions."""
        return self._align(reference, symmetric=True)

    def vector_sum(self, reference: str) -> Comparison | None:
        """The cosine between the sums of the two texts' word vectors."""

        def cosines(words: list[str]) -> Floats:
            sums = np.add.reduceat(self._table[self._rows], self._starts)
            return unit_rows(sums) @ unit_rows(self._look_up(words).sum(axis=0))

        return self._without_evidence(reference, cosines)

    def wmd(self, reference: str) -> Comparison | None:
        """Word mover's distance d between unit vectors, as the similarity 1 / (1 + d)."""

        def similarities(words: list[str]) -> Floats:
            answers = (
                [self._vocabulary[row] for row in rows] for rows in np.split(self._rows, self._starts[1:])
            )
            return 1 / (1 + np.array([self._vectors.wmdistance(words, answer) for answer in answers]))

        return self._without_evidence(reference, similarities)

    def _align(self, reference: str, symmetric: bool) -> Comparison | None:
        if not (words := self._known_words(reference)):
            return None
        cosines = (unit_rows(self._look_up(words)) @ self._units.T)[:, self._rows]
        best = np.maximum.reduceat(cosines, self._starts, axis=1)
        similarities = best.mean(axis=0)
        if symmetric:
            backwards = np.add.reduceat(cosines.max(axis=0), self._starts) / self._lengths
            similarities = (similarities + backwards) / 2
        needed = np.repeat(np.maximum(best, EVIDENCE_COSINE), self._lengths, axis=1)
        return Comparison(self._for_all(similarities), self._evidence((cosines >= needed).any(axis=0)))

    def _evidence(self, aligned: Floats) -> list[tuple[Span, ...]]:
        evidence: list[list[Span]] = [[] for _ in range(self._count)]
        for index in np.flatnonzero(aligned).tolist():
            number, start, end, token, _ = self._places[index]
            if index not in self._spans:
                self._spans[index] = Span(start=start, end=end, text=token)
            evidence[number].append(self._spans[index])
        return [tuple(spans) for spans in evidence]

    def _without_evidence(self, reference: str, measure: Callable[[list[str]], Floats]) -> Comparison | None:
        if not (words := self._known_words(reference)):
            return None
        return Comparison(self._for_all(measure(words) if self._places else np.zeros(0)))

    def _for_all(self, similarities: Floats) -> Floats:
        """Answers without a known word are like nothing."""
        padded = np.zeros(self._count)
        padded[self._worded] = similarities
        return padded

    def _known_words(self, text: str) -> list[str]:
        return [word for word in open_class_words(text, self._language) if word in self._vectors]

    def _look_up(self, words: list[str]) -> Floats:
        table = [self._vectors.get_vector(word) for word in words]
        return np.array(table, dtype=np.float64).reshape(len(words), self._vectors.vector_size)
