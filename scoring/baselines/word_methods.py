"""The four methods that work on word vectors (Adams, Roy and Krishnapuram 2016, section 3.2).

As in the paper, closed-class words and words that have no vector are dropped.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain

import numpy as np
from gensim.models import KeyedVectors

from scoring.arrays import Doubles
from scoring.baselines.comparison import Comparison, cosines_between, unit_rows
from scoring.baselines.tokens import WORDS, open_class_word, open_class_words
from scoring.records import Question, Span

# Every word aligns with something. Weaker pairs count towards the score but are not shown as evidence.
EVIDENCE_COSINE = 0.5


class WordBatch:
    """Answers as one run of known words, so that a reference meets them all in one matrix product."""

    def __init__(self, vectors: KeyedVectors, texts: Sequence[str], question: Question) -> None:
        self._vectors = vectors
        self._question = question
        self._texts = texts
        tokens = [WORDS.tokenize(text) for text in texts]
        run = list(chain.from_iterable(tokens))
        words = {token: open_class_word(token, question.language) for token in dict.fromkeys(run)}
        known = {token: word for token, word in words.items() if word and word in vectors.key_to_index}
        self._vocabulary = list(known.values())
        self._table = self._look_up(self._vocabulary)
        self._units = unit_rows(self._table)
        row_of = dict.fromkeys(words, -1) | {token: row for row, token in enumerate(known)}
        rows = np.fromiter(map(row_of.__getitem__, run), dtype=np.intp, count=len(run))
        self._kept = np.flatnonzero(rows >= 0)
        self._rows = rows[self._kept]
        self._owners = np.repeat(np.arange(len(texts)), list(map(len, tokens)))[self._kept]
        lengths = np.bincount(self._owners)
        self._worded = np.flatnonzero(lengths)
        self._lengths = lengths[self._worded]
        self._starts = self._lengths.cumsum() - self._lengths
        self._spans: dict[int, Span] = {}

    def vecalign_asym(self, reference: str) -> Comparison | None:
        """The mean, over the reference's words, of each one's best cosine in the answer (equation 1)."""
        return self._align(reference, symmetric=False)

    def vecalign(self, reference: str) -> Comparison | None:
        """The mean of Vecalign-asym in both directions."""
        return self._align(reference, symmetric=True)

    def vector_sum(self, reference: str) -> Comparison | None:
        """The cosine between the sums of the two texts' word vectors."""
        if not (words := self._known_words(reference)):
            return None
        sums = np.add.reduceat(self._table[self._rows], self._starts)
        cosines = cosines_between(unit_rows(sums), unit_rows(self._look_up(words).sum(axis=0)))
        return Comparison(self._for_all(cosines))

    def wmd(self, reference: str) -> Comparison | None:
        """Word mover's distance d between unit vectors, as the similarity 1 / (1 + d)."""
        if not (words := self._known_words(reference)):
            return None
        runs = (self._rows[start : start + n] for start, n in zip(self._starts, self._lengths, strict=True))
        distances = [self._vectors.wmdistance(words, [self._vocabulary[row] for row in run]) for run in runs]
        return Comparison(self._for_all(1 / (1 + np.array(distances))))

    def _align(self, reference: str, symmetric: bool) -> Comparison | None:
        if not (words := self._known_words(reference)):
            return None
        cosines = cosines_between(unit_rows(self._look_up(words)), self._units)[:, self._rows]
        best = np.maximum.reduceat(cosines, self._starts, axis=1)
        similarities = best.mean(axis=0)
        if symmetric:
            backwards = np.add.reduceat(cosines.max(axis=0), self._starts) / self._lengths
            similarities = (similarities + backwards) / 2
        return Comparison(self._for_all(similarities), partial(self._evidence, cosines, best))

    def _evidence(self, cosines: Doubles, best: Doubles) -> list[tuple[Span, ...]]:
        needed = np.repeat(np.maximum(best, EVIDENCE_COSINE), self._lengths, axis=1)
        aligned = (cosines >= needed).any(axis=0)
        evidence: list[list[Span]] = [[] for _ in self._texts]
        for number, index in zip(self._owners[aligned].tolist(), self._kept[aligned].tolist(), strict=True):
            if index not in self._spans:
                start, end = self._places[index]
                self._spans[index] = Span(start=start, end=end, text=self._texts[number][start:end])
            evidence[number].append(self._spans[index])
        return [tuple(spans) for spans in evidence]

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return [place for text in self._texts for place in WORDS.span_tokenize(text)]

    def _for_all(self, similarities: Doubles) -> Doubles:
        """Answers without a known word are like nothing."""
        padded = np.zeros(len(self._texts))
        padded[self._worded] = similarities
        return padded

    def _known_words(self, text: str) -> list[str]:
        words = open_class_words(text, self._question.wording_language(text))
        return [word for word in words if word in self._vectors]

    def _look_up(self, words: list[str]) -> Doubles:
        rows = [self._vectors.key_to_index[word] for word in words]
        return np.asarray(self._vectors.vectors[rows], dtype=np.float64)
