"""The stages of scoring that follow the quick one, and who waits for them."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import func
from sqlalchemy.orm import Session

from coursework.tables import Answer, Question
from coursework.visibility import Viewer
from runtime import heartbeats
from runtime.database import now
from runtime.queue import Job
from runtime.settings import Settings
from scoring.findings import Stage
from scoring.methods import STAGES

# Whoever is watching for a result gets the quick one after this long.
WATCHERS_WAIT = timedelta(seconds=20)
# A slow language model would cost every try this long, and nothing else ever waits for one.
LANGUAGE_MODEL_WAIT = timedelta(seconds=8)


class StageJobs(NamedTuple):
    """Each takes an activity's id. They share the stage's lane, and come in order of priority."""

    practice: Job
    """Tries that students are watching."""
    backlog: Job
    """Activities in which an unmarked answer awaits the stage."""
    marked: Job
    """The rest, which are read only to learn from."""


SLOW_STAGES = {
    Stage.CLOSE: StageJobs(Job.PRACTISE_CLOSELY, Job.READ_CLOSELY, Job.READ_MARKED_CLOSELY),
    Stage.LANGUAGE_MODEL: StageJobs(Job.ASK_ABOUT_PRACTICE, Job.ASK_ABOUT_UNMARKED, Job.ASK_ABOUT_MARKED),
}


class Wait(NamedTuple):
    """For the close reading."""

    answers: int
    has_stopped: bool


def last_stage(settings: Settings) -> Stage:
    return STAGES[settings.scoring]


def has_stopped(session: Session, stage: Stage = Stage.CLOSE) -> bool:
    """Whether no worker can run it now."""
    return all(stage in worker.stopped_stages for worker in heartbeats.living(session))


def close_reading_wait(viewer: Viewer, question: Question | None = None) -> Wait:
    """How many unmarked answers have only a quick proposal."""
    query = viewer.answers(func.count(), to=question)
    query = query.where(Answer.awaits_close_reading, ~Answer.unscored, ~Answer.decision.has())
    answers = viewer.session.scalars(query).one()
    return Wait(answers, answers > 0 and has_stopped(viewer.session))


def keeps_watcher_waiting(session: Session, since: datetime, awaited: int | None) -> bool:
    """Whether someone who has been watching for a result `since` then should wait for the `awaited` stage."""
    longest = LANGUAGE_MODEL_WAIT if awaited == Stage.LANGUAGE_MODEL else WATCHERS_WAIT
    return awaited is not None and now() - since < longest and not has_stopped(session, Stage(awaited))
