"""How readily a teacher gives a point part of its marks. Some often do, and some never."""

from collections.abc import Sequence

import numpy as np

from scoring.learning.identical_answers import IdenticalAnswers
from scoring.learning.reading_table import ReadingTable
from scoring.learning.strictness import Strictness
from scoring.records import Question

# The usual habit counts for as much as this many part marks, and one on another question for half of one.
USUAL_WEIGHT = 1.5
ELSEWHERE = 0.5


def count_part_marks(
    question: Question, marked: Sequence[IdenticalAnswers], table: ReadingTable
) -> tuple[float, float]:
    """How many the teacher gave, and how many their readings led us to expect."""
    decided = np.array([_credits(question, each) for each in marked], dtype=np.float64).reshape(
        table.halves.shape
    )
    given = (decided > 0) & (decided < 1) & (table.halves > 0)
    return float(given.sum()), round(float(table.halves[~np.isnan(decided)].sum()), 6)


def halving(given: float, expected: float, others: Sequence[Strictness]) -> float:
    """1 is the usual habit, and 0 is never."""
    given += ELSEWHERE * sum(other.part_marks for other in others)
    expected += ELSEWHERE * sum(other.expected_part_marks for other in others)
    return (given + USUAL_WEIGHT) / (expected + USUAL_WEIGHT)


def _credits(question: Question, marked: IdenticalAnswers) -> Sequence[float | None]:
    """A total alone says how a point was marked only where there is one point, or it is all or nothing."""
    share = float(marked.usual.mark / question.max_score)
    is_plain = len(question.points) == 1 or share in (0, 1)
    return marked.usual.credits or [share if is_plain else None] * len(question.points)
