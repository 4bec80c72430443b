"""Sharing out a slow stage's time: watched tries first, then each activity's backlog in turn."""

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from coursework.proposals.stages import SLOW_STAGES, WATCHERS_WAIT
from coursework.tables import Activity, Answer, Passback, Question, Submission
from runtime.database import now
from runtime.queue import Job, wake
from scoring.findings import Stage

# An upgrade leaves work that nobody waits for in every activity. Only so many are queued at a time.
UNHURRIED_AT_ONCE = 5


def awaiting(stage: Stage, job: Job) -> ColumnElement[bool]:
    """The answers that call for this job of the stage."""
    jobs, waits = SLOW_STAGES[stage], (Answer.awaited_stage == stage) & ~Answer.unscored
    if job is jobs.practice:
        practice = Submission.activity.has(Activity.passback == Passback.PRACTICE)
        return waits & Answer.submission.has(practice & (Submission.submitted_at > now() - WATCHERS_WAIT))
    return waits & (~Answer.decision.has() if job is jobs.backlog else Answer.decision.has())


def awaiting_job(stage: Stage, job: Job) -> ColumnElement[bool]:
    """The answers that the job may read. One for a backlog reads the marked answers too."""
    jobs, owed = SLOW_STAGES[stage], awaiting(stage, job)
    return owed | awaiting(stage, jobs.marked) if job is jobs.backlog else owed


def owed() -> dict[Job, Select[int]]:
    """For each job of each slow stage, the activities that it has work in."""
    found = {}
    for stage, jobs in SLOW_STAGES.items():
        for job in jobs:
            asked = select(Answer.question_id).where(awaiting(stage, job))
            found[job] = select(Question.activity_id).where(Question.id.in_(asked))
        found[jobs.marked] = found[jobs.marked].order_by(Question.activity_id.desc()).limit(UNHURRIED_AT_ONCE)
    return found


def wake_slow_stages(session: Session, activity: Activity) -> None:
    """Each stage's most pressing job goes to the back of its queue, behind other activities'."""
    ours = select(Answer.id).where(Answer.question_id.in_([question.id for question in activity.questions]))
    for stage, jobs in SLOW_STAGES.items():
        for job in jobs:
            applies = job is not jobs.practice or activity.passback is Passback.PRACTICE
            if applies and session.scalar(ours.where(awaiting(stage, job)).limit(1)):
                wake(session, job, activity.id)
                break
