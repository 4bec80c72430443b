"""Duplicates and course copies, with edits made before their first opening."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow, submit

pytestmark = [pytest.mark.moodle, pytest.mark.browser]

PLACED, IN_THE_DUPLICATE, SINCE = "What do plants take in?", "What do plants need?", "What feeds a plant?"


def reword(tool, prompt):
    follow(tool, "Set-up", exact=True)
    follow(tool, "Edit question 1")
    tool.locator("[name=prompt]").fill(prompt)
    submit(tool, "Save question")
    expect(tool.locator("#main").get_by_text("The question is saved.")).to_be_visible()


def test_each_copy_has_the_questions_that_were_copied(moodle, room, tmp_path):
    teacher, student = room.teacher, room.log_in("Ada")

    def is_asked(activity, prompt):
        expect(moodle.launch(student, activity).locator(".prompt")).to_have_text([prompt])

    def waits_for_the_choice(activity, place, prompt):
        expect(moodle.launch(student, activity).locator("#main").get_by_text("not open yet")).to_be_visible()
        tool = moodle.launch(teacher, activity)
        versions = tool.get_by_role("region", name="Which version did you copy?")
        versions.get_by_role("radio").nth(place).check()
        teacher.screenshot(path=tmp_path / "versions.png")
        submit(tool, "Use this version")
        is_asked(activity, prompt)

    original = room.add_activity("Plants", [(PLACED, "1 mark: Carbon dioxide")])
    moodle.duplicate(teacher, original)
    duplicate = moodle.activities(teacher, room.course)["Plants (copy)"]
    reword(moodle.launch(teacher, duplicate), IN_THE_DUPLICATE)
    is_asked(original, PLACED)

    moodle.duplicate(teacher, duplicate)
    next_year = moodle.activities(teacher, moodle.copy_course(room.admin, room.course))
    reword(moodle.launch(teacher, original), SINCE)

    waits_for_the_choice(next_year["Plants"], 1, PLACED)
    waits_for_the_choice(next_year["Plants (copy)"], 0, IN_THE_DUPLICATE)
    waits_for_the_choice(moodle.activities(teacher, room.course)["Plants (copy) (copy)"], 0, IN_THE_DUPLICATE)
    is_asked(original, SINCE)
    is_asked(duplicate, IN_THE_DUPLICATE)
