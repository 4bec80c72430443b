"""Reads answers against one question's points."""

import math
from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats
from scoring.credit import REFUTED, VERBATIM, CreditEstimate, estimate_credit, model_answer_sway
from scoring.flagging import flags_for
from scoring.flags import Flag
from scoring.judges.alignment import Alignment, Wording, align
from scoring.judges.features import PointFeatures, measure_points
from scoring.judges.reversal import is_negated, swaps_roles
from scoring.judges.word_order import order_matters
from scoring.models.encoder import Embedded
from scoring.models.loaded import LoadedModels
from scoring.reading import SPELLING_SIZE, TRAITS, VECTOR_SIZE, Reading, packed
from scoring.records import Point, Question
from scoring.text.languages import language_of
from scoring.text.words import Text
from scoring.weights import Weights

# About 8,000 words. Anything longer is flagged, so that a person reads the rest.
LONGEST_ANSWER = 50_000
FILLER = " \t\r\n.…-–—_?"
JUMBLED = 0.5


class AnswerReader:
    def __init__(self, question: Question, models: LoadedModels) -> None:
        self._question = question
        self._models = models
        self._language = language_of(question.language)
        self._prompt = self._embed(question.prompt)
        asked = self._prompt.text.stems
        earning = [text for point in question.points if point.weight >= 0 for text in point.wordings]
        right = asked.union(*(self._embed(text).text.stems for text in earning))
        self._wordings = [
            self._prepare(point.wordings, right if point.weight < 0 else asked, len(question.points) > 1)
            for point in question.points
        ]
        self._model_answers = self._prepare(
            [t for t in question.references if t not in earning], asked, False
        )
        written = [
            self._prompt,
            *(w.embedded for each in (*self._wordings, self._model_answers) for w in each),
        ]
        self._known = Text(tuple(word for embedded in written for word in embedded.text.words))

    def align(self, text: str) -> list[Alignment | None]:
        """Each point's best wording, aligned. None where the answer or the point has no words."""
        answer = self._embed(text)
        return [self._best(wordings, answer) for wordings in self._wordings]

    def read(self, text: str, weights: Weights) -> Reading:
        alignments = self.align(text)
        best = [alignment for alignment in alignments if alignment]
        # A dash or a row of dots is a blank too, unless punctuation is what was asked for.
        if not best or not (text.strip(FILLER) or any(each.word_recall for each in best)):
            count = len(alignments)
            return Reading(
                (0.0,) * count, ((),) * count, (Flag.BLANK.value,), (0.0,) * TRAITS, bytes(VECTOR_SIZE)
            )
        answer = best[0].answer
        whole = self._best(self._model_answers, answer)
        sway = model_answer_sway(whole, self._models, weights)
        points = self._question.points
        estimates = [
            self._estimate(point, measured, sway, weights)
            for point, measured in zip(points, measure_points(points, alignments), strict=True)
        ]
        flags = {*flags_for(answer.text, best, self._known, self._language), *self._flags_from(estimates)}
        credits = [estimate.credit for estimate in estimates]
        if whole and whole.is_verbatim:
            credits, flags = [VERBATIM * (point.weight >= 0) for point in points], set()
        elif Flag.COPIED_QUESTION in flags:
            credits = [min(credit, REFUTED) for credit in credits]
        if whole and not whole.is_verbatim and (is_negated(whole) or swaps_roles(whole)):
            flags.add(Flag.REVERSED)
        if len(text) > LONGEST_ANSWER:
            flags.add(Flag.TOO_LONG)
        return Reading(
            credits=tuple(round(credit, 3) for credit in credits),
            evidence=tuple(alignment.evidence() if alignment else () for alignment in alignments),
            flags=tuple(flag.value for flag in Flag if flag in flags),
            traits=self._traits(answer, estimates),
            vector=packed(answer.meaning) + packed(_spelling_vector(answer.text)),
        )

    def _embed(self, text: str) -> Embedded:
        return self._models.embed(text[:LONGEST_ANSWER], self._language)

    def _prepare(self, texts: Sequence[str], given: frozenset[str], is_one_of_several: bool) -> list[Wording]:
        return [
            Wording(each, self._prompt, given, is_one_of_several)
            for each in map(self._embed, texts)
            if each.text.words
        ]

    def _best(self, wordings: list[Wording], answer: Embedded) -> Alignment | None:
        if not answer.text.words:
            return None
        alignments = (align(wording, answer, self._models.is_word) for wording in wordings)
        return max(alignments, key=lambda alignment: (alignment.is_verbatim, alignment.recall), default=None)

    def _estimate(
        self, point: Point, measured: PointFeatures | None, sway: float, weights: Weights
    ) -> CreditEstimate:
        if measured is None:
            return CreditEstimate(0, 0, False, {})
        estimate = estimate_credit(point, measured, sway, self._models, weights)
        if order_matters(measured.alignment, self._model_answers, self._models.is_word):
            return estimate
        return estimate._replace(jumble=0)

    def _flags_from(self, estimates: list[CreditEstimate]) -> set[Flag]:
        earned = sum(estimate.credit for estimate in estimates)
        flags = set()
        if sum(estimate.jumble * estimate.credit for estimate in estimates) > JUMBLED * earned:
            flags.add(Flag.KEYWORD_LIST)
        if any(estimate.lost_to_reversal for estimate in estimates):
            flags.add(Flag.REVERSED)
        return flags

    def _traits(self, answer: Embedded, estimates: list[CreditEstimate]) -> tuple[float, ...]:
        """Each is about zero for a middling answer, and seldom beyond one either way."""
        shares = [max(float(point.weight), 0) for point in self._question.points]

        def mean(name: str) -> float:
            values = (estimate.features.get(name, 0) for estimate in estimates)
            return sum(share * value for share, value in zip(shares, values, strict=True)) / sum(shares)

        traits = (
            4 * (mean("recall") - 0.55),
            4 * (mean("precision") - 0.55),
            4 * (mean("cosine") - 0.55),
            4 * (mean("question_cosine") - 0.45),
            2 * (mean("entailment") - 0.25),
            2 * (mean("contradiction") - 0.25),
            math.log(min(len(answer.text.content), 200) / 8),
        )
        return tuple(round(trait, 2) for trait in traits)


def _spelling_vector(text: Text) -> Floats:
    """Which runs of three letters the content words hold, hashed into a short vector."""
    letters = f" {' '.join(word.text for word in text.content)} ".encode(errors="replace")
    codes = np.frombuffer(letters, dtype=np.uint8).astype(np.uint64)
    runs = np.unique(codes[:-2] << np.uint64(16) | codes[1:-1] << np.uint64(8) | codes[2:])
    hashed = (runs * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)).astype(np.int64)
    return np.bincount((hashed >> 1) % SPELLING_SIZE, 2 * (hashed & 1) - 1, SPELLING_SIZE).astype(np.float32)
