"""Giving one student more time, or another attempt."""

from collections.abc import Sequence
from datetime import datetime

from flask_babel import gettext as _

from coursework.answering.dates_and_attempts import terms_for
from coursework.changes import Change
from coursework.errors import OvertakenError, RefusedError
from coursework.lookups import found, member_in
from coursework.tables import Allowance, Member, Role
from coursework.visibility import Viewer
from runtime.database import get_or_create, now, row_with

STUDENTS_SHOWN = 50


def student_in(viewer: Viewer, member_id: int) -> Member:
    member = member_in(viewer, member_id)
    return found(member if member.role is Role.STUDENT else None)


def allowance_of(viewer: Viewer, student: Member) -> Allowance | None:
    return row_with(viewer.session, Allowance, activity_id=viewer.activity.id, member_id=student.id)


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


def granted(viewer: Viewer) -> Sequence[tuple[Member, Allowance]]:
    given = Allowance.extended_to.is_not(None) | Allowance.granted_attempt.is_not(None)
    query = viewer.members(Member, Allowance).join(Allowance).order_by(Member.name)
    return viewer.session.execute(query.where(Allowance.activity_id == viewer.activity.id, given)).all()


def students_matching(viewer: Viewer, words: str) -> Sequence[Member]:
    """One more than `STUDENTS_SHOWN` means that there are others."""
    students = viewer.members().where(Member.role == Role.STUDENT, Member.enrolled, Member.sub.is_not(None))
    students = students.order_by(Member.name, Member.id)
    # Matched here because SQLite ignores case only in ASCII, and names are not all ASCII.
    wanted = words.casefold().split()
    rows = viewer.session.execute(students.with_only_columns(Member.id, Member.name, Member.email))
    ids = [row.id for row in rows if all(word in f"{row.name} {row.email}".casefold() for word in wanted)]
    return viewer.session.scalars(students.where(Member.id.in_(ids[: STUDENTS_SHOWN + 1]))).all()


def _allowance(change: Change, member_id: int) -> Allowance:
    change.require_approver(_("Only someone who may approve marks can give or remove an extension."))
    student = student_in(change, member_id)
    key = {"activity_id": change.activity.id, "member_id": student.id}
    return get_or_create(change.session, Allowance, key)


def _check_date(until: datetime, usual: datetime | None) -> None:
    if usual is not None and until <= usual:
        raise RefusedError(_("Give a date later than the student’s usual one."))
    # Canvas tells its dates only at a student's launch, so one may be given before any is known.
    if usual is None and until <= now():
        raise RefusedError(_("Give a date in the future."))
