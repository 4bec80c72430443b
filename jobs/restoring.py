"""Restoring a backup, in a world that has moved on since it was made."""

from sqlalchemy import Connection, delete, update
from sqlalchemy.orm import Session

from coursework.privacy.erasure import erase_again
from coursework.tables import GradebookColumn, Visit
from lti.tables import Invitation
from runtime.backups import replace_database
from runtime.database import now, transaction
from runtime.heartbeats import Heartbeat


def restore_from(backup: Connection, session: Session) -> None:
    """`backup` is a copy, which is put right before any of it reaches the session's database."""
    with Session(backup, expire_on_commit=False) as copy:
        erase_again(session, copy)
        _move_on(copy)
    replace_database(backup, session)


def _move_on(session: Session) -> None:
    with transaction(session):
        # Any of these may have been ended or used up since.
        for table in (Visit, Invitation, Heartbeat):
            session.execute(delete(table))
        # A gradebook may hold later grades. Reading each shows them as conflicts, and none is overwritten.
        session.execute(update(GradebookColumn).values(check_wanted=True, holder=None, busy_until=now()))
