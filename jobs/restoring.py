"""Restoring a backup, in a world that has moved on since it was made."""

from sqlalchemy import Connection, delete
from sqlalchemy.orm import Session

from coursework.privacy.erasure import erase_again
from coursework.tables import Visit
from jobs.passback.after_restore import doubt_gradebooks
from lti.tables import Invitation
from runtime.backups import replace_database
from runtime.database import transaction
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
        doubt_gradebooks(session)
