"""From readings and the teacher's marks to proposals. Loads no model."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import repeat
from typing import NamedTuple

import numpy as np

from scoring.flags import Flag
from scoring.learning import SUREST, Lesson, Sheet, Strictness, point_credits
from scoring.likely_marks import likely_credits, shifted
from scoring.marks import ZERO, Awarder, awarder
from scoring.neural.arrays import Doubles
from scoring.reading import Reading
from scoring.records import Answer, Question, Result, Span
from scoring.twins import Decision, Twins, gather
from scoring.weights import shipped

__all__ = ["Strictness", "propose", "strictness_of"]

# Learning costs the cube of the marks, and gains next to nothing past this many different answers.
MOST_LESSONS = 300
# What a mark would teach is judged on this many of the commonest answers.
SAMPLE = 100
ANSWERS_AT_ONCE = 2_000
SAME_WORDS_CONFIDENCE = 0.99
FLAGGED_CONFIDENCE = 0.5


class Outlook(NamedTuple):
    awards: tuple[Decimal, ...]
    score: float
    confidence: float
    priority: float
    credits: list[float]


def strictness_of(question: Question, answers: Sequence[Answer], readings: Sequence[Reading]) -> Strictness:
    """What these marks say of their teacher, to pass to `propose` for that teacher's other questions."""
    marked = [(a, r) for a, r in zip(answers, readings, strict=True) if a.mark is not None or a.credits]
    return _lesson(question, _teaching(gather(question, marked)), ()).strictness()


def propose(
    question: Question,
    answers: Sequence[Answer],
    readings: Sequence[Reading],
    others: Sequence[Strictness] = (),
) -> list[Result]:
    """A result for each answer, in order, learning from those that carry a `mark` or `credits`."""
    groups = gather(question, zip(answers, readings, strict=True))
    teaching = _teaching(groups)
    lesson = _lesson(question, teaching, others)
    undecided = [twins for twins in groups if not twins.decisions]
    undecided.sort(key=lambda twins: -len(twins.members))
    outlooks: dict[str, Outlook] = {}
    for start in range(0, len(undecided), ANSWERS_AT_ONCE):
        batch = undecided[start : start + ANSWERS_AT_ONCE]
        found = _outlooks(question, batch, teaching, lesson, others)
        outlooks.update(zip((twins.key for twins in batch), found, strict=True))
    results: dict[int, Result] = {}
    award = awarder(question)
    for twins in groups:
        shared = outlooks.get(twins.key)
        for place, answer, reading in twins.members:
            outlook = shared or _following(award, twins, place, answer, reading)
            results[place] = _result(question, answer, reading, outlook)
    return [results[place] for place in range(len(answers))]


def _teaching(groups: list[Twins]) -> list[Twins]:
    """A blank's zero says nothing about the teacher."""
    return [twins for twins in groups if twins.decisions and Flag.BLANK not in twins.reading.flags][
        :MOST_LESSONS
    ]


def _lesson(question: Question, teaching: list[Twins], others: Sequence[Strictness]) -> Lesson:
    shares = np.array([twins.mean_mark for twins in teaching]) / float(question.max_score)
    return Lesson(
        Sheet.of(question, [twins.reading for twins in teaching]), shares, others, shipped().learning
    )


def _outlooks(
    question: Question,
    batch: list[Twins],
    teaching: list[Twins],
    lesson: Lesson,
    others: Sequence[Strictness],
) -> list[Outlook]:
    sheet = Sheet.of(question, [twins.reading for twins in batch])
    blank = np.array([Flag.BLANK in twins.reading.flags for twins in batch])
    flagged = np.array([bool(twins.reading.flags) for twins in batch]) & ~blank
    copies = np.array([len(twins.members) for twins in batch], dtype=np.float64)
    expected, teaches = lesson.forecast(sheet, slice(SAMPLE), copies[:SAMPLE])
    # However strict the teacher, their own wording earns full marks.
    expected = np.where(sheet.prior >= SUREST, np.maximum(expected, SUREST), expected) * ~blank
    credits = shifted(question, _credits(question, sheet, teaching), expected) * ~blank[:, None]
    likely = likely_credits(question, credits, lesson.dispersion(question, others))
    confidence = np.minimum(likely.chances.prod(axis=1), np.where(flagged, FLAGGED_CONFIDENCE, 1))
    priority = teaches + copies * expected * (1 - expected) * (1 + flagged)
    columns = (expected * float(question.max_score), confidence, priority, credits)
    awards = map(awarder(question), map(tuple, likely.credits.tolist()), repeat(None))
    return list(map(Outlook, awards, *(column.round(4).tolist() for column in columns)))


def _credits(question: Question, sheet: Sheet, teaching: list[Twins]) -> Doubles:
    decided = [twins for twins in teaching if twins.usual.credits]
    if not decided:
        return sheet.credits
    decisions = np.array([twins.usual.credits for twins in decided], dtype=np.float64)
    return point_credits(
        sheet, Sheet.of(question, [twins.reading for twins in decided]), decisions, shipped().learning
    )


def _following(award: Awarder, twins: Twins, place: int, answer: Answer, reading: Reading) -> Outlook:
    """The teacher's own decision, or the one that they made on the same words."""
    decision: Decision | None = twins.decisions.get(place)
    confidence = 1.0
    if decision is None:
        decision, agreement = twins.precedent(answer.text)
        confidence = round(SAME_WORDS_CONFIDENCE * agreement, 4)
    credits = decision.filled(reading)
    return Outlook(award(tuple(credits), decision.mark), float(decision.mark), confidence, 0, credits)


def _result(question: Question, answer: Answer, reading: Reading, outlook: Outlook) -> Result:
    text = answer.text
    points = [
        {
            "text": point.text,
            "weight": point.weight,
            "awarded": awarded,
            "credit": credit,
            "evidence": [Span(start, end, text[start:end]) for start, end in spans],
        }
        for point, awarded, credit, spans in zip(
            question.points, outlook.awards, outlook.credits, reading.evidence, strict=True
        )
    ]
    return Result(
        id=answer.id,
        question=question.id,
        score=outlook.score,
        proposed=sum(outlook.awards, ZERO),
        confidence=outlook.confidence,
        flags=reading.flags,
        priority=outlook.priority,
        points=points,
    )
