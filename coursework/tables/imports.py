"""Files of answers on their way in, and the little that is kept of them afterwards."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from coursework.tables.columns import choice, mention, owner, owning_activity
from runtime.database import Base, now


class ImportState(StrEnum):
    READING = "reading"
    PREVIEW = "preview"
    STORING = "storing"
    DONE = "done"
    FAILED = "failed"


class Import(Base):
    """Once it is done or has failed, it holds nothing about any student."""

    __tablename__ = "imports"

    id: Mapped[int] = mapped_column(primary_key=True)
    activity_id: Mapped[int] = owning_activity(index=True)
    by_id: Mapped[int | None] = mention("members")
    created_at: Mapped[datetime] = mapped_column(default=now)
    filename: Mapped[str]
    state: Mapped[ImportState] = choice(ImportState, default=ImportState.READING, index=True)
    progress: Mapped[int] = mapped_column(default=0, doc="From 0 to 100.")
    problem: Mapped[str] = mapped_column(default="")

    turn: Mapped[int] = mapped_column(default=0, doc="Only the worker that holds this turn may write.")
    tries: Mapped[int] = mapped_column(default=0)
    held_until: Mapped[datetime] = mapped_column(default=now)
    class_list_asked_at: Mapped[datetime | None] = mapped_column(doc="Set while it waits for the list.")

    choices: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    preview: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    outcome: Mapped[dict[str, Any]] = mapped_column(default=dict)


class Upload(Base):
    """The file itself. It is here because the worker may be on another machine."""

    __tablename__ = "uploads"

    import_id: Mapped[int] = owner("imports", primary_key=True)
    compressed: Mapped[bytes]


class Alias(Base):
    """Who the teacher said a file's student is, so that the next import need not ask."""

    __tablename__ = "aliases"

    activity_id: Mapped[int] = owning_activity(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True, doc="Of how the file describes the student.")
    member_id: Mapped[int] = owner("members", index=True)


class WorksheetRow(Base):
    """What Moodle needs back from one student's row of a grading worksheet. Their answer is left out."""

    __tablename__ = "worksheet_rows"

    activity_id: Mapped[int] = owning_activity(primary_key=True)
    member_id: Mapped[int] = owner("members", primary_key=True, index=True)
    cells: Mapped[dict[str, Any]]
