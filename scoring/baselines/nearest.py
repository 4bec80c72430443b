"""LSA's other way of grading: an answer takes the marks of the marked answers nearest to it."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from scoring.arrays import Doubles
from scoring.baselines.comparison import Compare
from scoring.baselines.results import DIGITS, credit_points, results_of, weighted_average
from scoring.records import Answer, Question, Result

NO_NEAR_ANSWER = "no-near-answer"
# Below this cosine the nearest marked answer shares next to nothing with the one in hand.
NEAR = 0.25


class NearestMarks:
    """One question's answers. As in the paper, its model answers join the marked ones, at full marks."""

    def __init__(self, question: Question, compare: Compare, count: int, neighbours: int) -> None:
        self._question = question
        self._compare = compare
        self._neighbours = neighbours
        self._credits = credit_points(question, compare, count)

    def propose(self, answers: Sequence[Answer]) -> list[Result]:
        """Until the question has a marked answer, this is the cosine to the reference."""
        scores = weighted_average(self._question, self._credits.table)
        nearness = scores / float(self._question.max_score)
        if any(answer.mark is not None for answer in answers):
            scores, nearness = self._from_neighbours(answers)
        results = results_of(self._question, answers, self._credits, scores)
        return [
            result.model_copy(update={"priority": 1 - near, "flags": result.flags or _flags(near)})
            if answer.mark is None
            else result
            for answer, result, near in zip(answers, results, nearness.tolist(), strict=True)
        ]

    def _from_neighbours(self, answers: Sequence[Answer]) -> tuple[Doubles, Doubles]:
        """The mean of the nearest marks, weighted by cosine, and the cosine to the nearest of all."""
        # Only the nearest so far are kept, so memory does not grow with the number of marks.
        cosines = np.zeros((self._neighbours, len(answers)))
        marks = np.zeros_like(cosines)
        for text, mark in self._pool(answers):
            if (comparison := self._compare(text)) is not None:
                cosines = np.vstack([cosines, comparison.similarities.round(DIGITS)])
                marks = np.vstack([marks, np.full(len(answers), mark)])
                nearest = np.argsort(-cosines, axis=0, kind="stable")[:-1]
                cosines, marks = (np.take_along_axis(table, nearest, axis=0) for table in (cosines, marks))
        scores = (cosines * marks).sum(axis=0) / np.maximum(cosines.sum(axis=0), 1e-9)
        for row, answer in enumerate(answers):
            if answer.mark is not None:
                scores[row] = float(answer.mark)
        return scores, cosines[0]

    def _pool(self, answers: Sequence[Answer]) -> list[tuple[str, float]]:
        """Sorted, so that ties fall the same way whatever the order of the answers."""
        marks = defaultdict(list)
        for answer in answers:
            if answer.mark is not None:
                marks[answer.text].append(float(answer.mark))
        pool = dict.fromkeys(self._question.references, float(self._question.max_score))
        return sorted((pool | {text: fmean(given) for text, given in marks.items()}).items())


def _flags(nearness: float) -> tuple[str, ...]:
    return () if nearness >= NEAR else (NO_NEAR_ANSWER,)
