"""Agreement on each student's mean mark, which is the LSA paper's figure for each translation system."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from pydantic import Field

from scoring.evaluation.agreement import MarkPair, agreement
from scoring.records import Record

# Any two points lie on a line.
FEWEST_STUDENTS = 3


class StudentMean(Record):
    """Each answer counts alike, as a share of its question's marks."""

    answers: int
    score: float
    gold: float


class StudentAgreement(Record):
    students: int
    spearman: float | None = None
    pearson: float | None = None
    r_squared: float | None = None
    note: str = Field(default="", description="Why there are no correlations, if there are none.")
    means: dict[str, StudentMean]


def student_agreement(named: Iterable[tuple[str | None, MarkPair]]) -> StudentAgreement:
    """Takes each answer's student, and the method's mark beside the human one."""
    own: dict[str, list[MarkPair]] = defaultdict(list)
    for student, pair in named:
        if student and student.strip():
            own[student.strip()].append(pair)
    means = {student: _mean(pairs) for student, pairs in own.items()}
    if len(means) < FEWEST_STUDENTS:
        note = f"A correlation needs {FEWEST_STUDENTS} students, and the answers name {len(means) or 'none'}."
        return StudentAgreement(students=len(means), note=note, means=means)
    found = agreement([MarkPair(each.score, each.score, each.gold, each.gold, 1) for each in means.values()])
    return StudentAgreement(
        students=len(means),
        spearman=found.spearman,
        pearson=found.pearson,
        r_squared=None if found.pearson is None else found.pearson**2,
        note=""
        if found.pearson is not None
        else "The method or the people gave every student the same mean.",
        means=means,
    )


def _mean(pairs: list[MarkPair]) -> StudentMean:
    return StudentMean(
        answers=len(pairs),
        score=fmean(pair.first / pair.max_score for pair in pairs),
        gold=fmean(pair.second / pair.max_score for pair in pairs),
    )
