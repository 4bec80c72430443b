"""What is owed to each student's place in the gradebook."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from coursework.tables.answers import Submission
from coursework.tables.columns import choice, owner
from coursework.tables.people import Member
from runtime.database import Base, now


class Stage(StrEnum):
    SUBMITTED = "submitted"
    PROVISIONAL = "provisional"
    FINAL = "final"


class DeliveryState(StrEnum):
    WAITING = "waiting"
    CONFIRMED = "confirmed"
    CONFLICT = "conflict"
    REFUSED = "refused"


class Delivery(Base):
    """One row for a student and an assignment, so a newer grade replaces an older and cannot race it."""

    __tablename__ = "deliveries"
    __table_args__ = (UniqueConstraint("assignment_id", "member_id"), Index(None, "state", "due_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = owner("assignments")
    member_id: Mapped[int] = owner("members", index=True)
    submission_id: Mapped[int] = owner("submissions", index=True)

    revision: Mapped[int] = mapped_column(default=0, doc="Counts changes to what is owed.")
    stage: Mapped[Stage] = choice(Stage)
    score: Mapped[Decimal | None]
    out_of: Mapped[Decimal | None]
    comment: Mapped[str] = mapped_column(default="")

    state: Mapped[DeliveryState] = choice(DeliveryState, default=DeliveryState.WAITING)
    due_at: Mapped[datetime] = mapped_column(default=now)
    failures: Mapped[int] = mapped_column(default=0)
    reason: Mapped[str | None]

    member: Mapped[Member] = relationship()
    submission: Mapped[Submission] = relationship()
