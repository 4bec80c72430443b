"""One student's dates and attempts, and whether they may hand in now."""

from dataclasses import dataclass, field
from datetime import datetime

from flask_babel import gettext as _
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from coursework.tables import Activity, Allowance, Event, Passback, Submission
from runtime.database import now

MAX_PRACTICE_TRIES = 500

# An import can reopen approved work, whose scheme has been seen all the same: the history remembers.
_ATTEMPTS = (
    select(func.max(Submission.attempt), func.count(Submission.approved_at) + func.count(Event.id))
    .where(Submission.activity_id == bindparam("activity_id"), Submission.member_id == bindparam("member_id"))
    .outerjoin_from(Submission, Event, (Event.submission_id == Submission.id) & (Event.kind == "approved"))
    .subquery()
)
_ATTEMPTS_AND_ALLOWANCE = select(_ATTEMPTS, Allowance).outerjoin_from(
    _ATTEMPTS,
    Allowance,
    (Allowance.activity_id == bindparam("activity_id")) & (Allowance.member_id == bindparam("member_id")),
)


@dataclass(frozen=True)
class Terms:
    due_at: datetime | None
    closes_at: datetime | None
    extended: bool
    allowed: int
    used: int
    # The student has been shown the scheme, and no teacher has granted an attempt in spite of that.
    finished: bool
    at: datetime = field(default_factory=now)

    @property
    def next_attempt(self) -> int:
        return self.used + 1

    @property
    def overdue(self) -> bool:
        return self.is_late(self.at)

    @property
    def closed(self) -> bool:
        return self.closes_at is not None and self.at > self.closes_at

    def is_late(self, when: datetime) -> bool:
        return self.due_at is not None and when > self.due_at


def due_date(activity: Activity, allowance: Allowance | None) -> datetime | None:
    """The LMS's date for this student, else the activity's. An extension can only make it later."""
    if allowance is None:
        return activity.due_at
    usual = allowance.lms_due_at or activity.due_at
    if allowance.extended_to and (limit := usual or allowance.lms_lock_at):
        return max(limit, allowance.extended_to)
    return usual


def terms_from(
    activity: Activity, allowance: Allowance | None, used: int = 0, released: bool = False
) -> Terms:
    own = allowance or Allowance()
    due_at = due_date(activity, allowance)
    lock_at = own.lms_lock_at and max(own.lms_lock_at, own.extended_to or own.lms_lock_at)
    ends = [end for end in (lock_at, None if activity.accepts_late else due_at) if end]
    granted = own.granted_attempt == used + 1
    allowed = max(own.lms_attempts or activity.attempts, own.granted_attempt or 0)
    return Terms(
        due_at=due_at,
        closes_at=min(ends, default=None),
        extended=due_at is not None and due_at == own.extended_to,
        allowed=MAX_PRACTICE_TRIES if activity.passback is Passback.PRACTICE else allowed,
        used=used,
        finished=released and not granted,
    )


def terms_for(session: Session, activity: Activity, member_id: int) -> Terms:
    key = {"activity_id": activity.id, "member_id": member_id}
    used, approvals, allowance = session.execute(_ATTEMPTS_AND_ALLOWANCE, key).one()
    return terms_from(activity, allowance, used or 0, approvals > 0)


def obstacle(activity: Activity, terms: Terms) -> str | None:
    """Why the student cannot hand in now, if anything stops them."""
    if not activity.takes_answers:
        return str(
            _("This activity takes no answers here. Your feedback appears once your teacher approves it.")
        )
    if activity.opened_at is None or not activity.questions:
        return str(_("This activity is not open yet. There is nothing for you to do: come back later."))
    if terms.finished:
        return str(
            _("Your work has been marked and returned, so only your teacher can allow another attempt.")
        )
    if terms.used >= terms.allowed:
        return str(_("You have no attempts left. Your teacher can allow another."))
    if terms.closed:
        return str(_("This activity has closed. Your teacher can give you more time."))
    return None
