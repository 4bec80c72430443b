"""Append-only history."""

from datetime import datetime
from typing import Any

from sqlalchemy import false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from coursework.tables.columns import mention, owning_activity
from coursework.tables.people import Member
from runtime.database import Base, now


class Event(Base):
    """Who did what, to whose work. It holds no name or text, so it can outlive an erased person."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    activity_id: Mapped[int] = owning_activity(index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    kind: Mapped[str]
    actor_id: Mapped[int | None] = mention("members")
    automatic: Mapped[bool] = mapped_column(server_default=false(), doc="It never had an actor.")
    submission_id: Mapped[int | None] = mention("submissions")
    # For what concerns a student who may have handed nothing in.
    student_id: Mapped[int | None] = mention("members")
    question_id: Mapped[int | None] = mention("questions")
    detail: Mapped[dict[str, Any]] = mapped_column(default=dict)

    actor: Mapped[Member | None] = relationship(foreign_keys=actor_id)
