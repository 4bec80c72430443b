"""Canvas can leave a grade out of one kind of reading. That is not a teacher clearing it."""

import pytest

from sandbox import Browser
from tests.jobs.classroom import Passbacks


@pytest.fixture
def canvas(live):
    return Passbacks(live, "canvas")


def test_the_test_students_grade_is_confirmed(canvas):
    person = canvas.course.enrol("Test Student", "test_student")
    Browser().launch(canvas.lms_activity, person)
    canvas.approve(canvas.submit(person))
    canvas.finish()
    assert (canvas.states(), canvas.lms_activity.grade(person).score) == (["confirmed"], 5)


def test_a_grade_that_the_columns_pages_skip_is_asked_for_by_name(canvas, monkeypatch):
    canvas.approve()
    canvas.finish()
    results = canvas.site.gradebook.results
    monkeypatch.setattr(
        canvas.site.gradebook, "results", lambda column, sub: results(column, sub) if sub else []
    )
    canvas.check()
    assert canvas.states() == ["confirmed"]
    canvas.override(None)
    canvas.check()
    assert canvas.states() == ["conflict"]


def test_a_merged_account_is_reported_under_another_id(canvas, monkeypatch):
    result = canvas.site.gradebook.result

    def renamed(column, person):
        found = result(column, person)
        return found and found | {"userId": "the-surviving-account"}

    monkeypatch.setattr(canvas.site.gradebook, "result", renamed)
    canvas.approve()
    canvas.finish()
    canvas.check()
    assert canvas.states() == ["confirmed"]
