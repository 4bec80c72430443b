"""Finding one person across the courses that they are in."""

import re
from collections.abc import Sequence

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, contains_eager

from coursework.errors import MissingError, RefusedError
from coursework.tables import Course, Member

UNLINKED = Member.sub.is_(None)


def memberships(
    session: Session, who: str, lms_id: int | None = None, course_id: int | None = None
) -> list[Member]:
    """The rows of the one person whom `who` describes. Never two people's."""
    who = who.strip()
    scope = select(Member).join(Member.course).options(contains_eager(Member.course)).order_by(Member.id)
    if lms_id is not None:
        scope = scope.where(Course.registration_id == lms_id)
    if course_id is not None:
        scope = scope.where(Course.id == course_id)
    if numbered := re.fullmatch(r"row:([0-9]{1,9})", who):
        found = list(session.scalars(scope.where(Member.id == int(numbered[1]))))
    else:
        found = _known_to_the_lms(session, scope, who) if who else []
    if who and not found and course_id is not None:
        described = UNLINKED & ((Member.name == who) | (Member.sourced_id == who))
        found = list(session.scalars(scope.where(described)))
        if len(found) > 1:
            raise _several(who, found)
    if not found:
        raise MissingError(
            f"Nobody has the email address or LMS user id {who!r}. For imported work that is linked to "
            "nobody, give the name or id from its file, with --course."
        )
    return found


def _known_to_the_lms(session: Session, scope: Select[Member], who: str) -> list[Member]:
    named = (Member.sub == who) | (Member.lms_user_id == who) | (func.lower(Member.email) == who.lower())
    found = session.scalars(scope.where(named)).all()
    schools = {member.course.registration_id for member in found}
    if len(schools) > 1:
        raise RefusedError(f"{who!r} is known in several LMSs ({_listed(schools)}). Choose one with --lms.")
    subs = {member.sub for member in found if member.sub}
    if len(subs) > 1:
        raise RefusedError(f"{who!r} fits several people. Give one of their LMS user ids: {_listed(subs)}.")
    # An LMS may share the address in only some courses, and their imported work has no id.
    emails = {member.email.lower() for member in found if member.email}
    same = Member.sub.in_(subs) | (UNLINKED & (named | func.lower(Member.email).in_(emails)))
    rows = list(session.scalars(scope.where(Course.registration_id.in_(schools), same)))
    # Siblings may give one address on a form.
    if len({frozenset(re.findall(r"\w+", row.name.casefold())) for row in rows if row.sub is None}) > 1:
        raise _several(who, rows)
    return rows


def _several(who: str, rows: Sequence[Member]) -> RefusedError:
    choices = "; ".join(f"row:{row.id} ({row.name} in {row.course.title!r})" for row in rows)
    return RefusedError(f"{who!r} may fit several people. Give --person one of these at a time: {choices}.")


def _listed(values: set[int] | set[str]) -> str:
    return ", ".join(sorted(map(str, values)))
