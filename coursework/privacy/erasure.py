"""Erasing people and courses. History stays, with no name or text in it."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import delete, null, select, update
from sqlalchemy.orm import Session

from coursework.changes import Change, changing
from coursework.imports.uploads import discard_unimported
from coursework.tables import (
    Activity,
    Answer,
    Course,
    Import,
    Member,
    Question,
    Role,
    Snapshot,
    Submission,
    UnfinishedQuestion,
)
from runtime.database import now, transaction

# Few enough that a deadline in another course does not wait on SQLite's one writer.
ERASED_TOGETHER = 100


def erase_members(session: Session, course_id: int, member_ids: Collection[int]) -> None:
    """Their answers, vectors, drafts, marks and appeals go, and so does what the scorer learnt from them."""
    ids = list(member_ids)
    for start in range(0, len(ids), ERASED_TOGETHER):
        some = ids[start : start + ERASED_TOGETHER]
        for activity in _activities(session, course_id):
            with changing(session, activity) as change:
                _erase_work(change, some)
        with transaction(session):
            discard_unimported(session, course_id)
            session.execute(delete(Member).where(Member.id.in_(some)))


def erase_course(session: Session, course_id: int) -> None:
    """Its people and its questions. Empty activities remain, to hold the history."""
    erase_members(session, course_id, session.scalars(select(Member.id).filter_by(course_id=course_id)).all())
    for activity in _activities(session, course_id):
        with changing(session, activity) as change:
            for table in (Question, UnfinishedQuestion, Snapshot, Import):
                session.execute(delete(table).filter_by(activity_id=activity.id))
            activity.title = activity.link_title = activity.instructions = ""
            activity.opened_at = None
            change.record("course erased")
    with transaction(session):
        session.execute(update(Course).filter_by(id=course_id).values(title="", class_list_read_at=None))


def erase_expired(session: Session, retention: timedelta) -> None:
    """The students of courses that nobody has opened for that long. Questions stay for next year's copy."""
    idle = select(Course.id).where(Course.visited_at < now() - retention)
    expired = select(Member.course_id).where(Member.role == Role.STUDENT, Member.course_id.in_(idle))
    for course_id in session.scalars(expired.distinct()).all():
        students = expired.with_only_columns(Member.id).filter_by(course_id=course_id)
        erase_members(session, course_id, session.scalars(students).all())


def _activities(session: Session, course_id: int) -> list[Activity]:
    return list(session.scalars(select(Activity).filter_by(course_id=course_id)))


def _erase_work(change: Change, member_ids: Collection[int]) -> None:
    session = change.session
    theirs = (Submission.activity_id == change.activity.id) & Submission.member_id.in_(member_ids)
    taught = select(Answer.question_id).join(Answer.submission).where(theirs, Answer.decision.has())
    _unlearn(session, set(session.scalars(taught)))
    if attempts := session.scalars(delete(Submission).where(theirs).returning(Submission.id)).all():
        change.record("work erased", attempts=len(attempts))


def _unlearn(session: Session, question_ids: set[int]) -> None:
    """Learning is worked out afresh from the decisions that remain, here and in every later copy."""
    while question_ids:
        chosen = Question.id.in_(question_ids)
        session.execute(
            update(Question).where(chosen).values(strictness=null(), changes_told=Question.changes_told + 1)
        )
        question_ids = set(
            session.scalars(select(Question.id).where(Question.copied_from_id.in_(question_ids)))
        )
