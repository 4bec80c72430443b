"""Writing down an erasure before it begins, and finding the same people in a backup."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import column, select, table
from sqlalchemy.orm import Session

from coursework.tables import Course, Erasure, ErasureState, Member
from runtime.database import insert_rows, transaction

_LMSS = table("registrations", column("id"), column("issuer"), column("client_id"))
_COURSES = select(Course.id, _LMSS.c.issuer, _LMSS.c.client_id, Course.context_id).join_from(
    Course, _LMSS, _LMSS.c.id == Course.registration_id
)


def order_erasure(session: Session, chosen: Course | Sequence[Member]) -> None:
    """From here on it will be finished, by a worker if this process is stopped."""
    subjects = [(chosen.id, None)] if isinstance(chosen, Course) else [(m.course_id, m) for m in chosen]
    named = session.execute(_COURSES.where(Course.id.in_({course_id for course_id, _ in subjects})))
    courses = {course_id: _digest(*names) for course_id, *names in named}
    rows = [
        {
            "key": secrets.token_hex(16),
            "course_id": course_id,
            "course_digest": courses[course_id],
            "member_id": member and member.id,
            "member_digests": _digests(courses[course_id], member) if member else [],
        }
        for course_id, member in subjects
    ]
    with transaction(session):
        insert_rows(session, Erasure, rows)


def copy_later_erasures(replaced: Session, backup: Session) -> list[Erasure]:
    """Give a backup the records of the erasures that the database which it replaces has made since."""
    known = set(backup.scalars(select(Erasure.key)))
    rows = replaced.execute(select(Erasure.__table__)).mappings()
    later = [dict(row) | {"state": ErasureState.FINISHED} for row in rows if row["key"] not in known]
    with transaction(backup):
        insert_rows(backup, Erasure, later)
    return [Erasure(**row) for row in later]


def found_in(backup: Session, erasures: Sequence[Erasure]) -> Iterator[tuple[int, list[int] | None]]:
    """Each course that they touch, with the members to go from it, or None where all of it is to go."""
    by_course: dict[str, list[Erasure]] = defaultdict(list)
    for erasure in erasures:
        by_course[erasure.course_digest].append(erasure)
    for course_id, *names in backup.execute(_COURSES).all():
        course = _digest(*names)
        if any(erasure.member_id is None for erasure in by_course[course]):
            yield course_id, None
        elif wanted := {digest for erasure in by_course[course] for digest in erasure.member_digests}:
            members = backup.scalars(select(Member).filter_by(course_id=course_id))
            yield course_id, [each.id for each in members if wanted.intersection(_found_by(course, each))]


def _digests(course: str, member: Member) -> list[str]:
    """With the address of someone whom the LMS knows, since their imported work may once have had no link."""
    own = [_own_digest(course, member)]
    return [*own, _digest(course, member.email.lower())] if member.sub and member.email else own


def _found_by(course: str, member: Member) -> list[str]:
    own = [_own_digest(course, member)]
    return [*own, _digest(course, member.email.lower())] if not member.sub and member.email else own


def _own_digest(course: str, member: Member) -> str:
    """Two imported students can share a name, so there the row counts too."""
    return _digest(course, "id", member.sub) if member.sub else _digest(course, member.id, member.name)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
