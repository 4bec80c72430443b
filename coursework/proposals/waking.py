"""Telling the worker that answers await a proposal, or that there are decisions to learn from."""

from coursework.changes import Change
from coursework.tables import Passback, Question
from runtime.queue import Job, wake


def wake_scorer(change: Change) -> None:
    # In practice a student is watching for the result.
    job = Job.PRACTISE if change.activity.passback is Passback.PRACTICE else Job.SCORE
    wake(change.session, job, change.activity.id)


def teach_scorer(change: Change, question: Question) -> None:
    question.changes_told += 1
    wake(change.session, Job.LEARN, question.id)
