"""Finding, or making, the course and the member that a launch is about."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from coursework.tables import Course, Member, Role
from runtime.database import get_or_create

_SHARE_COURSE = select(Course.id).filter_by(id=bindparam("id")).with_for_update(read=True, key_share=True)


def course_for(session: Session, registration_id: int, context_id: str) -> Course:
    return get_or_create(session, Course, {"registration_id": registration_id, "context_id": context_id})


def member_for(session: Session, course: Course, sub: str, role: Role, **details: object) -> Member:
    # Before the member's row, as the roster's reader does: the other order deadlocks on PostgreSQL.
    session.execute(_SHARE_COURSE, {"id": course.id})
    member = get_or_create(session, Member, {"course_id": course.id, "sub": sub}, role=role, **details)
    for name, value in details.items():
        setattr(member, name, value)
    # A teacher who switches to a student's view does not join the class.
    if not (role is Role.STUDENT and member.listed_role is Role.INSTRUCTOR):
        member.role = role
    member.enrolled = True
    return member
