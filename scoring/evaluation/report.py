"""The figures that `markalign evaluate` prints."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations

from pydantic import Field

from scoring.evaluation.agreement import Agreement, MarkPair, agreement, mean_agreement
from scoring.evaluation.graded import GradedAnswer
from scoring.evaluation.simulated_teacher import Round
from scoring.evaluation.student_means import StudentAgreement, student_agreement
from scoring.marks import on_step
from scoring.records import Question, Record

CONFIDENT = 0.95


class AgreementRow(Record):
    method: Agreement
    graders: Agreement | None = Field(description="The mean over every pair of graders.")


class AgreementReport(Record):
    """Every figure is for the answers that have a human mark and that the method was not given."""

    overall: AgreementRow
    mean_a_question: AgreementRow
    questions: dict[str, AgreementRow]
    student_means: StudentAgreement
    flagged: float = Field(description="The share of proposals with a flag.")
    confident: Agreement = Field(description=f"Proposals with a confidence of {CONFIDENT} or more.")
    curve: list[Agreement] = Field(description="Overall, on the same answers, after 0, 1, 2... marks.")
    pairs: list[MarkPair] = Field(exclude=True, description="The method's mark and the human one, for plots.")


def report(
    questions: Sequence[Question], graded: Sequence[GradedAnswer], rounds: Iterable[Round]
) -> AgreementReport:
    history = []
    for answers, results in rounds:  # noqa: B007 - the last round's are used below
        history.append([(result.score, float(result.proposed)) for result in results])
    asked = {question.id: question for question in questions}
    human = {
        index: _both(asked[answer.question], answer.gold)
        for index, answer in enumerate(graded)
        if answer.gold is not None and answers[index].mark is None
    }

    def pairs(indexes: Iterable[int], marks: list[tuple[float, float]] = history[-1]) -> list[MarkPair]:
        return [MarkPair(*marks[i], *human[i], float(asked[graded[i].question].max_score)) for i in indexes]

    def row(indexes: list[int]) -> AgreementRow:
        return AgreementRow(
            method=agreement(pairs(indexes)), graders=_graders(asked, [graded[i] for i in indexes])
        )

    members: dict[str, list[int]] = {question.id: [] for question in questions}
    for index in human:
        members[graded[index].question].append(index)
    rows = {name: row(indexes) for name, indexes in members.items() if indexes}
    return AgreementReport(
        overall=row(list(human)),
        mean_a_question=_mean_row(list(rows.values())),
        questions=rows,
        student_means=student_agreement(zip((graded[i].student for i in human), pairs(human), strict=True)),
        flagged=sum(bool(results[index].flags) for index in human) / max(len(human), 1),
        confident=agreement(pairs(index for index in human if results[index].confidence >= CONFIDENT)),
        curve=[agreement(pairs(human, marks)) for marks in history],
        pairs=pairs(human),
    )


def _graders(asked: dict[str, Question], answers: Sequence[GradedAnswer]) -> Agreement | None:
    """A grader is a place in the `graders` list."""
    pairs: dict[tuple[int, int], list[MarkPair]] = defaultdict(list)
    compared = 0
    for answer in answers:
        question = asked[answer.question]
        given = [(i, _both(question, mark)) for i, mark in enumerate(answer.graders) if mark is not None]
        compared += len(given) > 1
        for (one, first), (other, second) in combinations(given, 2):
            pairs[one, other].append(MarkPair(*first, *second, float(question.max_score)))
    return mean_agreement([agreement(each) for each in pairs.values()], compared) if pairs else None


def _both(question: Question, mark: Decimal) -> tuple[float, float]:
    return float(mark), float(on_step(question, mark))


def _mean_row(rows: Sequence[AgreementRow]) -> AgreementRow:
    def mean(agreements: list[Agreement]) -> Agreement:
        return mean_agreement(agreements, sum(each.answers for each in agreements))

    graders = [row.graders for row in rows if row.graders]
    return AgreementRow(method=mean([row.method for row in rows]), graders=mean(graders) if graders else None)
