from datetime import UTC, datetime, timedelta

import pytest
import urllib3

from sandbox.canvas_grades import EXTENSION


def ago(**amount):
    return (datetime.now(UTC) - timedelta(**amount)).isoformat()


@pytest.mark.parametrize(
    ("given", "progress", "score", "state"),
    [
        (7, "FullyGraded", 7, "graded"),
        (None, "FullyGraded", None, "submitted"),
        (7, "PendingManual", 7, "pending_review"),
        (None, "PendingManual", None, "pending_review"),
        (7, "Pending", None, "submitted"),
        (None, "Failed", None, "submitted"),
        (12, "FullyGraded", 12, "graded"),
    ],
)
def test_what_each_progress_does_to_an_earlier_grade(canvas, given, progress, score, state):
    canvas.post(3)
    assert "resultUrl" in canvas.post(given, progress).json()
    assert (canvas.grade.score, canvas.grade.state) == (score, state)
    assert canvas.results()[0].get("resultScore") == given


@pytest.mark.parametrize("switch", ["preserve_score", "prioritize_non_tool_grade"])
def test_the_result_holds_numbers_that_never_reached_the_gradebook(canvas, switch):
    canvas.post(3)
    assert canvas.post(8, **{EXTENSION: {switch: True}}).ok
    assert (canvas.grade.score, canvas.results()[0]["resultScore"]) == (3, 8)
    canvas.post(None, "PendingManual", **{EXTENSION: {switch: True}})
    assert canvas.grade.score == (3 if switch == "preserve_score" else None)


def test_a_plain_approval_after_the_due_date_makes_work_late(canvas):
    canvas.activity.due, canvas.activity.late_penalty = datetime.now(UTC) - timedelta(hours=1), 0.2
    handed_in = {"submission": {"submittedAt": ago(hours=2)}}
    canvas.post(None, "PendingManual", **handed_in)
    canvas.post(8, **handed_in)
    canvas.post(8, **{EXTENSION: {"new_submission": False}})
    assert (canvas.grade.attempts, canvas.grade.late, canvas.grade.score) == (1, False, 8)
    canvas.post(8)
    assert (canvas.grade.attempts, canvas.grade.late, canvas.grade.score) == (2, True, 6)


def test_the_attempt_limit(canvas):
    canvas.activity.allowed_attempts = 1
    canvas.post(5)
    assert "maximum number of allowed attempts" in canvas.post(6).text
    assert canvas.post(6, **{EXTENSION: {"new_submission": False}}).ok


def test_a_repeated_post_doubles_its_comment_and_an_older_one_is_refused(canvas):
    stamp = ago(seconds=5)
    assert [canvas.post(5, comment="Good", timestamp=stamp).status_code for _ in range(2)] == [200, 200]
    assert canvas.grade.comments == ["Good", "Good"]
    assert "before last updated timestamp" in canvas.post(6, timestamp=ago(seconds=9)).text


def test_a_teachers_grade_shows_in_the_result_and_is_overwritten_silently(canvas):
    stamp = ago(minutes=1)
    canvas.post(5, "PendingManual", timestamp=stamp)
    canvas.activity.override(canvas.ana, 9)
    assert (canvas.results()[0]["resultScore"], canvas.grade.state) == (9, "graded")
    canvas.post(5, timestamp=stamp)
    assert (canvas.grade.score, canvas.grade.set_by) == (5, "tool")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda school: setattr(school.activity, "published", False), "still unpublished"),
        (lambda school: setattr(school.course, "published", False), "not a student"),
        (lambda school: setattr(school.course, "concluded", True), "has concluded"),
        (lambda school: school.course.unenrol(school.ana), "not a student"),
        (lambda school: school.activity.lock(), "closed grading period"),
    ],
)
def test_refusals_change_nothing(canvas, change, words):
    change(canvas)
    reply = canvas.post(5)
    assert (reply.status_code, canvas.grade.score, canvas.grade.attempts) == (422, None, 0)
    assert words in reply.json()["errors"]["message"]


def test_bad_values(canvas):
    assert canvas.post(-1).status_code == 422
    assert canvas.post(scoreGiven=5).status_code == 422
    assert canvas.post(5, submission={"submittedAt": ago(minutes=-5)}).status_code == 400
    assert [post.status for post in canvas.activity.posts] == [422, 422, 400]


def test_the_numeric_user_id_and_pass_fail(canvas):
    canvas.activity.pass_fail = True
    canvas.post(0.5, userId=canvas.ana.id)
    assert canvas.grade.score == 10


def test_a_second_line_item_on_a_link_never_reaches_the_gradebook(canvas):
    second = canvas.course.add_column(canvas.tool, "Draft", 10, activity=canvas.activity)
    assert canvas.post(4, column=second).ok
    assert canvas.grade.score is second.grade(canvas.ana).score is None


def test_a_user_agent_is_required(canvas):
    canvas.api.headers["User-Agent"] = urllib3.util.SKIP_HEADER
    assert canvas.post(5).status_code == 403
