"""Huey queues. Rows are the truth and a task only says where to look, so a lost one costs a short delay."""

import logging
import time
from collections.abc import Callable
from enum import Enum, StrEnum

from huey import Huey, PostgresHuey, SqliteHuey
from sqlalchemy import event, make_url
from sqlalchemy.orm import Session

from runtime.settings import Settings

log = logging.getLogger(__name__)

# A task that has not started by now may have died with its worker, so it can be queued again.
PRESUMED_LOST_SECONDS = 30


class Lane(StrEnum):
    """Each lane has its own threads, so a slow LMS never holds up scoring, nor an import either."""

    SCORING = "scoring"
    LMS = "lms"
    CHORES = "chores"


class Job(Enum):
    """A kind of background work: the kind of row whose id it takes, its lane and its priority."""

    TRY = ("trial", Lane.SCORING, 4)
    PRACTISE = ("assignment", Lane.SCORING, 3)
    LEARN = ("question", Lane.SCORING, 2)
    SCORE = ("assignment", Lane.SCORING, 1)
    READ_ROSTER = ("course", Lane.LMS, 2)
    DELIVER = ("assignment", Lane.LMS, 1)
    IMPORT = ("import", Lane.CHORES, 1)

    def __init__(self, subject: str, lane: Lane, priority: int) -> None:
        self.lane = lane
        self.priority = priority


class Queue:
    def __init__(self, settings: Settings) -> None:
        self.lanes = {lane: _huey(settings, lane) for lane in Lane}
        self.handler: Callable[[Job, int], None] | None = None
        self._tasks = {lane: huey.task(name="run")(self._runner()) for lane, huey in self.lanes.items()}

    def push(self, job: Job, row_id: int) -> None:
        """Queue the job, unless it is waiting already. Never raises: the sweep makes up for a failure."""
        huey, key = self.lanes[job.lane], f"{job.name}:{row_id}"
        try:
            queued_at = huey.get(key, peek=True)
            if queued_at is None or time.time() - queued_at > PRESUMED_LOST_SECONDS:
                huey.put(key, time.time())
                self._tasks[job.lane](job.name, row_id, priority=job.priority)
        except Exception:
            log.exception("could not queue %s", key)

    def attach(self, session: Session) -> Session:
        """Queue what `wake` asks for on this session, once its cause is committed."""

        def push_all(session: Session) -> None:
            if session.in_nested_transaction():
                return
            for job, row_id in session.info.pop("wake", ()):
                self.push(job, row_id)

        event.listen(session, "after_commit", push_all)
        return session

    def _runner(self) -> Callable[[str, int], None]:
        def run(name: str, row_id: int) -> None:
            assert self.handler is not None, "only a worker runs tasks"
            job = Job[name]
            self.lanes[job.lane].delete(f"{name}:{row_id}")
            self.handler(job, row_id)

        return run


def wake(session: Session, job: Job, row_id: int) -> None:
    """Ask for a job to run after this session's transaction commits."""
    session.info.setdefault("wake", set()).add((job, row_id))


def _huey(settings: Settings, lane: Lane) -> Huey:
    url = make_url(settings.database)
    if url.get_backend_name() == "sqlite":
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return SqliteHuey(
            lane.value, filename=str(settings.data_dir / "queue.db"), results=False, fsync=False
        )
    dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
    return PostgresHuey(lane.value, dsn=dsn, results=False)
