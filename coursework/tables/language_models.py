"""What the school's language models have earned. It holds nothing of any student."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from runtime.database import Base, now


class LanguageModelCheck(Base):
    __tablename__ = "language_model_checks"

    key: Mapped[str] = mapped_column(
        primary_key=True, doc="A digest of the address, the model and the check."
    )
    standing: Mapped[dict[str, Any]]
    checked_at: Mapped[datetime] = mapped_column(default=now)
