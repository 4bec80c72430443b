"""A file's existing marks, kept as the teacher's decisions."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache

from sqlalchemy import select, update

from coursework.changes import Change
from coursework.imports.bulk import insert_raw, raw_values
from coursework.imports.planning import Step
from coursework.tables import Answer, Decision, How, Question
from runtime.database import now
from scoring import records
from scoring.marks import award

COLUMNS = ("version", "mark", "out_of", "awards", "comment", "how", "by_id", "decided_at")


def store_marks(
    change: Change, placed: Sequence[tuple[Step, int]], questions: Mapping[int, Question]
) -> None:
    """Each step comes with its submission's id. A decision that is there already stands."""
    session, connection = change.session, change.session.connection()
    moment = now()
    by_id = {question.id: (question.version, question.scheme) for question in questions.values()}
    ids = {key: question.id for key, question in questions.items()}
    marks = {
        submission_id: {ids[written.question_id]: written.mark for written in step.marked}
        for step, submission_id in placed
        if step.marked
    }

    @cache
    def decision(question_id: int, mark: Decimal) -> tuple[object, ...]:
        version, scheme = by_id[question_id]
        values = (
            version,
            mark,
            scheme.max_score,
            _awards(scheme, mark),
            "",
            How.IMPORTED,
            change.actor_id,
            moment,
        )
        return raw_values(session, Decision, dict(zip(COLUMNS, values, strict=True)))

    undecided = select(Answer.id, Answer.submission_id, Answer.question_id).outerjoin(Decision)
    undecided = undecided.where(Answer.submission_id.in_(marks), Decision.answer_id.is_(None))
    rows = [
        (answer_id, *decision(question_id, mark))
        for answer_id, submission_id, question_id in connection.execute(undecided).all()
        if (mark := marks[submission_id].get(question_id)) is not None
    ]
    insert_raw(session, Decision, ("answer_id", *COLUMNS), rows)
    # Someone may have an older answer open at the desk, and the scorer has yet to learn from its mark.
    older = [submission_id for step, submission_id in placed if step.marked and not step.new_attempt]
    just_marked = Answer.decision.has((Decision.how == How.IMPORTED) & (Decision.decided_at == moment))
    connection.execute(
        update(Answer)
        .where(Answer.submission_id.in_(older), just_marked)
        .values(unscored=True, revision=Answer.revision + 1)
    )


def _awards(scheme: records.Question, mark: Decimal) -> list[dict[str, object]]:
    """A file does not say which points earned a mark, so it is spread over them."""
    credits = [float(mark / scheme.max_score) * (point.weight > 0) for point in scheme.points]
    return [
        records.PointResult(text=point.text, weight=point.weight, awarded=awarded, credit=credit).model_dump(
            mode="json"
        )
        for point, awarded, credit in zip(scheme.points, award(scheme, credits, mark), credits, strict=True)
    ]
