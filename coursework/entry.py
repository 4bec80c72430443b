"""Finding, or making, the course, member and assignment that a launch is about."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Select, bindparam, exists, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.copies import copy_into, original_of
from coursework.tables import Assignment, Course, Member, Role, Submission
from runtime.database import get_or_create, now, row_with

RECENTLY = timedelta(days=1)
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
    if not (role is Role.STUDENT and member.roster_role is Role.INSTRUCTOR):
        member.role = role
    member.enrolled = True
    return member


def assignment_for(
    session: Session,
    member: Member,
    role: Role,
    link_id: str,
    link_title: str,
    handle: str | None,
    earlier_courses: Sequence[str],
) -> Assignment | None:
    """The link's assignment. None where only an instructor could bring it into being."""
    assignment = row_with(session, Assignment, course_id=member.course_id, link_id=link_id)
    if assignment and handle in (None, assignment.handle):
        return assignment
    # A whole class may open a new link in the same second.
    session.execute(select(Course.id).filter_by(id=member.course_id).with_for_update(key_share=True))
    chosen = session.scalar(_unclaimed(member.course_id, handle))
    linked = select(Assignment).filter_by(course_id=member.course_id, link_id=link_id)
    # With the assignment's own lock, or work handed in at this moment would be hidden.
    if assignment := _claim(session, link_id, session.scalar(linked.with_for_update(key_share=True)), chosen):
        return assignment
    teaching = role is Role.INSTRUCTOR
    original = original_of(session, member, teaching, link_title, handle, earlier_courses)
    if original is None and not teaching:
        return None
    assignment = Assignment(course_id=member.course_id, link_id=link_id, title=link_title)
    assignment.author_id = original.author_id if original and not teaching else member.id
    session.add(assignment)
    session.flush()
    if original is not None:
        assignment.handle = handle or assignment.handle
        copy_into(Change(session, assignment, None), original)
    return assignment


def passed_over(session: Session, assignment: Assignment, handle: str | None) -> bool:
    """Whether other questions were recently chosen for this link, and not used because it has work."""
    chosen = _unclaimed(assignment.course_id, handle).where(Assignment.created_at > now() - RECENTLY)
    return handle not in (None, assignment.handle) and session.scalar(chosen) is not None


def _unclaimed(course_id: int, handle: str | None) -> Select[Assignment]:
    return select(Assignment).filter_by(course_id=course_id, link_id=None, handle=handle or "")


def _claim(
    session: Session, link_id: str, linked: Assignment | None, chosen: Assignment | None
) -> Assignment | None:
    """Give the link what deep linking chose for it. Choosing again never hides work that was handed in."""
    if chosen is None or (
        linked and session.scalar(select(exists().where(Submission.assignment_id == linked.id)))
    ):
        return linked
    if linked is not None:
        linked.link_id = linked.opened_at = None
        session.flush()
    chosen.link_id = link_id
    return chosen
