"""What has been erased, so that neither a restore nor an interruption can undo it."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column

from coursework.tables.columns import choice
from runtime.database import Base, now


class ErasureState(StrEnum):
    ORDERED = "ordered"
    DELETED = "deleted"
    """But SQLite's log may still hold the rows."""
    FINISHED = "finished"


class Erasure(Base):
    """Of one member, or of a whole course. It holds digests, and never a name, an address or an LMS's id."""

    __tablename__ = "erasures"

    key: Mapped[str] = mapped_column(primary_key=True, doc="The same in every backup that holds it.")
    at: Mapped[datetime] = mapped_column(default=now, index=True)
    state: Mapped[ErasureState] = choice(ErasureState, default=ErasureState.ORDERED, index=True)
    # What is to go from this database. In another, the digests find it.
    course_id: Mapped[int]
    member_id: Mapped[int | None] = mapped_column(doc="None for a whole course.")
    course_digest: Mapped[str]
    member_digests: Mapped[list[str]]
