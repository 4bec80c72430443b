"""What the tool's database holds, read once the work is over."""

from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from benchmarks.drills.people import Story, Texts
from coursework.grades import grade_of
from coursework.lookups import WITH_MARKED_ANSWERS
from coursework.tables import (
    Answer,
    Delivery,
    DeliveryState,
    Draft,
    GradebookColumn,
    Member,
    Question,
    Submission,
)
from jobs.proposals.reader import UNREADABLE
from jobs.services import Services


@dataclass
class Stored:
    attempts: list[Texts] = field(default_factory=list)
    draft: Texts = field(default_factory=dict)
    score: Decimal | None = None
    approved: bool = False
    doubtful: bool = False
    unreadable: bool = False
    delivery: DeliveryState | None = None


def read_stored(services: Services, stories: Collection[Story]) -> dict[Story, Stored]:
    with services.session() as session:
        ids = {story.room.activity_id for story in stories}
        found = {activity_id: _read_activity(session, activity_id) for activity_id in ids}
    return {story: found[story.room.activity_id].get(story.person.sub, Stored()) for story in stories}


def _read_activity(session: Session, activity_id: int) -> dict[str | None, Stored]:
    found: dict[str | None, Stored] = {}
    query = select(Member.sub, Submission).join_from(Submission, Submission.member)
    query = query.where(Submission.activity_id == activity_id).order_by(Submission.attempt)
    for sub, submission in session.execute(query.options(WITH_MARKED_ANSWERS)):
        stored, grade = found.setdefault(sub, Stored()), grade_of(submission)
        stored.attempts.append({answer.question_id: answer.text for answer in submission.answers})
        stored.score, stored.doubtful = (grade.score, grade.doubtful) if grade else (None, False)
        stored.unreadable |= any(UNREADABLE in a.proposal.flags for a in submission.answers if a.proposal)
        stored.approved = submission.approved_at is not None
    drafts = select(Member.sub, Draft.texts).join_from(Draft, Member).where(Draft.activity_id == activity_id)
    for sub, texts in session.execute(drafts):
        found.setdefault(sub, Stored()).draft = {int(key): text for key, text in texts.items()}
    owed = select(Member.sub, Delivery).join_from(Delivery, Member).where(Delivery.activity_id == activity_id)
    for sub, delivery in session.execute(owed):
        found[sub].delivery = delivery.state
    return found


def count_answers(services: Services, *conditions: ColumnElement[bool]) -> int:
    with services.session() as session:
        return session.scalars(select(func.count()).select_from(Answer).where(*conditions)).one()


def unscored(services: Services) -> int:
    return count_answers(services, Answer.unscored)


def unsettled(services: Services) -> int:
    """Answers that await any stage of scoring."""
    return count_answers(services, Answer.unscored | Answer.awaited_stage.is_not(None))


def awaiting_close_reading(services: Services, question_ids: Collection[int]) -> set[int]:
    query = select(Answer.id).where(Answer.awaits_close_reading, Answer.question_id.in_(question_ids))
    with services.session() as session:
        return set(session.scalars(query))


def undelivered(services: Services, stories: Collection[Story]) -> int:
    """Grades and readings of the gradebook that are still to come, and learning that could move a grade."""
    ids = {story.room.activity_id for story in stories}
    # In the order in which one leads to the next, so that none slips between two counts.
    to_come = (
        (Question.changes_learnt < Question.changes_told) & Question.activity_id.in_(ids),
        GradebookColumn.check_wanted & GradebookColumn.activity_id.in_(ids),
        (Delivery.state == DeliveryState.WAITING) & Delivery.activity_id.in_(ids),
    )
    with services.session() as session:
        return sum(session.scalars(select(func.count()).where(each)).one() for each in to_come)
