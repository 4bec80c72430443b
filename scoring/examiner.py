"""Reads answers against one question's points."""

import math
from typing import NamedTuple

from scoring.alignment import Alignment, Embedded, Wording, align
from scoring.checks import flags_for
from scoring.conflicts import conflicts, is_negated, swaps_roles
from scoring.features import alignment_features, order_features, spelling_vector, verdict_features
from scoring.flags import Flag
from scoring.parts import as_a_misconception, part_features, rivals_of
from scoring.reading import FINGERPRINT_SIZE, TRAITS, Reading, packed
from scoring.records import Point, Question
from scoring.text.languages import language_of
from scoring.text.words import Text
from scoring.toolkit import Toolkit
from scoring.weights import Weights, chance

# About 8,000 words. Anything longer is flagged, so that a person reads the rest.
LONGEST_ANSWER = 50_000
FILLER = " \t\r\n.…-–—_?"
VERBATIM = 0.995
# The most that a point earns against hard evidence.
CONFLICTED = 0.15
# Past this, real answers of the fit sets earned about that much, however well they aligned.
SURE_CONTRADICTION = 0.98
# With less of the point's wording, the model often takes a different phrase for an opposite one.
SAME_SUBJECT = 0.3
# Entailment is most of the work, and seldom rescues a point that aligns this badly.
HOPELESS = 0.12
# How far likeness to a model answer sways the points of a scheme.
MODEL_ANSWER_SWAY = 0.3
# Alignment keeps a say of its own, as it travels better between subjects than the entailment model.
ALIGNMENT_SAY = 0.25
JUMBLED = 0.5
# Fewer words than this have no order to speak of.
SHORTEST_JUMBLE = 4
MISSPELT = 0.25


class Finding(NamedTuple):
    """What was found for one point."""

    credit: float
    jumble: float
    conflicted: bool
    features: dict[str, float]


class Examiner:
    def __init__(self, question: Question, toolkit: Toolkit) -> None:
        self._question = question
        self._toolkit = toolkit
        self._language = language_of(question.language)
        self._prompt = self._embed(question.prompt)
        asked = self._prompt.text.stems
        earning = [text for point in question.points if point.weight >= 0 for text in _texts(point)]
        right = asked.union(*(self._embed(text).text.stems for text in earning))
        self._wordings = [
            self._prepare(_texts(point), right if point.weight < 0 else asked, len(question.points) > 1)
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
                (0.0,) * count, ((),) * count, (Flag.BLANK.value,), (0.0,) * TRAITS, bytes(FINGERPRINT_SIZE)
            )
        answer = best[0].answer
        whole = self._best(self._model_answers, answer)
        sway = self._sway(whole, weights)
        pairs = list(zip(alignments, self._question.points, strict=True))
        scheme = [(alignment, point) for alignment, point in pairs if alignment]
        findings = [
            self._find(alignment, point, rivals_of(alignment, point, scheme), sway, weights)
            if alignment
            else Finding(0, 0, False, {})
            for alignment, point in pairs
        ]
        flags = {*flags_for(answer.text, best, self._known, self._language), *self._doubts(findings)}
        credits = [finding.credit for finding in findings]
        if whole and whole.is_verbatim:
            credits, flags = [VERBATIM * (point.weight >= 0) for point in self._question.points], set()
        elif Flag.COPIED_QUESTION in flags:
            credits = [min(credit, CONFLICTED) for credit in credits]
        if whole and not whole.is_verbatim and (is_negated(whole) or swaps_roles(whole)):
            flags.add(Flag.REVERSED)
        if len(text) > LONGEST_ANSWER:
            flags.add(Flag.TOO_LONG)
        return Reading(
            credits=tuple(round(credit, 3) for credit in credits),
            evidence=tuple(alignment.evidence() if alignment else () for alignment in alignments),
            flags=tuple(flag.value for flag in Flag if flag in flags),
            traits=self._traits(answer, findings),
            fingerprint=packed(answer.meaning) + packed(spelling_vector(answer.text)),
        )

    def _embed(self, text: str) -> Embedded:
        return self._toolkit.embed(text[:LONGEST_ANSWER], self._language)

    def _prepare(self, texts: list[str], given: frozenset[str], is_part: bool) -> list[Wording]:
        return [
            Wording(each, self._prompt, given, is_part) for each in map(self._embed, texts) if each.text.words
        ]

    def _best(self, wordings: list[Wording], answer: Embedded) -> Alignment | None:
        if not answer.text.words:
            return None
        alignments = (align(wording, answer, self._toolkit.is_word) for wording in wordings)
        return max(alignments, key=lambda alignment: (alignment.is_verbatim, alignment.recall), default=None)

    def _sway(self, whole: Alignment | None, weights: Weights) -> float:
        judges = weights.english if self._toolkit.entailment else weights.multilingual
        return MODEL_ANSWER_SWAY * judges.credit.odds(alignment_features(whole)) if whole else 0

    def _find(
        self, alignment: Alignment, point: Point, rivals: list[Alignment], sway: float, weights: Weights
    ) -> Finding:
        features = alignment_features(alignment)
        if alignment.is_verbatim:
            return Finding(VERBATIM, 0, False, features | {"entailment": 1})
        features |= part_features(alignment, rivals)
        order = order_features(alignment)
        judges = weights.english if self._toolkit.entailment else weights.multilingual
        odds, jumble = (judges.part if rivals else judges.credit).odds(features), judges.jumble.odds(order)
        if chance(odds) > HOPELESS and (verdict := self._toolkit.verdict(alignment)):
            features |= verdict_features(alignment, verdict)
            judges = weights.english_entailment
            closer = judges.part.odds(features) if rivals else judges.credit.odds(features, verdict.meaning)
            odds = ALIGNMENT_SAY * odds + (1 - ALIGNMENT_SAY) * closer
            jumble = judges.jumble.odds(order, verdict.grammar)
        odds = as_a_misconception(odds, alignment, features) if point.weight < 0 else odds + sway
        credit = min(chance(odds), 0.98)
        conflicted = conflicts(alignment)
        contradicted = features.get("contradiction", 0) > SURE_CONTRADICTION
        refuted = conflicted or (contradicted and alignment.word_recall > SAME_SUBJECT)
        return Finding(
            credit=min(credit, CONFLICTED) if refuted else credit,
            jumble=chance(jumble) if self._order_matters(alignment) else 0,
            conflicted=conflicted and credit > 0.5 and point.weight > 0,
            features=features,
        )

    def _order_matters(self, alignment: Alignment) -> bool:
        """Not where the teacher wrote a list too, nor where poor spelling is what reads oddly."""
        words = alignment.passage
        misspelt = sum(word.text.isalpha() and not self._toolkit.is_word(word.text) for word in words)
        if misspelt > MISSPELT * len(words) and not all(word.is_content for word in words):
            return False
        if alignment.wording.is_sentence:
            return len(words) >= SHORTEST_JUMBLE
        return len(words) >= 2 * SHORTEST_JUMBLE and any(each.is_sentence for each in self._model_answers)

    def _doubts(self, findings: list[Finding]) -> set[Flag]:
        earned = sum(finding.credit for finding in findings)
        flags = set()
        if sum(finding.jumble * finding.credit for finding in findings) > JUMBLED * earned:
            flags.add(Flag.KEYWORD_LIST)
        if any(finding.conflicted for finding in findings):
            flags.add(Flag.REVERSED)
        return flags

    def _traits(self, answer: Embedded, findings: list[Finding]) -> tuple[float, ...]:
        """Each is about zero for a middling answer, and seldom beyond one either way."""
        shares = [max(float(point.weight), 0) for point in self._question.points]

        def mean(name: str) -> float:
            values = (finding.features.get(name, 0) for finding in findings)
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


def _texts(point: Point) -> list[str]:
    return [point.text, *point.alternatives]
