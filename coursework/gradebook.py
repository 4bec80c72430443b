"""What a teacher can ask of the gradebook: to read it again, to retry, and to settle a conflict."""

from collections.abc import Collection
from datetime import timedelta

from flask_babel import gettext as _
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.errors import ForbiddenError, OvertakenError, RefusedError
from coursework.grades import plain
from coursework.tables import Delivery, DeliveryState, Gradebook, Ruling, Submission
from runtime.database import get_or_create, now
from runtime.queue import Job, wake

# Opening a page reads the LMS again no more often than this; asking outright, than that.
FRESH_FOR_A_VISIT = timedelta(seconds=30)
FRESH_WHEN_ASKED = timedelta(seconds=2)
THROTTLED = "throttled"


def gradebook_of(change: Change) -> Gradebook:
    return get_or_create(change.session, Gradebook, {"assignment_id": change.assignment.id})


def delivery_of(session: Session, submission: Submission) -> Delivery | None:
    """The student's place in the gradebook, which follows their latest attempt."""
    key = {"assignment_id": submission.assignment_id, "member_id": submission.member_id}
    return session.scalar(select(Delivery).filter_by(**key))


def look_again(change: Change, asked: bool = False) -> None:
    """Have the column and the roster read, unless that has just been done."""
    stale = now() - (FRESH_WHEN_ASKED if asked else FRESH_FOR_A_VISIT)
    gradebook, course = gradebook_of(change), change.assignment.course
    if gradebook.checked_at is None or gradebook.checked_at < stale:
        gradebook.check_wanted = True
        wake(change.session, Job.DELIVER, change.assignment.id)
    if asked:
        _end_pause(change)
    # A staff launch reads the roster too, so a mere visit does so only when that has not worked.
    unread = course.roster_read_at is None or course.roster_problem is not None
    if course.roster_url and (unread or (asked and course.roster_read_at and course.roster_read_at < stale)):
        wake(change.session, Job.READ_ROSTER, course.id)


def retry(change: Change, member_ids: Collection[int] | None = None) -> None:
    """Try refused and failing deliveries again now: these students', or everyone's."""
    stuck = (Delivery.state == DeliveryState.REFUSED) | (
        (Delivery.state == DeliveryState.WAITING) & (Delivery.failures > 0)
    )
    query = update(Delivery).where(Delivery.assignment_id == change.assignment.id, stuck)
    if member_ids is not None:
        query = query.where(Delivery.member_id.in_(member_ids))
    change.session.execute(query.values(state=DeliveryState.WAITING, due_at=now(), failures=0, reason=None))
    _end_pause(change)


def settle(change: Change, submission: Submission, ruling: Ruling, seen: str) -> None:
    """Keep or replace the LMS's grade, which the teacher last saw as `seen`: empty for a cleared one."""
    if change.actor is None or not change.actor.may_approve(change.assignment):
        raise ForbiddenError(_("Only someone who may approve marks can choose which grade stands."))
    delivery = delivery_of(change.session, submission)
    if delivery is None or delivery.state not in (DeliveryState.CONFLICT, DeliveryState.KEPT):
        raise OvertakenError(_("There is no longer a conflict over this grade."))
    if seen != ("" if delivery.lms_score is None else plain(delivery.lms_score)):
        raise OvertakenError(_("The grade in the gradebook has changed again. Please look at it first."))
    if ruling is Ruling.REPLACE and delivery.score is None:
        raise RefusedError(_("Approve this work first, so that there is a mark to send."))
    delivery.ruling, delivery.reason = ruling, None
    if ruling is Ruling.KEEP:
        delivery.state = DeliveryState.KEPT
    else:
        delivery.state, delivery.due_at = DeliveryState.WAITING, now()
        _end_pause(change)
    kind = "gradebook grade kept" if ruling is Ruling.KEEP else "gradebook grade replaced"
    change.record(kind, delivery.submission_id, score=delivery.lms_score, out_of=delivery.lms_out_of)


def _end_pause(change: Change) -> None:
    gradebook = gradebook_of(change)
    if gradebook.holder is None and gradebook.problem != THROTTLED:
        gradebook.busy_until = now()
    wake(change.session, Job.DELIVER, change.assignment.id)
