"""After a clock that ran fast has been corrected, nothing waits for it."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from coursework.tables import Reservation
from jobs.clock import correct_future_times
from jobs.passback.turn import LEASE
from lti.errors import Reason
from runtime.database import now
from tests.jobs.classroom import Passbacks

FAST = timedelta(hours=6)


@pytest.fixture(params=["moodle", "canvas"])
def room(request, live):
    return Passbacks(live, request.param)


@pytest.fixture
def moodle(live):
    return Passbacks(live, "moodle")


def correct(room):
    correct_future_times(room.session)
    room.live.refresh()


@pytest.mark.parametrize(
    ("ahead", "column", "goes"),
    [
        (FAST, {}, True),
        (FAST, {"failures": 1, "problem": Reason.THROTTLED}, True),
        (timedelta(minutes=5), {}, True),
        (timedelta(minutes=5), {"holder": "killed"}, True),
        (timedelta(minutes=20), {"failures": 1, "problem": Reason.UNREACHABLE}, True),
        (timedelta(minutes=20), {"failures": 1, "problem": Reason.THROTTLED}, False),
        (LEASE, {"holder": "working"}, False),
    ],
)
def test_a_wait_ends_if_no_right_clock_could_have_set_it(moodle, ahead, column, goes):
    moodle.approve()
    moodle.live.set(moodle.delivery(), due_at=now() + FAST)
    moodle.live.set(moodle.column(), busy_until=now() + ahead, **column)
    correct(moodle)
    moodle.run()
    assert moodle.grade.score == (5 if goes else None)


def test_work_handed_in_by_the_fast_clock_keeps_its_time_and_gets_its_grade(room):
    work, then = room.submit(), now() + FAST
    room.live.set(work, submitted_at=then)
    room.approve(work)
    correct(room)
    room.run()
    assert (work.submitted_at, room.grade.score, room.states()) == (then, 5, ["confirmed"])


@pytest.mark.parametrize("remembered", [True, False])
def test_a_time_that_the_lms_kept_from_the_fast_clock_is_outrun(room, remembered):
    work = room.approve()
    room.live.set(room.delivery(), stamped_at=now() + FAST)
    room.run()
    if not remembered:
        room.live.set(room.delivery(), stamped_at=None)
    room.mark(work, (1, 1))
    correct(room)
    room.finish()
    assert (room.grade.score, room.states()) == (10, ["confirmed"])


def test_the_class_list_is_read_and_a_reserved_answer_is_freed(moodle):
    work, course = moodle.submit(), moodle.activity.course
    moodle.live.set(course, class_list_read_at=now() + FAST, class_list_due_at=now() + FAST)
    moodle.live.set(work.member, launched_at=now() + FAST)
    moodle.live.add(
        Reservation(answer_id=work.answers[0].id, member_id=moodle.teacher.id, until=now() + FAST)
    )
    moodle.course.unenrol(moodle.ana)
    correct(moodle)
    assert max(course.class_list_due_at, moodle.session.scalar(select(Reservation.until))) <= now()
    assert not moodle.read_class_list()[moodle.ana.name].enrolled
