"""A worker process: a Huey consumer for each lane, and timers for the sweep, heartbeat and housekeeping."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from cachetools import TTLCache
from huey.api import Task
from huey.consumer import Consumer
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from coursework.privacy.erasure import erase_expired
from coursework.proposals.stages import SLOW_STAGES, last_stage
from jobs.backoff import Backoff
from jobs.class_list import read_class_list
from jobs.housekeeping import tidy
from jobs.imports.job import run_import
from jobs.passback.turn import deliver
from jobs.proposals import scoring, trials, upgrades
from jobs.proposals.model_process import ModelProcess
from jobs.proposals.proposer import Proposer
from jobs.services import Services
from jobs.sweep import sweep
from runtime import heartbeats
from runtime.queue import Job, Lane
from scoring.findings import Stage
from scoring.models.pretrained import ModelError
from scoring.scorer import Scorer

log = logging.getLogger(__name__)

THREADS = {Lane.SCORING: 1, Lane.CLOSE_READING: 1, Lane.LMS: 4, Lane.CHORES: 1}
POLL_SECONDS = {Lane.SCORING: 0.05, Lane.CLOSE_READING: 0.05, Lane.LMS: 0.4, Lane.CHORES: 0.3}
GATHER_SECONDS = 1.0
SWEEP_SECONDS = 5.0
TIDY_SECONDS = 3600
CHECK_SECONDS = 60
PAUSE_AFTER_FAILURE_SECONDS = 2
SLOW_JOBS = {job: stage for stage, jobs in SLOW_STAGES.items() for job in jobs}
TRIAL_JOBS = {job: stage for stage, jobs in trials.JOBS.items() for job in jobs}


class Worker:
    def __init__(self, services: Services, scorer: Scorer | ModelProcess | None = None) -> None:
        self.services = services
        settings = services.settings
        self.proposer = Proposer(scorer or Scorer(settings.models_dir, last_stage=last_stage(settings)))
        self._checked: set[Stage] = set()
        self._has_looked_for_outdated = False
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._backoff = Backoff()
        self._recent: TTLCache[tuple[str, int], None] = TTLCache(1_000, 2 * GATHER_SECONDS, time.monotonic)
        self._gathering = threading.Lock()
        self.stopping = threading.Event()
        self._consumers: list[Consumer] = []
        self._threads: list[threading.Thread] = []
        services.queue.handler = self.run

    def run(self, job: Job, row_id: int) -> None:
        proposer = self.proposer
        handlers: dict[Job, Callable[[Session], None]] = {
            Job.PRACTISE: lambda session: scoring.score(session, proposer, row_id),
            Job.SCORE: lambda session: scoring.score(session, proposer, row_id),
            Job.REREAD: lambda session: upgrades.reread(session, proposer, row_id),
            Job.DELIVER: lambda session: deliver(session, self.services.lms, row_id),
            Job.READ_CLASS_LIST: lambda session: read_class_list(session, self.services.lms, row_id),
            Job.IMPORT: lambda session: run_import(session, row_id),
            Job.LEARN: lambda session: scoring.learn(session, proposer, row_id),
        }
        with self.services.session() as session:
            if job in SLOW_JOBS:
                scoring.read_further(session, proposer, row_id, SLOW_JOBS[job], job)
            elif job in TRIAL_JOBS:
                trials.run_trial(session, proposer, row_id, TRIAL_JOBS[job])
            else:
                handlers[job](session)

    def start(self) -> None:
        self.services.queue.handler = self.attempt
        self.services.queue.lanes[Lane.LMS].pre_execute()(self.let_grades_gather)
        for lane in Lane:
            self._consume(lane)
        self._repeat(self.sweep, SWEEP_SECONDS)
        self._repeat(lambda _session: self.check_stages(), CHECK_SECONDS)
        self._repeat(self.beat, heartbeats.BEAT_SECONDS)
        self._repeat(tidy, TIDY_SECONDS)
        self._repeat(self.forget_expired, TIDY_SECONDS)
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Let the tasks in hand finish."""
        self.stopping.set()
        for consumer in self._consumers:
            consumer.stop()
        for thread in self._threads:
            thread.join()
        with suppress(DBAPIError), self.services.session() as session:
            heartbeats.sign_off(session, self._name)

    def forget_expired(self, session: Session) -> None:
        """Apply the retention period, and drop cached answers, since some may have been erased."""
        if days := self.services.settings.retention_days:
            erase_expired(session, timedelta(days=days))
        self.proposer.forget()

    def check_stages(self) -> None:
        """Load each stage's models at the start, and again for as long as the stage has stopped."""
        reader = self.proposer.reader
        for stage in reader.stages:
            if (stage not in self._checked or stage in reader.stopped) and not self.stopping.is_set():
                reader.check(stage)
                self._checked.add(stage)

    def let_grades_gather(self, task: Task) -> None:
        """In a rush every hand-in asks for a turn at the gradebook, and each turn takes the write lock."""
        job = task.args[:2]
        with self._gathering:
            again, self._recent[job] = job in self._recent, None
        if again:
            self.stopping.wait(GATHER_SECONDS)

    def attempt(self, job: Job, row_id: int) -> None:
        """A job that fails is still owed, so the sweep brings it back."""
        key = job, row_id
        if self._backoff.is_waiting(key):
            return
        try:
            self.run(job, row_id)
        except Exception as error:
            self._backoff.failed(key)
            advice = error if isinstance(error, ModelError) else "it will be tried again"
            log.exception("%s failed for row %s: %s", job.name, row_id, advice)
        else:
            self._backoff.succeeded(key)

    def sweep(self, session: Session) -> None:
        if not self._has_looked_for_outdated:
            upgrades.reread_after_upgrade(session, self.proposer)
            self._has_looked_for_outdated = True
        sweep(self.services)

    def beat(self, session: Session) -> None:
        heartbeats.beat(session, self._name, len(self._backoff), self.proposer.reader.stopped.copy())

    def _consume(self, lane: Lane) -> None:
        huey = self.services.queue.lanes[lane]
        # PostgreSQL wakes a consumer when a task arrives, so there it pauses only after a failure.
        pause = PAUSE_AFTER_FAILURE_SECONDS if huey.storage.blocking else POLL_SECONDS[lane]
        consumer = Consumer(huey, THREADS[lane], initial_delay=pause, max_delay=pause)
        self._consumers.append(consumer)
        # `Consumer.start` would take over the process's signals, and fail outside the main thread.
        self._threads += [thread for _, thread in consumer.worker_threads]

    def _repeat(self, step: Callable[[Session], object], seconds: float) -> None:
        """Huey's periodic tasks run at most once a minute, and wait in a queue for any one worker."""

        def loop() -> None:
            while not self.stopping.is_set():
                try:
                    with self.services.session() as session:
                        step(session)
                except Exception:
                    log.exception("background work failed, and will be tried again")
                self.stopping.wait(seconds)

        self._threads.append(threading.Thread(target=loop, daemon=True))
