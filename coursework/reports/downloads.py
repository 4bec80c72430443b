"""Every student's work, for files that leave the tool."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session, contains_eager

from coursework.grades import Grade, grade_of
from coursework.lookups import WITH_MARKED_ANSWERS
from coursework.tables import Activity, Member, Submission, WorksheetRow

HELD_AT_ONCE = 100


class Available(NamedTuple):
    students: int
    approved: int
    worksheet_rows: int
    worksheet_approved: int


def available(session: Session, activity: Activity) -> Available:
    approved = Submission.approved_at.is_not(None)
    on_sheet = func.count(WorksheetRow.member_id)
    theirs = (WorksheetRow.activity_id == activity.id) & (WorksheetRow.member_id == Submission.member_id)
    query = (
        select(func.count(), func.count().filter(approved), on_sheet, on_sheet.filter(approved))
        .select_from(Submission)
        .outerjoin(WorksheetRow, theirs)
        .where(Submission.activity_id == activity.id, Submission.current)
    )
    return Available(*session.execute(query).one())


def current_work(session: Session, activity: Activity) -> Iterator[Submission]:
    """By name, a few students at a time, so that a large class need not fit in memory."""
    query = (
        select(Submission)
        .join(Submission.member)
        .where(Submission.activity_id == activity.id, Submission.current)
        .order_by(Member.name, Member.id)
        .options(contains_eager(Submission.member), WITH_MARKED_ANSWERS)
    )
    return iter(session.scalars(query.execution_options(yield_per=HELD_AT_ONCE)))


def approved_work(session: Session, activity: Activity) -> Iterator[tuple[Submission, Grade]]:
    for submission in current_work(session, activity):
        if submission.approved_at and (grade := grade_of(submission)) and grade.decided:
            yield submission, grade


def worksheet_rows(session: Session, activity: Activity) -> dict[int, dict[str, Any]]:
    """By member id."""
    query = select(WorksheetRow.member_id, WorksheetRow.cells).filter_by(activity_id=activity.id)
    return dict(session.execute(query).all())
