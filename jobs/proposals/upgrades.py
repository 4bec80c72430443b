"""Reading answers again once the scorer, or its setting, has changed. Old proposals stand until then."""

from sqlalchemy import ColumnElement, Select, select, update
from sqlalchemy.orm import Session

from coursework.changes import changing
from coursework.tables import Activity, Answer, Proposal, Question
from jobs.proposals.proposer import Proposer
from jobs.proposals.scoring import take_turn
from jobs.proposals.slow_stages import UNHURRIED_AT_ONCE
from runtime.database import transaction
from runtime.queue import Job, wake


def reread_after_upgrade(session: Session, proposer: Proposer) -> None:
    """Fully marked questions are read again too, since their marks go on teaching."""
    # Found before any lock is taken: this looks at every answer, and students are handing in meanwhile.
    asked = select(Answer.question_id).where(Answer.current, _outdated(proposer))
    activities = select(Question.activity_id).where(Question.id.in_(asked))
    for activity_id in session.scalars(activities.distinct()).all():
        with transaction(session):
            session.execute(update(Activity).filter_by(id=activity_id).values(outdated=True))


def awaiting() -> Select[int]:
    """A few activities at a time, beginning with those that are still being marked."""
    unmarked = select(Answer.id).join(Answer.question).where(Answer.current, ~Answer.decision.has())
    being_marked = unmarked.where(Question.activity_id == Activity.id).exists()
    outdated = select(Activity.id).where(Activity.outdated).order_by(being_marked.desc(), Activity.id.desc())
    return select(outdated.limit(UNHURRIED_AT_ONCE).subquery().c.id)


def reread(session: Session, proposer: Proposer, activity_id: int) -> None:
    activity = session.get(Activity, activity_id)
    if activity is None or not activity.outdated:
        return
    is_unfinished = take_turn(session, proposer, activity, Answer.current & _outdated(proposer))
    with changing(session, activity) as change:
        change.activity.outdated = is_unfinished
        for each in session.scalars(awaiting()):
            wake(session, Job.REREAD, each)


def _outdated(proposer: Proposer) -> ColumnElement[bool]:
    return ~Answer.unscored & Answer.proposal.has(Proposal.model_version != proposer.version)
