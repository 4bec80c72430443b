"""Which marker has which answers, and the blind samples that check the scorer."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy.orm import Mapped, mapped_column

from coursework.tables.columns import owner
from runtime.database import Base


class Hold(Base):
    """An answer that the desk has dealt to a marker. Others are not dealt it until the hold expires."""

    __tablename__ = "holds"

    answer_id: Mapped[int] = owner("answers", primary_key=True)
    member_id: Mapped[int] = owner("members", primary_key=True, index=True)
    until: Mapped[datetime]
    skipped_at: Mapped[datetime | None]
    refused: Mapped[list[str]] = mapped_column(default=list, doc="Marks of groups that it was pulled from.")


class Audit(Base):
    """One draw from a question's confident proposals. It lapses if the scheme changes."""

    __tablename__ = "audits"

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = owner("questions", index=True)
    version: Mapped[int]
    closed: Mapped[bool] = mapped_column(default=False)


class AuditItem(Base):
    """One wording that an audit covers, with its proposed mark as it stood at the draw."""

    __tablename__ = "audit_items"

    audit_id: Mapped[int] = owner("audits", primary_key=True)
    answer_id: Mapped[int] = owner("answers", primary_key=True, index=True)
    mark: Mapped[Decimal]
    sampled: Mapped[bool]
    agreed: Mapped[bool | None]
