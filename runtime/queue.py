"""Huey queues. Rows are the truth and a task only says where to look, so a lost one costs a short delay."""

import logging
import time
from collections.abc import Callable
from enum import Enum, StrEnum
from threading import Lock
from typing import Any

from huey import Huey, SqliteHuey
from huey.storage import PostgresStorage
from sqlalchemy import event, make_url
from sqlalchemy.orm import Session

from runtime.postgresql import TIMEOUTS, has_hung_up
from runtime.settings import Settings

log = logging.getLogger(__name__)

# A task that has not started by now may have died with its worker, so it can be queued again.
PRESUMED_LOST_SECONDS = 30
TABLES_LOCK = 7_052_028


class Lane(StrEnum):
    """Each lane has its own threads, so no slow LMS, import or close reading holds up quick proposals."""

    SCORING = "scoring"
    CLOSE_READING = "close-reading"
    LANGUAGE_MODEL = "language-model"
    LMS = "lms"
    CHORES = "chores"


class Job(Enum):
    """A kind of background work: the kind of row whose id it takes, its lane and its priority."""

    TRY = ("trial", Lane.SCORING, 4)
    PRACTISE = ("activity", Lane.SCORING, 3)
    LEARN = ("question", Lane.SCORING, 2)
    SCORE = ("activity", Lane.SCORING, 1)
    PREVIEW = ("trial", Lane.SCORING, 1)
    REREAD = ("activity", Lane.SCORING, 0)
    TRY_CLOSELY = ("trial", Lane.CLOSE_READING, 4)
    PRACTISE_CLOSELY = ("activity", Lane.CLOSE_READING, 3)
    PREVIEW_CLOSELY = ("trial", Lane.CLOSE_READING, 2)
    READ_CLOSELY = ("activity", Lane.CLOSE_READING, 1)
    READ_MARKED_CLOSELY = ("activity", Lane.CLOSE_READING, 0)
    ASK_ABOUT_TRIAL = ("trial", Lane.LANGUAGE_MODEL, 4)
    ASK_ABOUT_PRACTICE = ("activity", Lane.LANGUAGE_MODEL, 3)
    ASK_ABOUT_UNMARKED = ("activity", Lane.LANGUAGE_MODEL, 1)
    ASK_ABOUT_MARKED = ("activity", Lane.LANGUAGE_MODEL, 0)
    READ_CLASS_LIST = ("course", Lane.LMS, 2)
    DELIVER = ("activity", Lane.LMS, 1)
    IMPORT = ("import", Lane.CHORES, 1)

    def __init__(self, subject: str, lane: Lane, priority: int) -> None:
        self.lane = lane
        self.priority = priority


class Queue:
    def __init__(self, settings: Settings) -> None:
        self.handler: Callable[[Job, int], None] | None = None
        self._settings = settings
        self._lanes: dict[Lane, Huey] = {}
        self._tasks: dict[Lane, Callable[..., object]] = {}
        self._lock = Lock()

    @property
    def lanes(self) -> dict[Lane, Huey]:
        """Opened on first use, so that a process can start while the database is away."""
        with self._lock:
            if not self._lanes:
                self._lanes = _open_lanes(self._settings)
                for lane, huey in self._lanes.items():
                    self._tasks[lane] = huey.task(name="run")(self._runner())
                    # A consumer's thread listens on a PostgreSQL connection that no other thread can close.
                    huey.on_shutdown()(self.close)
        return self._lanes

    def close(self) -> None:
        with self._lock:
            for huey in self._lanes.values():
                huey.storage.close()

    def queued_times(self, lane: Lane) -> list[float]:
        """When each task that is still waiting was queued."""
        return [task.args[2] for task in self.lanes[lane].pending()]

    def push(self, job: Job, row_id: int) -> None:
        """Queue the job, unless it is waiting already. Never raises: the sweep makes up for a failure."""
        key = f"{job.name}:{row_id}"
        try:
            huey = self.lanes[job.lane]
            queued_at = huey.get(key, peek=True)
            if queued_at is None or time.time() - queued_at > PRESUMED_LOST_SECONDS:
                huey.put(key, time.time())
                self._tasks[job.lane](job.name, row_id, time.time(), priority=job.priority)
        except Exception:
            log.exception("could not queue %s", key)

    def attach(self, session: Session) -> Session:
        """Queue what `wake` asks for on this session, once its cause is committed."""
        session.info["queue"] = self
        return session

    def _runner(self) -> Callable[[str, int, float], None]:
        def run(name: str, row_id: int, _queued_at: float) -> None:
            assert self.handler is not None, "only a worker runs tasks"
            job = Job[name]
            self.lanes[job.lane].delete(f"{name}:{row_id}")
            self.handler(job, row_id)

        return run


def wake(session: Session, job: Job, row_id: int) -> None:
    """Ask for a job to run after this session's transaction commits."""
    session.info.setdefault("wake", set()).add((job, row_id))


@event.listens_for(Session, "after_commit")
def _push_woken(session: Session) -> None:
    if "queue" in session.info and not session.in_nested_transaction():
        for job, row_id in session.info.pop("wake", ()):
            session.info["queue"].push(job, row_id)


class _PostgresStorage(PostgresStorage):  # type: ignore[misc]
    """Huey's own finds out that the server has restarted by failing a call."""

    @property
    def conn(self) -> Any:
        if has_hung_up(connection := super().conn):
            connection.close()
        return super().conn


def _open_lanes(settings: Settings) -> dict[Lane, Huey]:
    url = make_url(settings.database)
    if url.get_backend_name() == "sqlite":
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = str(settings.data_dir / "queue.db")
        return {lane: SqliteHuey(lane.value, filename=file, results=False, fsync=False) for lane in Lane}
    import psycopg  # Slow to import, and SQLite installs never need it.

    dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
    with psycopg.connect(dsn, **TIMEOUTS) as connection:
        # Huey makes its tables as it opens, and two processes that do so together collide.
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [TABLES_LOCK])
        return {
            lane: Huey(lane.value, storage_class=_PostgresStorage, dsn=dsn, results=False, **TIMEOUTS)
            for lane in Lane
        }
