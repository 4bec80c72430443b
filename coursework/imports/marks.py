"""A file's existing marks, kept as the teacher's decisions."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache

from sqlalchemy import select, update

from coursework.changes import Change
from coursework.imports.planning import Step
from coursework.made_points import marked_points
from coursework.tables import Answer, Decision, How, Question
from runtime.database import insert_rows, now


def store_marks(
    change: Change, placed: Sequence[tuple[Step, int]], questions: Mapping[int, Question]
) -> None:
    """Each step comes with its submission's id. A decision that is there already stands."""
    session, connection = change.session, change.session.connection()
    moment = now()
    by_id = {question.id: (question.version, question.scheme) for question in questions.values()}
    ids = {key: question.id for key, question in questions.items()}
    marks = {
        submission_id: {ids[answer.question_id]: answer.mark for answer in step.marked}
        for step, submission_id in placed
        if step.marked
    }

    @cache
    def decision(question_id: int, mark: Decimal) -> dict[str, object]:
        version, scheme = by_id[question_id]
        # A file does not say which points earned a mark.
        _mark, points = marked_points(scheme, [None] * len(scheme.points), mark)
        marking = {
            "version": version,
            "mark": mark,
            "out_of": scheme.max_score,
            "awards": [point.model_dump(mode="json") for point in points],
        }
        return marking | {"how": How.IMPORTED, "by_id": change.actor_id, "decided_at": moment}

    undecided = select(Answer.id, Answer.submission_id, Answer.question_id).outerjoin(Decision)
    undecided = undecided.where(Answer.submission_id.in_(marks), Decision.answer_id.is_(None))
    rows = [
        {"answer_id": answer_id} | decision(question_id, mark)
        for answer_id, submission_id, question_id in connection.execute(undecided).all()
        if (mark := marks[submission_id].get(question_id)) is not None
    ]
    insert_rows(session, Decision, rows)
    # Someone may have an older answer open at the desk, and the scorer has yet to learn from its mark.
    older = [submission_id for step, submission_id in placed if step.marked and not step.new_attempt]
    just_marked = Answer.decision.has((Decision.how == How.IMPORTED) & (Decision.decided_at == moment))
    connection.execute(
        update(Answer)
        .where(Answer.submission_id.in_(older), just_marked)
        .values(unscored=True, revision=Answer.revision + 1)
    )
