"""Visits: one for each launch, so two tabs on two courses never share a session."""

import hashlib
import hmac
import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from coursework.tables import Member, Role, Visit
from runtime.database import now

VISIT_LASTS = timedelta(hours=12)


class OpenVisit(NamedTuple):
    """What a request needs of its visit. Unlike a row, it is not read again after a transaction."""

    member_id: int
    activity_id: int
    role: Role
    deep_link: dict[str, Any] | None
    locale: str | None
    timezone: str | None


_IN_DATE = (
    select(Visit.secret_hash, Member.role, *(getattr(Visit, name) for name in OpenVisit._fields))
    .join_from(Visit, Member)
    .where(Visit.id == bindparam("id"), Visit.expires_at >= bindparam("now"), Member.enrolled)
)


def begin_visit(session: Session, **fields: Any) -> tuple[Visit, str]:
    """The visit and its secret, of which only a digest is kept."""
    secret = secrets.token_urlsafe(32)
    visit = Visit(
        id=secrets.token_hex(8), secret_hash=_digest(secret), expires_at=now() + VISIT_LASTS, **fields
    )
    session.add(visit)
    return visit, secret


def resume_visit(session: Session, visit_id: str, secret: str) -> OpenVisit | None:
    """Someone who has left the course, or lost a role in it, keeps no rights through an open tab."""
    key = {"id": visit_id, "now": now()}
    row = session.connection().execute(_IN_DATE, key).first() if visit_id.isalnum() else None
    if row is None:
        return None
    secret_hash, role_now, *fields = row
    visit = OpenVisit(*fields)
    genuine = hmac.compare_digest(secret_hash, _digest(secret))
    return visit if genuine and not visit.role.outranks(role_now) else None


def form_token(secret: str) -> str:
    """Proves that a form came from one of this visit's own pages."""
    return _digest(f"form:{secret}")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
