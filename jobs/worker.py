"""A worker process: threads that run each lane's tasks, and the sweep."""

import logging
import threading
from collections.abc import Callable
from functools import cached_property

from huey.consumer import Worker as HueyWorker
from sqlalchemy.orm import Session

from jobs import scoring
from jobs.proposer import Proposer
from jobs.services import Services
from jobs.sweep import sweep
from runtime.database import transaction
from runtime.queue import Job, Lane
from scoring.scorer import Scorer

log = logging.getLogger(__name__)

THREADS = {Lane.SCORING: 1, Lane.LMS: 4, Lane.CHORES: 1}
POLL_SECONDS = {Lane.SCORING: 0.05, Lane.LMS: 0.4, Lane.CHORES: 0.3}
SWEEP_SECONDS = 5.0


class Worker:
    def __init__(self, services: Services, scorer: Scorer | None = None) -> None:
        self.services = services
        self._scorer = scorer
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        services.queue.handler = self.run

    @cached_property
    def proposer(self) -> Proposer:
        proposer = Proposer(self._scorer or Scorer(self.services.settings.models_dir))
        with self.services.session() as session, transaction(session):
            scoring.reread_after_upgrade(session, proposer)
        return proposer

    def run(self, job: Job, row_id: int) -> None:
        handlers: dict[Job, Callable[[Session], None]] = {
            Job.PRACTISE: lambda session: scoring.score(session, self.proposer, row_id),
            Job.SCORE: lambda session: scoring.score(session, self.proposer, row_id),
            Job.LEARN: lambda session: scoring.learn(session, self.proposer, row_id),
        }
        with self.services.session() as session:
            handlers.get(job, lambda session: None)(session)

    def start(self) -> None:
        for lane, huey in self.services.queue.lanes.items():
            for _ in range(THREADS[lane]):
                self._repeat(HueyWorker(huey, self._stopping, 0.01, POLL_SECONDS[lane], 1.5).loop, 0)
        self._repeat(lambda: sweep(self.services), SWEEP_SECONDS)

    def stop(self) -> None:
        """Let the tasks in hand finish."""
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, step: Callable[[], object], pause: float) -> None:
        def loop() -> None:
            while not self._stopping.is_set():
                try:
                    step()
                except Exception:
                    log.exception("background work failed, and will be tried again")
                self._stopping.wait(pause)

        self._threads.append(thread := threading.Thread(target=loop, daemon=True))
        thread.start()
