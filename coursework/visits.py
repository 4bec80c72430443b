"""Visits: one for each launch, so two tabs on two courses never share a session."""

import hashlib
import hmac
import secrets
from datetime import timedelta
from typing import Any

from sqlalchemy.orm import Session

from coursework.tables import Visit
from runtime.database import now

VISIT_LASTS = timedelta(hours=12)


def begin_visit(session: Session, **fields: Any) -> tuple[Visit, str]:
    """The visit and its secret, of which only a digest is kept."""
    secret = secrets.token_urlsafe(32)
    visit = Visit(
        id=secrets.token_hex(8), secret_hash=_digest(secret), expires_at=now() + VISIT_LASTS, **fields
    )
    session.add(visit)
    return visit, secret


def resume_visit(session: Session, visit_id: str, secret: str) -> Visit | None:
    visit = session.get(Visit, visit_id) if visit_id.isalnum() else None
    if visit is None or visit.expires_at < now():
        return None
    # Someone who has left the course, or lost a role in it, keeps no rights through an open tab.
    if not visit.member.enrolled or visit.role.outranks(visit.member.role):
        return None
    return visit if hmac.compare_digest(visit.secret_hash, _digest(secret)) else None


def form_token(secret: str) -> str:
    """Proves that a form came from one of this visit's own pages."""
    return _digest(f"form:{secret}")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
