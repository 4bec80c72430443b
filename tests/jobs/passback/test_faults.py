"""Delivery when the LMS, the network or the worker fails."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from jobs.passback.column import LmsColumn
from jobs.passback.posts import DOUBTED_TURNS
from lti.errors import LmsError, Reason
from runtime.database import now
from runtime.queue import Job
from tests.jobs.classroom import Passbacks


class KilledError(Exception):
    pass


@pytest.fixture(params=["moodle", "canvas"])
def room(request, live, monkeypatch):
    monkeypatch.setattr("jobs.passback.turn.TURN_SECONDS", 90)  # So that a slow machine cuts no turn short.
    return Passbacks(live, request.param)


def approve_class(room, size):
    people = [room.course.enrol(f"Student {number}") for number in range(size)]
    return {person: room.approve(room.submit(person)) for person in people}


def assert_delivered_once(room, people, score=5):
    assert set(room.states()) == {"confirmed"}
    for grade in map(room.lms_activity.grade, people):
        assert (grade.score, len(grade.comments)) == (score, 1)
        assert grade.attempts == (room.platform == "canvas")


def test_a_dropped_reply_is_resolved_by_reading_not_by_posting_again(room):
    room.site.faults.add("scores", "drop_reply", times=1)
    room.approve()
    room.finish()
    assert_delivered_once(room, [room.ana])
    assert len(room.lms_activity.posts) == 1


def test_a_mark_changed_while_a_reply_was_lost_is_no_conflict(room):
    room.site.faults.add("scores", "drop_reply", times=1)
    work = room.approve()
    room.run()
    room.mark(work, (1, 1))
    room.finish()
    assert (room.states(), room.grade.score) == (["confirmed"], 10)


@pytest.mark.parametrize("posted", [0, 2, 3])
def test_a_killed_worker_doubles_and_loses_nothing(room, monkeypatch, posted):
    people, send = approve_class(room, 3), LmsColumn.send

    def die(column, posts, ends):
        send(column, posts[:posted], ends)
        raise KilledError

    with monkeypatch.context() as patch, pytest.raises(KilledError):
        patch.setattr(LmsColumn, "send", die)
        room.turn()
    room.turn()
    assert len(room.lms_activity.posts) == posted, "the lease holds off other workers"
    room.finish()
    assert_delivered_once(room, people)
    assert len(room.lms_activity.posts) == 3


def test_a_worker_that_outlives_its_lease_cannot_post_an_older_grade(room, monkeypatch):
    work, send = room.approve(), LmsColumn.send

    def stall(column, posts, ends):
        monkeypatch.undo()
        room.mark(work, (1, 1))
        room.finish()
        return send(column, posts, ends)

    monkeypatch.setattr(LmsColumn, "send", stall)
    room.turn()
    assert room.lms_activity.posts[-1].status >= 400
    assert_delivered_once(room, [room.ana], score=10)


def test_workers_that_run_at_once_post_each_grade_once(room):
    people = approve_class(room, 6)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(room.live.worker.run, [Job.DELIVER] * 8, [room.activity.id] * 8))
    room.run()
    assert_delivered_once(room, people)
    assert len(room.lms_activity.posts) == 6


def test_an_lms_that_is_down_costs_one_call_and_is_left_alone_for_longer_each_time(room, monkeypatch):
    people, calls, pauses = approve_class(room, 5), [], []

    def time_out(*_):
        calls.append(1)
        raise LmsError(Reason.UNREACHABLE)

    with monkeypatch.context() as patch:
        patch.setattr(room.live.services.lms, "post_score", time_out)
        for _ in range(3):
            room.wait()
            room.turn()
            pauses.append(room.column().failures)
    assert (len(calls), pauses, room.column().problem) == (3, [1, 2, 3], Reason.UNREACHABLE)
    room.finish()
    assert_delivered_once(room, people)
    assert room.column().problem is None


def test_a_throttle_is_obeyed(room):
    room.site.faults.add("scores", "throttle", times=1, seconds=900)
    approve_class(room, 3)
    room.run()
    room.turn()
    assert room.column().busy_until > now() + timedelta(seconds=600)
    assert not room.lms_activity.posts


def test_an_lms_that_goes_on_refusing_the_tool_is_given_up_on(room, monkeypatch):
    calls = []

    def forbid(*_):
        calls.append(1)
        raise LmsError(Reason.NOT_AUTHORISED, 401)

    approve_class(room, 3)
    monkeypatch.setattr(room.live.services.lms, "post_score", forbid)
    room.finish()
    assert (set(room.states()), len(calls)) == ({"refused"}, DOUBTED_TURNS + 1)


def test_one_refusal_at_the_end_of_an_outage_is_still_doubted(room, monkeypatch):
    reasons = [Reason.NOT_AUTHORISED, *[Reason.UNREACHABLE] * (DOUBTED_TURNS + 1)]

    def fail(*_):
        raise LmsError(reasons.pop())

    people = approve_class(room, 3)
    with monkeypatch.context() as patch:
        patch.setattr(room.live.services.lms, "post_score", fail)
        while reasons:
            room.wait()
            room.turn()
    room.finish()
    assert_delivered_once(room, people)


def test_a_timestamp_that_the_lms_finds_stale_is_tried_again(room, monkeypatch):
    def stale(*_):
        raise LmsError(Reason.STALE_TIMESTAMP, 409)

    room.approve()
    with monkeypatch.context() as patch:
        patch.setattr(room.live.services.lms, "post_score", stale)
        room.turn()
    assert (room.states(), room.delivery().reason) == (["waiting"], Reason.STALE_TIMESTAMP)
    room.finish()
    assert_delivered_once(room, [room.ana])


def test_every_grade_arrives_once_through_a_storm_of_faults(room):
    people = approve_class(room, 20)
    for kind in ("drop_reply", "error", "throttle", "throttle_403"):
        room.site.faults.add("*", kind, rate=0.08)
    room.turn()
    room.site.expire_tokens()
    room.finish()
    assert len(room.site.faults.fired) > 5
    assert_delivered_once(room, people)


def test_a_class_costs_few_calls_beyond_its_posts(room):
    people = approve_class(room, 25)
    room.run()
    assert_delivered_once(room, people)
    assert (room.site.calls["scores"], room.site.calls["results"]) == (25, 2)
    room.check()
    assert (room.site.calls["scores"], room.site.calls["results"]) == (25, 3)


@pytest.mark.parametrize(("status", "reason"), [(403, Reason.STUDENT_REFUSED), (404, Reason.NOT_A_STUDENT)])
def test_a_refusal_about_one_student_holds_up_nobody_else(live, status, reason):
    room = Passbacks(live, "canvas")
    room.as_another_lms()
    room.lms_activity.column.refusals[room.ana] = status
    room.approve()
    room.run()
    people = approve_class(room, 2)
    room.run()
    assert [room.lms_activity.grade(person).score for person in people] == [5, 5]
    room.finish()
    assert (room.states(), room.delivery().reason) == (["refused", "confirmed", "confirmed"], reason)
    assert room.column().problem is None
    room.lms_activity.column.refusals.clear()
    room.retry()
    assert room.grade.score == 5


def test_a_check_that_meets_an_outage_is_still_made(room):
    room.approve()
    room.run()
    room.override(9)
    room.site.faults.add("results", "error", times=1)
    room.check()
    room.finish()
    assert room.states() == ["conflict"]
