"""From readings and the teacher's marks to proposals. Loads no model."""

from collections.abc import Sequence
from decimal import Decimal

from scoring.marks import award
from scoring.reading import Reading
from scoring.records import Answer, PointResult, Question, Record, Result, Span


class Strictness(Record):
    marks: int = 0


def strictness_of(question: Question, answers: Sequence[Answer], readings: Sequence[Reading]) -> Strictness:
    return Strictness(marks=sum(answer.mark is not None for answer in answers))


def propose(
    question: Question,
    answers: Sequence[Answer],
    readings: Sequence[Reading],
    others: Sequence[Strictness] = (),
) -> list[Result]:
    known = {answer.text: answer.mark for answer in answers if answer.mark is not None}
    results = []
    for answer, reading in zip(answers, readings, strict=True):
        awards = award(
            question, reading.credits, known.get(answer.text) if answer.mark is None else answer.mark
        )
        points = tuple(
            PointResult(
                text=point.text,
                weight=point.weight,
                awarded=awarded,
                credit=credit,
                evidence=tuple(Span(start=a, end=b, text=answer.text[a:b]) for a, b in spans),
            )
            for point, awarded, credit, spans in zip(
                question.points, awards, reading.credits, reading.evidence, strict=True
            )
        )
        sure = min(max(credit, 1 - credit) for credit in reading.credits)
        mark = sum(awards, Decimal(0))
        results.append(
            Result(
                id=answer.id,
                question=question.id,
                score=float(mark),
                proposed=mark,
                confidence=sure,
                flags=reading.flags,
                priority=1 - sure,
                points=points,
            )
        )
    return results
