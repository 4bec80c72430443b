"""Queues again whatever the rows say is still owed, since Huey can lose a task."""

from sqlalchemy import Select, select

from coursework.imports import uploads
from coursework.tables import Answer, Assignment, Passback, Question
from jobs import roster, trials
from jobs.delivery.turn import awaiting_a_turn
from jobs.services import Services
from runtime.queue import Job


def owed() -> dict[Job, Select[int]]:
    """For each job, the ids that it has work on."""
    unread = select(Question.assignment_id).where(
        Question.id.in_(select(Answer.question_id).where(Answer.unread))
    )
    unscored = select(Assignment.id).where(Assignment.id.in_(unread))
    return {
        Job.PRACTISE: unscored.where(Assignment.passback == Passback.PRACTICE),
        Job.SCORE: unscored.where(Assignment.passback.is_distinct_from(Passback.PRACTICE)),
        Job.IMPORT: uploads.owed(),
        Job.TRY: trials.awaiting(Job.TRY),
        Job.PREVIEW: trials.awaiting(Job.PREVIEW),
        Job.LEARN: select(Question.id).where(Question.changes_learnt < Question.changes_told),
        Job.DELIVER: awaiting_a_turn(),
        Job.READ_ROSTER: roster.awaiting_a_retry(),
    }


def sweep(services: Services) -> None:
    with services.session() as session:
        work = [
            (job, row_id) for job, query in owed().items() for row_id in session.scalars(query.distinct())
        ]
    for job, row_id in work:
        services.queue.push(job, row_id)
