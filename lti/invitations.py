"""One-time links that let an LMS's administrator register the tool."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, delete, select, update

from lti.addresses import REGISTER_PATH
from lti.errors import Fixer, LaunchError, Problem
from lti.login import digest
from lti.tables import Invitation
from runtime.database import Database, now
from runtime.settings import Settings

LIFETIME = timedelta(days=7)


def invite(database: Database, settings: Settings, name: str, lifetime: timedelta = LIFETIME) -> str:
    """The secret goes in the query, which the tool never logs."""
    secret = secrets.token_urlsafe()
    with database.writing() as session, session.begin():
        session.execute(delete(Invitation).where(Invitation.expires_at < now()))
        session.add(Invitation(digest=digest(secret), name=name, expires_at=now() + lifetime))
    return f"{settings.public_url}{REGISTER_PATH}?invitation={secret}"


def require_open(database: Database, secret: str) -> None:
    with database.reading() as session:
        if session.scalar(select(Invitation).where(_open(secret))) is None:
            raise LaunchError(Problem.BAD_INVITATION, Fixer.TOOL_ADMIN)


@contextmanager
def redeeming(database: Database, secret: str) -> Iterator[str]:
    """Yield the LMS's name, shutting out other users of the link. A failure leaves it open again."""
    with database.writing() as session, session.begin():
        name = session.scalar(
            update(Invitation).where(_open(secret)).values(used_at=now()).returning(Invitation.name)
        )
    if name is None:
        raise LaunchError(Problem.BAD_INVITATION, Fixer.TOOL_ADMIN)
    try:
        yield name
    except Exception:
        with database.writing() as session, session.begin():
            session.execute(update(Invitation).filter_by(digest=digest(secret)).values(used_at=None))
        raise


def _open(secret: str) -> ColumnElement[bool]:
    return and_(
        Invitation.digest == digest(secret), Invitation.used_at.is_(None), Invitation.expires_at > now()
    )
