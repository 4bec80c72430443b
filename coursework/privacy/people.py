"""Finding one person across the courses that they are in."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session, contains_eager

from coursework.errors import MissingError, RefusedError
from coursework.tables import Course, Member


def memberships(
    session: Session, who: str, lms_id: int | None = None, course_id: int | None = None
) -> list[Member]:
    """The rows of the one person with this email address or LMS user id. Never two people's."""
    who = who.strip()
    scope = select(Member).join(Member.course).options(contains_eager(Member.course)).order_by(Member.id)
    if lms_id is not None:
        scope = scope.where(Course.registration_id == lms_id)
    if course_id is not None:
        scope = scope.where(Course.id == course_id)
    named = (Member.sub == who) | (Member.lms_user_id == who) | (func.lower(Member.email) == who.lower())
    found = session.scalars(scope.where(named)).all() if who else []
    if not found:
        raise MissingError(f"Nobody has the email address or LMS user id {who!r}.")
    schools = {member.course.registration_id for member in found}
    if len(schools) > 1:
        raise RefusedError(f"{who!r} is known in several LMSs ({_listed(schools)}). Choose one with --lms.")
    subs = {member.sub for member in found if member.sub}
    if len(subs) > 1:
        raise RefusedError(f"{who!r} fits several people. Give one of their LMS user ids: {_listed(subs)}.")
    # An LMS may share the address in only some courses, and an imported twin has no id.
    emails = {member.email.lower() for member in found if member.email}
    same = Member.sub.in_(subs) | (Member.sub.is_(None) & (named | func.lower(Member.email).in_(emails)))
    return list(session.scalars(scope.where(Course.registration_id.in_(schools), same)))


def _listed(values: set[int] | set[str]) -> str:
    return ", ".join(sorted(map(str, values)))
