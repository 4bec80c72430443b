"""What has happened to a student's marks since they were approved, as the history has it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, or_, select
from sqlalchemy.orm import aliased

from coursework.changes import Change
from coursework.tables import Answer, Decision, Event, Question, Submission
from coursework.visibility import Viewer
from runtime.database import insert_rows

APPROVED, CHANGED, REMOVED = "approved", "approved mark changed", "approved mark removed"
_LAST_LOSS = (
    select(Event.kind)
    .filter_by(activity_id=bindparam("activity_id"), student_id=bindparam("member_id"))
    # Deleting imported work leaves its approval with the student.
    .where(or_(*(Event.kind == kind for kind in ("work taken off", "work deleted", APPROVED))))
    .order_by(Event.id.desc())
    .limit(1)
)


class Score(NamedTuple):
    """A mark with the total that held then."""

    mark: Decimal
    out_of: Decimal


class MarkChange(NamedTuple):
    """`after` is None where the question was deleted, and `number` where it has been since."""

    at: datetime
    number: int | None
    before: Score
    after: Score | None


@dataclass(frozen=True)
class MarkHistory:
    """Of one attempt. `first` is what its student was first given, if it has ever been approved."""

    first: Score | None
    changes: Sequence[MarkChange]


def score_of(answer: Answer) -> Score | None:
    return Score(answer.decision.mark, answer.decision.out_of) if answer.decision else None


def record_change(change: Change, answer: Answer, before: Score | None) -> None:
    """Call it after any change to a decision, with the `score_of` its answer beforehand."""
    after = score_of(answer)
    if answer.submission.approved_at and before and after and before != after:
        was = {"earlier": before.mark, "earlier_out_of": before.out_of}
        change.record(CHANGED, answer.submission_id, answer.question_id, None, **was, **after._asdict())


def record_removal(change: Change, question: Question) -> None:
    """Call it before the question is deleted."""
    query = select(Answer.submission_id, Decision.mark, Decision.out_of).join(Answer.decision)
    query = query.join(Answer.submission).where(Submission.approved_at.is_not(None))
    usual = {"activity_id": change.activity.id, "kind": REMOVED, "actor_id": change.actor_id}
    events = [
        usual | {"submission_id": work, "detail": {"earlier": str(mark), "earlier_out_of": str(out_of)}}
        for work, mark, out_of in change.session.execute(query.where(Answer.question_id == question.id))
    ]
    insert_rows(change.session, Event, events)


def while_it_was_theirs() -> ColumnElement[bool]:
    """For events joined to their submissions: what an earlier owner of moved work was told is left out."""
    move, moved = aliased(Event), aliased(Submission)
    same_owner = (moved.activity_id == Submission.activity_id) & (moved.member_id == Submission.member_id)
    moves = select(move.id).join_from(moved, move, move.submission_id == moved.id).where(same_owner)
    return ~moves.where(move.kind == "work moved", move.id > Event.id).correlate(Event, Submission).exists()


def mark_history(viewer: Viewer, submission: Submission) -> MarkHistory:
    query = viewer.every_attempt(Event).join(Event, Event.submission_id == Submission.id).order_by(Event.id)
    told = Event.kind.in_((APPROVED, CHANGED, REMOVED)) & while_it_was_theirs()
    events = viewer.session.scalars(query.where(Submission.id == submission.id, told)).all()
    first = next((event for event in events if event.kind == APPROVED), None)
    numbers = viewer.activity.question_numbers
    changes = [
        MarkChange(
            event.at,
            numbers.get(event.question_id),
            _score(event, "earlier", "earlier_out_of"),
            _score(event, "mark", "out_of") if event.kind == CHANGED else None,
        )
        for event in events
        if event.kind != APPROVED
    ]
    return MarkHistory(first and _score(first, "score", "out_of"), changes)


def lost_work(viewer: Viewer, member_id: int) -> str | None:
    """For a student with no attempts: the kind of event that shows that they once had one, if any."""
    key = {"activity_id": viewer.activity.id, "member_id": member_id}
    return viewer.session.connection().scalar(_LAST_LOSS, key)


def _score(event: Event, mark: str, out_of: str) -> Score:
    return Score(Decimal(event.detail[mark]), Decimal(event.detail[out_of]))
