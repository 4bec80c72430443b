"""What students write besides their answers: drafts and appeals."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from coursework.tables.answers import Answer
from coursework.tables.columns import choice, mention, owner
from runtime.database import Base, now


class Draft(Base):
    """Unsent answers. Handing in empties the row and moves it to the next attempt, which stops late saves."""

    __tablename__ = "drafts"

    assignment_id: Mapped[int] = owner("assignments", primary_key=True)
    member_id: Mapped[int] = owner("members", primary_key=True, index=True)
    attempt: Mapped[int]
    texts: Mapped[dict[str, Any]] = mapped_column(doc="By question id.")
    revision: Mapped[int] = mapped_column(doc="Counts saves, from every tab.")
    tab: Mapped[str] = mapped_column(doc="The page that saved last.")
    sequence: Mapped[int] = mapped_column(doc="That page's own count of its edits.")


class AppealState(StrEnum):
    OPEN = "open"
    UPHELD = "upheld"
    DECLINED = "declined"


class Appeal(Base):
    """A student's request to have one point of one answer looked at again."""

    __tablename__ = "appeals"
    __table_args__ = (UniqueConstraint("answer_id", "point_id"), Index(None, "assignment_id", "state"))

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = owner("assignments")
    answer_id: Mapped[int] = owner("answers")
    point_id: Mapped[str]
    point_text: Mapped[str] = mapped_column(doc="As the student read it; the scheme may change.")
    reason: Mapped[str]
    made_at: Mapped[datetime] = mapped_column(default=now)
    mark_before: Mapped[Decimal]

    state: Mapped[AppealState] = choice(AppealState, default=AppealState.OPEN)
    reply: Mapped[str] = mapped_column(default="")
    mark_after: Mapped[Decimal | None]
    settled_at: Mapped[datetime | None]
    settled_by_id: Mapped[int | None] = mention("members")

    answer: Mapped[Answer] = relationship()
