"""The column's maximum follows the activity's total, and where it cannot, both sides are told."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursework.authoring.questions import delete_question
from coursework.tables import Passback, Scaling
from lti.errors import LmsError, Reason
from lti.platforms import DIALECTS
from lti.scores import LmsResult
from sandbox import Browser
from scoring.records import Point, Question
from tests.jobs.classroom import Passbacks

EXTRA = Question(id="", prompt="Why?", max_score=Decimal("17.5"), scheme=[Point(text="Light", weight=17.5)])


@pytest.fixture(params=["moodle", "canvas"])
def room(request, live):
    return Passbacks(live, request.param, resizable=True)


@pytest.fixture(params=["moodle", "canvas"])
def fixed(request, live):
    return Passbacks(live, request.param)


def read_by(room, person):
    return Browser().launch(room.lms_activity, person).words


def test_the_column_takes_the_total_before_any_work_is_in(room):
    room.live.ask(room.activity, EXTRA)
    room.run()
    assert (room.lms_activity.column.maximum, room.column().maximum) == (19.5, Decimal("19.5"))
    assert room.lms_activity.column.label == "Plants"


def test_history_and_the_feedback_say_how_a_grade_was_scaled(fixed):
    fixed.approve()
    fixed.finish()
    both = f"{fixed.grade.score:g} of {fixed.lms_activity.column.maximum:g}."
    (comment,) = fixed.grade.comments
    assert f"That makes 1 of 2, which the gradebook scales to {both}\nApproved" in comment
    history = Browser().launch(fixed.lms_activity, fixed.lms_teacher).click("History").words
    assert f"1 of 2 reached the gradebook, scaled to {both}" in history


def test_a_changed_total_keeps_each_grades_share_and_grades_nobody_else(room):
    ben = room.course.enrol("Ben")
    room.approve()
    room.finish()
    assert (room.grade.score, room.lms_activity.column.maximum) == (1, 2)
    assert "scaled" not in (read_by(room, room.ana) + read_by(room, room.lms_teacher)).lower()
    assert "scales" not in room.grade.comments[0]

    room.live.ask(room.activity, EXTRA)
    room.finish()
    assert (room.grade.score, room.lms_activity.column.maximum, room.states()) == (9.75, 19.5, ["confirmed"])
    assert (len(room.grade.comments), room.lms_activity.grade(ben).score) == (1, None)
    # She was never asked the new question.
    assert "out of 19.5, so there this is scaled to 9.75" in read_by(room, room.ana)
    assert "Scaled to 9.75 / 19.5" in read_by(room, room.lms_teacher)

    with room.live.change(room.activity) as change:
        delete_question(change, change.activity.questions[1], 0)
    room.finish()
    assert (room.grade.score, room.lms_activity.column.maximum, room.states()) == (1, 2, ["confirmed"])


def test_where_the_lms_forbids_it_both_sides_read_that_the_grade_is_scaled(fixed):
    fixed.approve()
    fixed.finish()
    assert (fixed.grade.score, fixed.column().scaling) == (5, Scaling.NOT_ALLOWED)
    assert "out of 10, so there this is scaled to 5" in read_by(fixed, fixed.ana)
    assert "out of 2, and its gradebook column is out of 10" in read_by(fixed, fixed.lms_teacher)


def test_a_grade_that_a_person_typed_keeps_its_worth(room):
    ben = room.course.enrol("Ben")
    room.lms_activity.override(ben, 9)
    room.approve()
    room.finish()
    assert (room.lms_activity.grade(ben).score, room.lms_activity.column.maximum) == (9, 10)
    assert (room.grade.score, room.column().scaling) == (5, Scaling.THEIR_GRADES)
    assert "a grade that Markalign did not send" in read_by(room, room.lms_teacher)


def test_a_maximum_changed_in_the_lms_is_no_conflict(fixed):
    fixed.approve()
    fixed.finish()
    fixed.grade.touched = True
    fixed.lms_activity.column.set_maximum(40)
    fixed.check()
    assert (fixed.grade.score, fixed.states(), len(fixed.grade.comments)) == (20, ["confirmed"], 1)


def test_practice_leaves_the_column_alone(room):
    room.choose(Passback.PRACTICE)
    room.check()
    assert room.lms_activity.column.maximum == 10


def test_a_change_that_is_cut_short_is_finished(room, monkeypatch):
    room.approve()
    room.finish()
    request = room.live.services.lms.transport.request

    def lose_reply(method, *arguments, **options):
        reply = request(method, *arguments, **options)
        if method == "PUT":
            monkeypatch.undo()
            raise LmsError(Reason.UNREACHABLE)
        return reply

    monkeypatch.setattr(room.live.services.lms.transport, "request", lose_reply)
    room.live.ask(room.activity, EXTRA)
    room.run()
    assert room.column().problem == Reason.UNREACHABLE
    room.finish()
    assert (room.grade.score, room.lms_activity.column.maximum, room.states()) == (9.75, 19.5, ["confirmed"])


def test_an_lms_that_always_fails_to_change_it_still_gets_its_grades(room, monkeypatch):
    def fail(*_):
        raise LmsError(Reason.LMS_FAULT, 500)

    monkeypatch.setattr(room.live.services.lms, "set_maximum", fail)
    room.approve()
    room.finish()
    assert (room.grade.score, room.column().scaling) == (5, Scaling.NOT_ALLOWED)


@pytest.mark.parametrize(("total", "asked"), [("19.5", 20), ("8", 8), ("0.5", 1), ("140", 100)])
def test_a_deep_link_asks_moodle_for_a_maximum_that_its_form_takes(total, asked):
    assert DIALECTS["moodle"].first_maximum(Decimal(total)) == asked
    assert DIALECTS["canvas"].first_maximum(Decimal(total)) == Decimal(total)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 400), st.integers(1, 400), st.data(), st.sampled_from(sorted(DIALECTS)))
def test_our_mark_is_recognised_on_any_scale_and_no_other_is(halves, maximum, data, platform):
    out_of, column = Decimal(halves) / 2, Decimal(maximum)
    score = Decimal(data.draw(st.integers(0, halves))) / 2
    shown = round(score / out_of * column, 5)
    assert DIALECTS[platform].shows(LmsResult("s", shown, column), score, out_of, column)
    assert not DIALECTS[platform].shows(
        LmsResult("s", shown + Decimal("0.01"), column), score, out_of, column
    )
