"""Which workers are alive, as each last told the database."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import JSON, delete, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from runtime.database import Base, now, transaction

BEAT_SECONDS = 15
PRESUMED_DEAD = timedelta(minutes=1)


class Heartbeat(Base):
    __tablename__ = "heartbeats"

    worker: Mapped[str] = mapped_column(primary_key=True, doc="Its host and process id.")
    seen_at: Mapped[datetime]
    failing_jobs: Mapped[int]
    stopped_stages: Mapped[list[int]] = mapped_column(JSON, server_default="[]", doc="Stages of scoring.")
    language_model: Mapped[str | None] = mapped_column(doc="The name of one that it sends answers to.")


def beat(
    session: Session,
    worker: str,
    failing_jobs: int,
    stopped_stages: Iterable[int] = (),
    language_model: str | None = None,
) -> None:
    with transaction(session):
        session.merge(
            Heartbeat(
                worker=worker,
                seen_at=now(),
                failing_jobs=failing_jobs,
                stopped_stages=sorted(stopped_stages),
                language_model=language_model,
            )
        )


def sign_off(session: Session, worker: str) -> None:
    with transaction(session):
        session.execute(delete(Heartbeat).filter_by(worker=worker))


def living(session: Session) -> list[Heartbeat]:
    return list(session.scalars(select(Heartbeat).where(Heartbeat.seen_at > now() - PRESUMED_DEAD)))
