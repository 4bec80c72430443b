"""Plays a teacher who marks one answer to every question, looks at the new proposals, and goes on."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from scoring.by_question import Propose
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Answer, Result

Order = Literal["priority", "random"]


class Round(NamedTuple):
    answers: list[Answer]
    """With the marks given so far."""
    results: list[Result]


def play_teacher(
    propose: Propose, graded: Sequence[GradedAnswer], marks: int, order: Order, seed: int
) -> Iterator[Round]:
    """The proposals before any mark, then after each round, until `marks` rounds or no answer is left."""
    answers = [answer.ungraded() for answer in graded]
    # Shuffled, so that ties in priority do not follow the file, which may be sorted by mark.
    waiting = [
        index for index, answer in enumerate(graded) if answer.gold is not None and answer.mark is None
    ]
    random.Random(seed).shuffle(waiting)
    results = list(propose(answers))
    yield Round(answers, results)
    for _ in range(marks):
        if not waiting:
            return
        chosen = _one_to_each_question(waiting, results, order)
        answers = [
            answer.model_copy(update={"mark": graded[index].gold}) if index in chosen else answer
            for index, answer in enumerate(answers)
        ]
        waiting = [index for index in waiting if index not in chosen]
        results = list(propose(answers))
        yield Round(answers, results)


def _one_to_each_question(waiting: list[int], results: Sequence[Result], order: Order) -> set[int]:
    queue = sorted(waiting, key=lambda index: results[index].priority) if order == "priority" else waiting
    return set({results[index].question: index for index in queue}.values())
