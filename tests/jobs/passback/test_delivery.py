"""What reaches the gradebook, and whose grade stands."""

from datetime import timedelta

import pytest

from coursework.errors import OvertakenError
from coursework.passback.conflicts import settle
from coursework.tables import ConflictChoice, DeliveryProblem, Passback
from lti.errors import Reason
from runtime.database import now
from sandbox import Browser
from tests.jobs.classroom import Passbacks
from tests.world import RIGHT


@pytest.fixture(params=["moodle", "canvas"])
def room(request, live):
    return Passbacks(live, request.param)


@pytest.fixture
def canvas(live):
    return Passbacks(live, "canvas")


@pytest.fixture
def moodle(live):
    return Passbacks(live, "moodle")


def test_a_held_mark_reaches_the_gradebook_only_on_approval_and_is_read_back(room):
    work = room.mark(room.submit())
    room.run()
    assert room.grade.score is None
    assert len(room.lms_activity.posts) == {"moodle": 0, "canvas": 1}[room.platform]

    room.approve(work, comment="Which gas goes out?")
    room.turn()
    assert (room.grade.score, room.states()) == (5, ["waiting"])
    room.turn()
    assert room.states() == ["confirmed"]
    (comment,) = room.grade.comments
    assert "Which gas goes out?" in comment


def test_the_approved_grade_replaces_the_provisional_one_even_within_a_second(room):
    room.choose(Passback.PROVISIONAL)
    work = room.mark(room.submit(), (1, 1))
    room.run()
    assert room.grade.score == 10
    assert room.platform == "canvas" or "Provisional" in room.grade.comment
    room.approve(work)
    room.run()
    assert (room.grade.score, room.states()) == (5, ["confirmed"])
    assert {post.status for post in room.lms_activity.posts} == {200}
    assert "Provisional" not in "".join(room.grade.comments)


def test_a_later_attempts_provisional_number_does_not_replace_an_approved_grade(room):
    room.choose(Passback.PROVISIONAL)
    room.approve()
    room.run()
    second = room.mark(room.submit(), (1, 1))
    room.check()
    assert (room.grade.score, room.states()) == (5, ["confirmed"])
    room.approve(second, (1, 1))
    room.run()
    assert (room.grade.score, room.states()) == (10, ["confirmed"])


def test_a_new_attempt_does_not_cancel_an_approved_grade_on_its_way(moodle):
    moodle.approve()
    moodle.submit()
    moodle.run()
    assert moodle.grade.score == 5


def test_work_approved_before_any_passback_was_chosen_is_delivered(moodle):
    moodle.choose(None)
    moodle.approve()
    moodle.choose(Passback.HOLD)
    moodle.run()
    assert moodle.grade.score == 5


def test_changing_the_choice_of_passback_changes_what_is_owed(room):
    room.mark(room.submit())
    room.choose(Passback.PROVISIONAL)
    room.choose(Passback.PRACTICE)
    room.run()
    assert not room.lms_activity.posts
    room.choose(Passback.PROVISIONAL)
    room.run()
    assert room.grade.score == 5


@pytest.mark.parametrize("when", ["before we posted", "while we held", "over a provisional grade"])
def test_a_teachers_grade_is_never_replaced_unasked(room, when):
    if when == "over a provisional grade":
        room.choose(Passback.PROVISIONAL)
    if when == "before we posted":
        room.override(9)
    work = room.mark(room.submit(), (0, 0))
    room.run()
    if when != "before we posted":
        room.override(9)
    room.approve(work)
    room.finish()
    assert (room.grade.score, room.grade.set_by) == (9, "teacher")
    assert (room.states(), room.delivery().lms_score) == (["conflict"], 9)


def test_a_teachers_grade_that_equals_the_provisional_one_is_not_taken_for_ours(room):
    room.choose(Passback.PROVISIONAL)
    room.override(5)
    work = room.mark(room.submit())
    room.run()
    room.mark(work, (1, 1))
    room.finish()
    assert (room.grade.score, room.grade.set_by, room.states()) == (5, "teacher", ["conflict"])


def test_a_later_change_is_noticed_and_can_be_kept(room):
    work = room.approve()
    room.run()
    room.override(9)
    room.check()
    assert room.states() == ["conflict"]
    room.settle(work, ConflictChoice.KEEP)
    room.override(8)
    room.check()
    assert (room.states(), room.delivery().lms_score, room.grade.score) == (["kept"], 8, 8)

    room.mark(work, (1, 1))
    room.run()
    assert (room.states(), room.grade.score) == (["conflict"], 8)


def test_a_grade_cleared_in_the_lms_is_not_put_back_unasked(room):
    work = room.approve()
    room.run()
    room.override(None)
    room.mark(work, (1, 1))
    room.finish()
    assert (room.states(), room.grade.score) == (["conflict"], None)


def test_sending_ours_replaces_only_the_grade_that_the_teacher_saw(canvas):
    work = canvas.approve()
    canvas.run()
    canvas.override(9)
    canvas.check()
    with pytest.raises(OvertakenError), canvas.live.change(canvas.activity, canvas.teacher) as change:
        settle(change, work, ConflictChoice.REPLACE, "7")
    canvas.settle(work, ConflictChoice.REPLACE)
    canvas.override(8)
    canvas.run()
    assert (canvas.states(), canvas.grade.score) == (["conflict"], 8)
    canvas.settle(work, ConflictChoice.REPLACE)
    canvas.run()
    assert (canvas.states(), canvas.grade.score, len(canvas.grade.comments)) == (["confirmed"], 5, 1)


def test_a_moodle_override_wins_until_it_is_cleared(moodle):
    moodle.override(9)
    work = moodle.approve(comment="Good start.")
    moodle.run()
    moodle.settle(work, ConflictChoice.REPLACE)
    moodle.run()
    assert (moodle.states(), moodle.delivery().reason, moodle.grade.score) == (
        ["conflict"],
        DeliveryProblem.IGNORED,
        9,
    )
    moodle.lms_activity.column.clear_override(moodle.ana)
    moodle.check()
    assert (moodle.states(), moodle.grade.score) == (["confirmed"], 5)
    assert "Good start." in moodle.grade.comment


@pytest.mark.parametrize("announced_in_time", [True, False])
def test_marking_after_the_deadline_neither_makes_work_late_nor_uses_an_attempt(canvas, announced_in_time):
    canvas.lms_activity.allowed_attempts, canvas.lms_activity.late_penalty = 1, 0.2
    canvas.lms_activity.due = now() - timedelta(hours=1)
    work = canvas.submit()
    canvas.live.set(work, submitted_at=now() - timedelta(hours=2))
    if announced_in_time:
        canvas.run()
    for credits in ((1, 0), (1, 1)):
        canvas.approve(work, credits)
        canvas.run()
    assert (canvas.grade.score, canvas.grade.late, canvas.grade.attempts) == (10, False, 1)
    assert work.receipt in canvas.grade.submission_data


def test_a_grade_goes_on_the_last_attempt_when_canvas_allows_no_more(canvas):
    canvas.lms_activity.allowed_attempts = 1
    canvas.submit()
    canvas.run()
    canvas.approve(canvas.submit())
    canvas.run()
    assert (canvas.states(), canvas.grade.score, canvas.grade.attempts) == (["confirmed"], 5, 1)


def test_imported_work_is_graded_without_being_handed_in_again(canvas):
    canvas.lms_activity.due = now() - timedelta(days=7)
    work = canvas.submit()
    canvas.live.set(work, imported=True)
    canvas.run()
    canvas.approve(work)
    canvas.run()
    assert (canvas.grade.score, canvas.grade.attempts, canvas.grade.late) == (5, 0, False)


@pytest.mark.parametrize(
    ("what", "reason"), [("lms_activity", Reason.UNPUBLISHED), ("course", Reason.NOT_A_STUDENT)]
)
def test_unpublished_work_is_refused_until_the_teacher_retries(canvas, what, reason):
    getattr(canvas, what).published = False
    canvas.approve()
    canvas.finish()
    assert (canvas.states(), canvas.delivery().reason, len(canvas.lms_activity.posts)) == (
        ["refused"],
        reason,
        1,
    )
    getattr(canvas, what).published = True
    canvas.retry()
    assert (canvas.states(), canvas.grade.score) == (["confirmed"], 5)


def test_a_locked_grade_or_a_student_who_left_holds_up_nobody_else(room):
    ben, cy = room.course.enrol("Ben"), room.course.enrol("Cy")
    works = [room.approve(room.submit(person)) for person in (room.ana, ben, cy)]
    room.lms_activity.lock(room.ana)
    room.course.unenrol(ben)
    room.finish()
    assert room.states() == ["refused", "refused", "confirmed"]
    assert room.delivery().reason == Reason.LOCKED
    assert [post.status >= 400 for post in room.lms_activity.posts] == [True, True, False]
    assert works[2].approved_at
    assert room.lms_activity.grade(cy).score == 5


def test_a_column_that_the_launch_did_not_name_is_found(room):
    room.live.set(room.activity, line_item_url=None)
    room.approve()
    room.run()
    assert room.grade.score == 5
    assert room.activity.line_item_url


def test_a_deleted_or_missing_column_is_said_to_be(room):
    room.lms_activity.column.delete()
    room.approve()
    room.run()
    assert (room.states(), room.delivery().reason) == (["refused"], Reason.COLUMN_GONE)
    room.live.set(room.activity, line_item_url=None)
    room.retry()
    assert (room.states(), room.delivery().reason) == (["refused"], DeliveryProblem.NO_COLUMN)


def test_speedgrader_and_grade_analysis_open_the_students_work(room):
    room.approve()
    room.run()
    page = Browser().review(room.lms_activity, room.lms_teacher, room.ana)
    assert "/work/" in page.url
    assert RIGHT in page.words


@pytest.mark.parametrize("comment", ["Only if T<Topt, or T>Topt.", "Type &lt; & <b>see</b>"])
def test_a_comment_is_read_as_it_was_typed_and_sent_once(room, comment):
    room.site.faults.add("scores", "drop_reply", times=1)
    room.approve(comment=comment)
    room.finish()
    (shown,) = room.grade.comments
    assert shown.startswith(f"Question 1: 1 of 2. {comment}\nThat makes 1 of 2")
    assert (room.states(), len(room.lms_activity.posts)) == (["confirmed"], 1)


def test_canvas_tells_a_graders_touch_from_a_graders_grade(canvas):
    canvas.approve()
    canvas.run()
    canvas.grade.touched = True
    canvas.check()
    assert canvas.states() == ["confirmed"]
    canvas.override(1)  # The same number as ours, but out of 10.
    canvas.check()
    assert (canvas.states(), canvas.delivery().lms_score, canvas.delivery().lms_out_of) == (
        ["conflict"],
        1,
        10,
    )


def test_a_grade_is_not_confirmed_while_its_column_is_gone(moodle):
    moodle.approve()
    moodle.run()
    column = moodle.lms_activity.column
    column.delete()
    moodle.check()
    assert (moodle.states(), moodle.delivery().reason) == (["refused"], Reason.COLUMN_GONE)
    moodle.course.columns.append(column)
    moodle.retry()
    assert (moodle.states(), len(column.posts)) == (["confirmed"], 1)
