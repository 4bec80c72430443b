"""A queue for SQLite's one write lock.

SQLite makes a waiting writer sleep and try again, for up to 100 ms at a time. In a rush the lock then stands
idle while everyone sleeps, and newcomers overtake those who have waited longest. Here the kernel wakes the
next writer as soon as the last has finished, or has died. SQLite's own lock still keeps the data safe.

The log is synced after the lock is freed. Plain `synchronous=FULL` syncs while holding it, and so fails the
deadline rush on a disk that takes a few milliseconds to sync.
"""

import fcntl
import os
import sqlite3
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import exc


@cache
def _threads_turn(_path: str) -> Lock:
    return Lock()


class QueueingConnection(sqlite3.Connection):
    def __init__(self, database: str, timeout: float, **options: Any) -> None:
        super().__init__(database, timeout, **options)
        self._path, self._seconds = database, timeout
        self._turn = ExitStack()

    def await_turn(self) -> None:
        """The turn lasts until the next commit or rollback."""
        if self._path == ":memory:":
            return
        # A file lock has no time limit, so only one thread in each process ever waits for it.
        threads_turn = _threads_turn(self._path)
        if not threads_turn.acquire(timeout=self._seconds):
            raise exc.TimeoutError("another change has held the database for too long")
        with ExitStack() as turn:
            turn.callback(threads_turn.release)
            file = os.open(f"{self._path}-turn", os.O_RDONLY | os.O_CREAT, 0o644)
            turn.callback(os.close, file)
            fcntl.flock(file, fcntl.LOCK_EX)
            # Closing is not enough if a child process has a copy of the descriptor.
            turn.callback(fcntl.flock, file, fcntl.LOCK_UN)
            self._turn = turn.pop_all()

    def commit(self) -> None:
        """Returns once the change is on the disk, but lets the next writer start while it gets there."""
        pending = self.in_transaction and self._path != ":memory:"
        with self._turn:
            super().commit()
        if pending:
            # SQLite holds no lock on this file, so closing it releases none.
            with Path(f"{self._path}-wal").open("rb", 0) as log:
                os.fsync(log)

    def rollback(self) -> None:
        with self._turn:
            super().rollback()

    def close(self) -> None:
        with self._turn:
            super().close()
