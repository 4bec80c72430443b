"""A lock that every process holds while it uses the database, and that a restore needs to itself.

The system frees it when its holders end, however they end. A forked web process shares its parent's.
"""

import fcntl
import logging
import os
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from sqlalchemy import make_url

from runtime.postgresql import TIMEOUTS, dsn_of, has_hung_up
from runtime.settings import Settings

if TYPE_CHECKING:
    import psycopg

log = logging.getLogger(__name__)

ADVISORY_LOCK = 7_052_029


class InUseError(Exception):
    pass


class UseLock:
    def __init__(self, settings: Settings, alone: bool = False) -> None:
        self._settings, self._alone = settings, alone
        self._connection: psycopg.Connection[Any] | None = None
        self._held = ExitStack()
        self._process = os.getpid()
        self._take()

    def keep(self) -> None:
        """Take it again if PostgreSQL has restarted. Call this often."""
        if self._connection is not None and has_hung_up(self._connection):
            self.release()
            try:
                self._take()
            except (OSError, InUseError):
                log.debug("the database cannot be locked yet")

    def release(self) -> None:
        # A fork that said goodbye to PostgreSQL would do so for its parent.
        if os.getpid() == self._process:
            self._held.close()

    def _take(self) -> None:
        if not (self._take_advisory() if self._settings.database_url else self._take_folder()):
            self.release()
            raise InUseError(
                "Markalign is running on this database. Stop every server, worker and other command first."
                if self._alone
                else "A backup is being restored. Try again when that has finished."
            )

    def _take_folder(self) -> bool:
        folder = os.open(self._settings.data_dir, os.O_RDONLY)
        self._held.callback(os.close, folder)
        try:
            fcntl.flock(folder, (fcntl.LOCK_EX if self._alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _take_advisory(self) -> bool:
        import psycopg  # Slow to import, and SQLite installs never need it.

        kind = "pg_try_advisory_xact_lock" if self._alone else "pg_try_advisory_xact_lock_shared"
        try:
            self._connection = psycopg.connect(dsn_of(make_url(self._settings.database)), **TIMEOUTS)
            self._held.callback(self._connection.close)
            # An open transaction's lock, since a connection pooler would keep a session's after we had gone.
            self._connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            return self._connection.execute(f"SELECT {kind}({ADVISORY_LOCK})").fetchone() == (True,)
        except psycopg.Error as error:
            raise OSError(str(error)) from None
