"""Finding rows by an id that a visitor gave, only ever inside their own activity."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from flask_babel import gettext as _
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload, selectinload

from coursework.errors import MissingError
from coursework.tables import Activity, Answer, Member, Question, Scheme, SchemeVersion, Submission

Row = TypeVar("Row")

WITH_MARKINGS = (joinedload(Answer.proposal), joinedload(Answer.decision))
WITH_MARKED_ANSWERS = selectinload(Submission.answers).options(*WITH_MARKINGS)
_CURRENT = (
    select(Submission)
    .filter_by(activity_id=bindparam("activity_id"), member_id=bindparam("member_id"), current=True)
    .options(joinedload(Submission.answers).options(*WITH_MARKINGS))
)


def found(row: Row | None) -> Row:
    if row is None:
        raise MissingError(_("That is not part of this activity, or it has been removed."))
    return row


def question_in(activity: Activity, question_id: int) -> Question:
    return found(next((question for question in activity.questions if question.id == question_id), None))


def member_in(session: Session, activity: Activity, member_id: int) -> Member:
    query = select(Member).where(Member.id == member_id, Member.course_id == activity.course_id)
    return found(session.scalar(query))


def submission_in(session: Session, activity: Activity, submission_id: int) -> Submission:
    query = select(Submission).where(Submission.id == submission_id, Submission.activity_id == activity.id)
    return found(session.scalar(query.options(WITH_MARKED_ANSWERS)))


def current_submission(session: Session, activity: Activity, member_id: int) -> Submission | None:
    key = {"activity_id": activity.id, "member_id": member_id}
    return session.scalars(_CURRENT, key).unique().first()


def answers_in(session: Session, activity: Activity, answer_ids: Collection[int]) -> list[Answer]:
    """The answers, in the order asked for, each with its submission, proposal and decision."""
    query = (
        select(Answer)
        .join(Answer.question)
        .where(Answer.id.in_(answer_ids), Question.activity_id == activity.id)
        .options(*WITH_MARKINGS, joinedload(Answer.submission, innerjoin=True))
    )
    by_id = {answer.id: answer for answer in session.scalars(query)}
    return [found(by_id.get(answer_id)) for answer_id in answer_ids]


def schemes_by_version(session: Session, question_ids: Iterable[int]) -> dict[tuple[int, int], Scheme]:
    """Every scheme that these questions have had, by question id and version."""
    versions = session.scalars(select(SchemeVersion).where(SchemeVersion.question_id.in_(question_ids)))
    return {(row.question_id, row.version): row.scheme for row in versions}
