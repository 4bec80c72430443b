"""Finding rows by an id that a visitor gave, only ever inside their own assignment."""

from collections.abc import Collection
from typing import TypeVar

from flask_babel import gettext as _
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload, selectinload

from coursework.errors import MissingError
from coursework.tables import Answer, Assignment, Member, Question, Submission

Row = TypeVar("Row")

WITH_MARKINGS = (joinedload(Answer.proposal), joinedload(Answer.decision))
WITH_MARKED_ANSWERS = selectinload(Submission.answers).options(*WITH_MARKINGS)
_CURRENT = (
    select(Submission)
    .filter_by(assignment_id=bindparam("assignment_id"), member_id=bindparam("member_id"), current=True)
    .options(joinedload(Submission.answers).options(*WITH_MARKINGS))
)


def found(row: Row | None) -> Row:
    if row is None:
        raise MissingError(_("That is not part of this activity, or it has been removed."))
    return row


def question_in(assignment: Assignment, question_id: int) -> Question:
    return found(next((question for question in assignment.questions if question.id == question_id), None))


def member_in(session: Session, assignment: Assignment, member_id: int) -> Member:
    query = select(Member).where(Member.id == member_id, Member.course_id == assignment.course_id)
    return found(session.scalar(query))


def submission_in(session: Session, assignment: Assignment, submission_id: int) -> Submission:
    query = select(Submission).where(
        Submission.id == submission_id, Submission.assignment_id == assignment.id
    )
    return found(session.scalar(query.options(WITH_MARKED_ANSWERS)))


def current_submission(session: Session, assignment: Assignment, member_id: int) -> Submission | None:
    key = {"assignment_id": assignment.id, "member_id": member_id}
    return session.scalars(_CURRENT, key).unique().first()


def answers_in(session: Session, assignment: Assignment, answer_ids: Collection[int]) -> list[Answer]:
    """The answers, in the order asked for, each with its submission, proposal and decision."""
    query = (
        select(Answer)
        .join(Answer.question)
        .where(Answer.id.in_(answer_ids), Question.assignment_id == assignment.id)
        .options(*WITH_MARKINGS, joinedload(Answer.submission, innerjoin=True))
    )
    by_id = {answer.id: answer for answer in session.scalars(query)}
    return [found(by_id.get(answer_id)) for answer_id in answer_ids]
