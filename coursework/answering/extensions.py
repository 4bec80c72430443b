"""Giving one student more time, or another attempt."""

from collections.abc import Sequence
from datetime import datetime

from flask_babel import gettext as _
from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from coursework.answering.terms import terms_for
from coursework.changes import Change
from coursework.errors import ForbiddenError, OvertakenError, RefusedError
from coursework.lookups import found, member_in
from coursework.tables import Activity, Allowance, Member, Role
from runtime.database import get_or_create, now

STUDENTS_SHOWN = 50


def student_in(session: Session, activity: Activity, member_id: int) -> Member:
    member = member_in(session, activity, member_id)
    return found(member if member.role is Role.STUDENT else None)


def extend(change: Change, member_id: int, until: datetime | None, attempt: int | None) -> None:
    """Set the student's own due date, or allow them the attempt with that number, or both."""
    session, activity = change.session, change.activity
    allowance = _allowance(change, member_id)
    if until is None and attempt is None:
        raise RefusedError(_("Give a new due date, or allow another attempt."))
    if until is not None and until != allowance.extended_to:
        _check_date(until, allowance.lms_due_at or activity.due_at or allowance.lms_lock_at)
        allowance.extended_to = until
        change.record("extension given", student_id=member_id)
    if attempt is not None and attempt != allowance.granted_attempt:
        terms = terms_for(session, activity, member_id)
        if attempt != terms.next_attempt:
            raise OvertakenError(_("The student has handed in since you opened this page. Look again."))
        if terms.closed:
            raise RefusedError(_("The activity has closed for this student. Give a new due date as well."))
        allowance.granted_attempt = attempt
        change.record("attempt granted", student_id=member_id, attempt=attempt)


def take_back(change: Change, member_id: int) -> None:
    """Whatever the student has handed in stays."""
    allowance = _allowance(change, member_id)
    if allowance.extended_to or allowance.granted_attempt:
        allowance.extended_to = allowance.granted_attempt = None
        change.record("extension removed", student_id=member_id)


def granted(session: Session, activity: Activity) -> list[tuple[Member, Allowance]]:
    query = select(Member, Allowance).join(Allowance).where(_is_granted(activity)).order_by(Member.name)
    return [(member, allowance) for member, allowance in session.execute(query)]


def granted_count(session: Session, activity: Activity) -> int:
    return session.scalars(select(func.count(Allowance.member_id)).where(_is_granted(activity))).one()


def students_matching(session: Session, activity: Activity, words: str) -> Sequence[Member]:
    """One more than `STUDENTS_SHOWN` means that there are others."""
    # Matched here because SQLite ignores case only in ASCII, and names are not all ASCII.
    wanted = words.casefold().split()
    students = _students(activity)
    rows = session.execute(students.with_only_columns(Member.id, Member.name, Member.email))
    ids = [row.id for row in rows if all(word in f"{row.name} {row.email}".casefold() for word in wanted)]
    return session.scalars(students.where(Member.id.in_(ids[: STUDENTS_SHOWN + 1]))).all()


def _students(activity: Activity) -> Select[Member]:
    query = select(Member).filter_by(course_id=activity.course_id, role=Role.STUDENT, enrolled=True)
    return query.where(Member.sub.is_not(None)).order_by(Member.name, Member.id)


def _is_granted(activity: Activity) -> ColumnElement[bool]:
    given = Allowance.extended_to.is_not(None) | Allowance.granted_attempt.is_not(None)
    return (Allowance.activity_id == activity.id) & given


def _allowance(change: Change, member_id: int) -> Allowance:
    if change.actor is None or not change.actor.may_approve(change.activity):
        raise ForbiddenError(_("Only someone who may approve marks can give or remove an extension."))
    student = student_in(change.session, change.activity, member_id)
    key = {"activity_id": change.activity.id, "member_id": student.id}
    return get_or_create(change.session, Allowance, key)


def _check_date(until: datetime, usual: datetime | None) -> None:
    if usual is not None and until <= usual:
        raise RefusedError(_("Give a date later than the student’s usual one."))
    # Canvas tells its dates only at a student's launch, so one may be given before any is known.
    if usual is None and until <= now():
        raise RefusedError(_("Give a date in the future."))
