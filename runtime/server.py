"""gunicorn's master process, which also keeps the worker's process alive."""

import logging
import subprocess
import time
from collections.abc import Sequence
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from runtime.use_lock import UseLock

log = logging.getLogger(__name__)

STOP_SECONDS = 30
SECONDS_BETWEEN_STARTS = 3


class WorkerProcess:
    """`markalign worker` as a child, which is started again if it ends."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._may_start_at = 0.0

    def keep_alive(self) -> None:
        if (self._process and self._process.poll() is None) or time.monotonic() < self._may_start_at:
            return
        if self._process:
            log.error("the worker ended, and is being started again")
        self._may_start_at = time.monotonic() + SECONDS_BETWEEN_STARTS
        self._process = subprocess.Popen(self._command)

    def stop(self) -> None:
        if self._process is None:
            return
        self._process.terminate()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()


class Server(BaseApplication):  # type: ignore[misc]
    """Each web process is a fork, so `app` must not have opened a connection yet."""

    def __init__(self, app: object, worker: WorkerProcess | None, lock: UseLock, **options: Any) -> None:
        self._app, self.worker, self.lock, self._options = app, worker, lock, options
        super().__init__()

    def load_config(self) -> None:
        fixed = {
            "worker_class": "gthread",
            "logger_class": _RootLogger,
            "graceful_timeout": STOP_SECONDS,
            # Longer than a proxy keeps an idle connection, or it would send a request down a closing one.
            "keepalive": 75,
            "limit_request_line": 8190,
            "control_socket_disable": True,
            "on_exit": lambda _master: self.worker.stop() if self.worker else None,
        }
        for name, value in (fixed | self._options).items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self._app

    def run(self) -> None:
        _Master(self).run()


class _Master(Arbiter):  # type: ignore[misc]
    def manage_workers(self) -> None:
        super().manage_workers()
        self.app.lock.keep()
        if self.app.worker:
            self.app.worker.keep_alive()


class _RootLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
