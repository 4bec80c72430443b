"""Finding, or making, the course and the member that a launch is about."""

from datetime import timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from coursework.tables import Course, Member, Role
from runtime.database import get_or_create, now, row_with
from runtime.queue import Job, wake

CLASS_LIST_STAYS_FRESH = timedelta(minutes=1)
# No LMS announces that someone has left, so the list is read this often while they have a visit.
CLASS_LIST_READ_EVERY = {
    Role.INSTRUCTOR: timedelta(minutes=5),
    Role.ASSISTANT: timedelta(minutes=5),
    Role.STUDENT: timedelta(minutes=30),
}
_SHARE_COURSE = select(Course.id).filter_by(id=bindparam("id")).with_for_update(read=True, key_share=True)


def course_for(
    session: Session, registration_id: int, context_id: str, role: Role, **told: str | None
) -> Course:
    """The course, with whatever the launch has `told` of it. A staff launch has its class list read."""
    course = get_or_create(session, Course, {"registration_id": registration_id, "context_id": context_id})
    for name, value in told.items():
        setattr(course, name, value or getattr(course, name))
    # To the day, or every launch of a rush would wait its turn to write the same row.
    if course.visited_at.date() != now().date():
        course.visited_at = now()
    fresh = course.class_list_read_at and now() - course.class_list_read_at < CLASS_LIST_STAYS_FRESH
    if role is not Role.STUDENT and course.class_list_url and not fresh:
        wake(session, Job.READ_CLASS_LIST, course.id)
    due = now() + CLASS_LIST_READ_EVERY[role]
    if course.class_list_url and (course.class_list_due_at is None or course.class_list_due_at > due):
        course.class_list_due_at = due
    return course


def known_course(session: Session, registration_id: int, context_id: str) -> Course | None:
    return row_with(session, Course, registration_id=registration_id, context_id=context_id)


def known_member(session: Session, course: Course, sub: str) -> Member | None:
    return row_with(session, Member, course_id=course.id, sub=sub)


def member_for(session: Session, course: Course, sub: str, role: Role, **details: object) -> Member:
    # Before the member's row, as the reading of the class list does: the other order deadlocks on PostgreSQL.
    session.execute(_SHARE_COURSE, {"id": course.id})
    member = get_or_create(session, Member, {"course_id": course.id, "sub": sub}, role=role, **details)
    for name, value in details.items():
        setattr(member, name, value)
    # A teacher who switches to a student's view does not join the class.
    if not (role is Role.STUDENT and member.listed_role is Role.INSTRUCTOR):
        member.role = role
    member.enrolled = True
    return member
