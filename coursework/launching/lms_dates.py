"""The dates and attempts that an LMS gives one student at their launch."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy.orm import Session

from coursework.tables import Activity, Allowance, Member
from runtime.database import get_or_create, now, row_with


class LmsDates(NamedTuple):
    due_at: datetime | None
    lock_at: datetime | None
    attempts: int | None


def is_locked(unlock_at: datetime | None, clock_leeway: timedelta) -> bool:
    return unlock_at is not None and unlock_at > now() + clock_leeway


def keep_dates(session: Session, activity: Activity, student: Member, dates: LmsDates) -> None:
    key = {"activity_id": activity.id, "member_id": student.id}
    allowance = get_or_create(session, Allowance, key) if any(dates) else row_with(session, Allowance, **key)
    if allowance is not None:
        allowance.lms_due_at, allowance.lms_lock_at, allowance.lms_attempts = dates
