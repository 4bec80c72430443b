"""Vecalign-asym: each word of a point takes its best cosine among the answer's words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.encoder import Encoder, unit
from scoring.neural.graph import Floats
from scoring.text.spelling import mend
from scoring.text.words import Text, Word

# Repeating the question shows little.
GIVEN_WORD_WEIGHT = 0.25
# The least that a word scores against itself, however different the two sentences.
SAME_WORD = 0.8
# A match this good is shown as evidence.
CLEAR_MATCH = 0.55
# The entailment model reads this many words of a long answer for each point.
PASSAGE_WORDS = 40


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


def embed(text: Text, encoder: Encoder) -> Embedded:
    """The encoder reads content words only: that is about half the work, and grammar is read elsewhere."""
    words = [word.text for word in text.content]
    encoded = encoder.encode(" ".join(words))
    ends = list(accumulate(len(word) + 1 for word in words))
    owners = np.searchsorted(ends, encoded.offsets[:, 1] - 1, side="right")
    membership = (owners == np.arange(len(words))[:, None]).astype(np.float32)
    # The encoder gives telling words longer vectors, which makes a rarity weight that needs no corpus.
    pieces = np.maximum(membership.sum(axis=1), 1)
    vectors = membership @ encoded.vectors
    rarity = np.sqrt((vectors * vectors).sum(axis=1)) / pieces + 1e-3
    return Embedded(text, unit(vectors), rarity, encoded.sentence)


@dataclass(frozen=True)
class Wording:
    """One way of making a point, in the light of its question."""

    embedded: Embedded
    prompt: Embedded

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return self.embedded.text.content

    @cached_property
    def is_new(self) -> NDArray[np.bool_]:
        return np.array([word.stem not in self.prompt.text.stems for word in self.words])

    @cached_property
    def weights(self) -> Floats:
        weights = self.embedded.rarity * np.where(self.is_new, 1, GIVEN_WORD_WEIGHT)
        return np.asarray(weights / weights.sum(), dtype=np.float32)

    @cached_property
    def spellings(self) -> list[str]:
        return sorted({word.text for word in self.words})

    @cached_property
    def stem_of(self) -> dict[str, str]:
        return {word.text: word.stem for word in self.words}


@dataclass(frozen=True)
class Alignment:
    wording: Wording
    answer: Embedded
    similarity: Floats
    """A row for each of the wording's content words, a column for each of the answer's."""
    same: NDArray[np.bool_]
    """Where those two are the same word or quantity."""
    mended: dict[str, str]

    @cached_property
    def best(self) -> Floats:
        best: Floats = self.similarity.max(axis=1)
        return best

    @cached_property
    def recall(self) -> float:
        """Vecalign-asym's score."""
        return float(self.best @ self.wording.weights)

    @cached_property
    def by_sentence(self) -> Floats:
        """Each word's best match within each of the answer's sentences."""
        numbers = np.array([word.sentence for word in self.answer.text.content])
        known = [sentence[0].sentence for sentence in self.answer.text.sentences]
        best = np.zeros((len(known), len(self.best)), dtype=np.float32)
        np.maximum.at(best, np.searchsorted(known, numbers), self.similarity.T)
        return best

    @cached_property
    def passage(self) -> list[Word]:
        """The sentences that bear most on the point, in their own order. A short answer is taken whole."""
        text = self.answer.text
        room = max(PASSAGE_WORDS, min(2 * len(self.wording.embedded.text.words), 3 * PASSAGE_WORDS))
        if len(text.words) <= room:
            return list(text.words)
        chosen: list[int] = []
        covered = np.zeros_like(self.best)
        while True:
            gains = np.maximum(self.by_sentence - covered, 0) @ self.wording.weights
            index = int(gains.argmax())
            room -= len(text.sentences[index])
            if chosen and (room < 0 or gains[index] < 0.02):
                return [word for index in sorted(chosen) for word in text.sentences[index]]
            chosen.append(index)
            covered = np.maximum(covered, self.by_sentence[index])

    @cached_property
    def in_passage(self) -> NDArray[np.bool_]:
        numbers = {word.sentence for word in self.passage}
        inside = np.array([word.sentence in numbers for word in self.answer.text.content])
        return inside if inside.any() else ~inside

    @cached_property
    def partners(self) -> NDArray[np.intp]:
        """For each of the wording's words, the answer's word that matches it, from the passage if it can."""
        partners: NDArray[np.intp] = (self.similarity + 0.15 * self.in_passage).argmax(axis=1)
        return partners

    def evidence(self) -> tuple[tuple[int, int], ...]:
        """Where the matching words are. Neighbours join up across the glue between them."""
        words = self.answer.text.content
        places = sorted({int(place) for place in self.partners[self.best >= CLEAR_MATCH]})
        spans = [(words[place].start, words[place].end) for place in places[:1]]
        for before, place in pairwise(places):
            joins = place == before + 1 and words[place].sentence == words[before].sentence
            spans.append((spans.pop()[0] if joins else words[place].start, words[place].end))
        return tuple(spans)


def align(wording: Wording, answer: Embedded, is_word: Callable[[str], bool]) -> Alignment:
    similarity = wording.embedded.vectors @ answer.vectors.T
    words = answer.text.content
    strangers = {word.text for word in words if word.stem not in wording.prompt.text.stems}
    mended = mend(strangers, wording.spellings, is_word)
    places = answer.places
    if mended:
        places = {stem: list(found) for stem, found in places.items()}
        for place, word in enumerate(words):
            if word.text in mended:
                places.setdefault(wording.stem_of[mended[word.text]], []).append(place)
    same = np.zeros(similarity.shape, dtype=np.bool_)
    for row, wanted in enumerate(wording.words):
        if wanted.quantity is None:
            for place in places.get(wanted.stem, ()):
                same[row, place] = True
            continue
        for place, word in enumerate(words):
            if word.quantity is not None:
                same[row, place] = word.quantity.agrees_with(wanted.quantity)
                similarity[row, place] = same[row, place]
    return Alignment(wording, answer, np.maximum(similarity, same * np.float32(SAME_WORD)), same, mended)
