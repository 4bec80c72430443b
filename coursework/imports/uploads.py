"""An import's life: uploaded, previewed, then stored or given up. The file goes as soon as that ends."""

import zlib
from datetime import timedelta

from flask_babel import gettext as _
from sqlalchemy import ColumnElement, Select, delete, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.errors import OvertakenError, RefusedError
from coursework.imports.records import ImportChoices
from coursework.lookups import found
from coursework.tables import Activity, Import, ImportState, Upload
from runtime.database import now
from runtime.queue import Job, wake

KEPT_FOR = timedelta(days=3)
MAX_WAITING = 5
BUSY = (ImportState.READING, ImportState.STORING)
OPEN = (*BUSY, ImportState.PREVIEW)


def compress(data: bytes) -> bytes:
    """Call it before taking the lock. A smaller row holds the lock for less time."""
    return zlib.compress(data, 1)


def begin(change: Change, filename: str, compressed: bytes) -> Import:
    session = change.session
    if sum(row.state in OPEN for row in imports_of(session, change.activity)) >= MAX_WAITING:
        raise RefusedError(_("%(limit)s files are waiting. Finish or discard one first.", limit=MAX_WAITING))
    name = "".join(filter(str.isprintable, filename))[-120:]
    session.add(row := Import(activity_id=change.activity.id, by_id=change.actor_id, filename=name))
    session.flush()
    session.add(Upload(import_id=row.id, compressed=compressed))
    wake(session, Job.IMPORT, row.id)
    return row


def imports_of(session: Session, activity: Activity) -> list[Import]:
    """Newest first."""
    return list(session.scalars(select(Import).filter_by(activity_id=activity.id).order_by(-Import.id)))


def import_in(session: Session, activity: Activity, import_id: int) -> Import:
    return found(session.scalar(select(Import).filter_by(id=import_id, activity_id=activity.id)))


def file_of(session: Session, row: Import) -> bytes:
    return zlib.decompress(found(session.scalar(select(Upload.compressed).filter_by(import_id=row.id))))


def awaits_choices(row: Import, seen_turn: int | None) -> bool:
    """False for a double click or an old tab."""
    return row.state is ImportState.PREVIEW and seen_turn == row.turn


def choose(change: Change, row: Import, choices: ImportChoices, state: ImportState) -> None:
    """Have the file read again under these choices, to preview it or to store it."""
    row.choices, row.state = choices.model_dump(mode="json"), state
    row.problem, row.progress, row.tries, row.held_until = "", 0, 0, now()
    row.turn += 1
    wake(change.session, Job.IMPORT, row.id)


def close(session: Session, row: Import, state: ImportState, problem: str = "") -> None:
    row.state, row.problem, row.choices, row.preview = state, problem, {}, {}
    session.execute(delete(Upload).filter_by(import_id=row.id))


def discard(change: Change, row: Import) -> None:
    if row.state is ImportState.DONE:
        raise OvertakenError(_("That file has been imported already."))
    change.session.delete(row)


def discard_unimported(session: Session, course_id: int) -> None:
    """For erasing a student: a file that has not been imported may hold anyone in the course."""
    in_course = Import.activity_id.in_(select(Activity.id).filter_by(course_id=course_id))
    session.execute(delete(Import).where(in_course, Import.state != ImportState.DONE))


def abandoned() -> ColumnElement[bool]:
    return Import.state.in_((ImportState.PREVIEW, ImportState.FAILED)) & (
        Import.created_at < now() - KEPT_FOR
    )


def owed() -> Select[int]:
    return select(Import.id).where(abandoned() | (Import.state.in_(BUSY) & (Import.held_until <= now())))
