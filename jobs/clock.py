"""Recovering from a clock that ran fast: no lease, pause or "last seen" may lie further ahead than it can.

Only times that make something wait are moved. A record, such as when work was handed in, is never changed,
since it may be this clock that is wrong.
"""

import logging
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select, true, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from coursework.desk.reservations import RESERVATION_LASTS
from coursework.launching.members import CLASS_LIST_READ_EVERY
from coursework.passback.deliveries import PROVISIONAL_SETTLES
from coursework.tables import (
    Course,
    Delivery,
    DeliveryState,
    GradebookColumn,
    Import,
    Member,
    Reservation,
    Trial,
)
from jobs.imports.job import HELD_FOR
from jobs.passback.posts import LONGEST_WAIT_SECONDS
from jobs.passback.turn import LEASE
from lti.errors import Reason
from lti.transport import MAX_RETRY_AFTER
from runtime.database import now, transaction
from runtime.heartbeats import Heartbeat

log = logging.getLogger(__name__)

# Two machines' clocks are never quite the same.
LEEWAY = timedelta(seconds=30)
LONGEST_WAIT = timedelta(seconds=LONGEST_WAIT_SECONDS)
LONGEST_ASKED = timedelta(seconds=MAX_RETRY_AFTER)
# The replies with which an LMS can ask for a longer wait.
MAY_ASK = (Reason.THROTTLED, Reason.LMS_FAULT)


class Bound(NamedTuple):
    """In the rows that meet `where`, a right clock never stores a time more than `ahead` of itself."""

    time: InstrumentedAttribute[Any]
    ahead: timedelta = timedelta(0)
    where: ColumnElement[bool] = true()


_WAITING = Delivery.state == DeliveryState.WAITING
BOUNDS = (
    Bound(GradebookColumn.busy_until, LONGEST_ASKED),
    Bound(GradebookColumn.busy_until, LONGEST_WAIT, GradebookColumn.problem.not_in(MAY_ASK)),
    Bound(GradebookColumn.busy_until, LEASE, GradebookColumn.holder.is_not(None)),
    Bound(
        GradebookColumn.busy_until, where=GradebookColumn.holder.is_(None) & (GradebookColumn.failures == 0)
    ),
    Bound(GradebookColumn.checked_at),
    Bound(Delivery.due_at, LONGEST_ASKED, _WAITING),
    Bound(Delivery.due_at, LONGEST_WAIT, _WAITING & Delivery.reason.not_in(MAY_ASK)),
    Bound(Delivery.due_at, PROVISIONAL_SETTLES, _WAITING & (Delivery.failures == 0)),
    Bound(Course.class_list_read_at),
    Bound(Course.class_list_due_at, max(CLASS_LIST_READ_EVERY.values())),
    Bound(Member.launched_at),
    Bound(Import.held_until, HELD_FOR),
    Bound(Import.class_list_asked_at),
    Bound(Reservation.until, RESERVATION_LASTS),
    Bound(Trial.created_at),
    Bound(Heartbeat.seen_at),
)


def correct_future_times(session: Session) -> None:
    for time, ahead, where in BOUNDS:
        wrong = where & (time > now() + ahead + LEEWAY)
        if session.scalar(select(time).where(wrong).limit(1)):
            log.warning("%s was in the future, so a clock is or was wrong", time)
            with transaction(session):
                correction = update(time.class_).where(wrong).values({time: now()})
                session.execute(correction, execution_options={"synchronize_session": False})
