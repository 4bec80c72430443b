"""Makes a job that keeps failing wait longer each time.

Huey's retries would not: the sweep queues a new task for the same job, and their delay has no upper limit.
"""

import time
from collections.abc import Hashable
from threading import Lock

from cachetools import TTLCache

LONGEST_WAIT_SECONDS = 30


class Backoff:
    def __init__(self) -> None:
        # A job that is no longer owed is never tried again, so its entry has to lapse.
        self._waits: TTLCache[Hashable, tuple[float, float]] = TTLCache(10_000, 4 * LONGEST_WAIT_SECONDS)
        self._lock = Lock()

    def __len__(self) -> int:
        with self._lock:
            return len(self._waits)

    def is_waiting(self, job: Hashable) -> bool:
        with self._lock:
            _, until = self._waits.get(job, (0, 0))
        return time.monotonic() < until

    def failed(self, job: Hashable) -> None:
        with self._lock:
            last, _ = self._waits.get(job, (0.5, 0))
            wait = min(2 * last, LONGEST_WAIT_SECONDS)
            self._waits[job] = wait, time.monotonic() + wait

    def succeeded(self, job: Hashable) -> None:
        with self._lock:
            self._waits.pop(job, None)
