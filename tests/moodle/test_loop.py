"""The whole loop against a real, throwaway Moodle on loopback. It leaves a course, users and a tool there."""

import os
import secrets
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from commands.demo import SAMPLE
from coursework.tables import Delivery, DeliveryState, Stage
from exchange.loading.file_pair import read_pair
from lti.invitations import invite
from tests.browser.loop_steps import approve, hand_in, set_up
from tests.moodle.pages import Moodle

pytestmark = [pytest.mark.moodle, pytest.mark.browser]

STUDENTS = ("Ada", "Bram", "Cleo")
COMMENT = "Say more about the second one."


@pytest.fixture
def moodle(chromium):
    moodle = Moodle(chromium, os.environ["MARKALIGN_TEST_MOODLE"])
    yield moodle
    moodle.close()


def class_work():
    """Two questions with their model answers, and what each student writes."""
    folder = Path(os.environ.get("MARKALIGN_TEST_ANSWERS", SAMPLE))
    questions, answers, _ = read_pair(folder / "questions.jsonl", folder / "answers.jsonl")
    asked = [question for question in questions if question.references][:2]
    texts = [[answer.text for answer in answers if answer.question == each.id] for each in asked]
    notes = [(each.prompt, f"2 marks: {each.references[0]}") for each in asked]
    return notes, dict(zip(STUDENTS, zip(*texts, strict=False), strict=False))


def confirmed(live, stage):
    query = select(Delivery).filter_by(stage=stage, state=DeliveryState.CONFIRMED)
    return live.session.scalars(query).all()


def test_from_registration_to_feedback(live, moodle, tmp_path):
    run, password = secrets.token_hex(3), f"Aa1-{secrets.token_hex(8)}"
    questions, answers = class_work()
    admin = moodle.log_in(
        os.environ.get("MARKALIGN_TEST_MOODLE_ADMIN", "admin"), os.environ["MARKALIGN_TEST_MOODLE_PASSWORD"]
    )
    course = moodle.create_course(admin, f"Loop {run}")
    people = [(f"{name.lower()}{run}", name, "Invented", "student") for name in (*STUDENTS, "Dara")]
    moodle.enrol(
        admin, f"Loop {run}", [(f"tess{run}", "Tess", "Invented", "editingteacher"), *people], password
    )
    tool_id = moodle.register_tool(admin, invite(live.services.database, live.settings, "Moodle"))

    teacher = moodle.log_in(f"tess{run}", password)
    set_up(moodle.select_content(teacher, course, tool_id), "Short answers", questions)
    activity = moodle.save_activity(teacher)

    students = {name: moodle.log_in(f"{name.lower()}{run}", password) for name in STUDENTS}
    for name, page in students.items():
        hand_in(moodle.launch(page, activity), answers[name])
    provisional = live.until(lambda: confirmed(live, Stage.PROVISIONAL))[0]
    name, proposed = provisional.member.name, provisional.score
    student = students[name.split()[0]]
    expect(moodle.grade_cell(teacher, course, name)).to_contain_text(f"{proposed:.2f}")
    teacher.screenshot(path=tmp_path / "1-provisional.png")
    expect(moodle.own_grades(student, course)).to_contain_text("rovisional")

    tool = moodle.launch(teacher, activity)
    expect(tool.get_by_role("row", name="Dara Invented")).to_contain_text("Not handed in")
    teacher.screenshot(path=tmp_path / "2-class.png")
    cell = moodle.grade_cell(teacher, course, name)
    cell.get_by_role("button").click()
    teacher.get_by_role("menuitem", name="Grade analysis").click()
    tool = teacher.frame_locator("#contentframe")
    expect(tool.get_by_role("heading", name=name)).to_be_visible()
    shares, final = (["All", "Half"], "3.00") if proposed != 3 else (["All", "None"], "2.00")
    approve(tool, shares, COMMENT)
    live.until(lambda: confirmed(live, Stage.FINAL))
    teacher.screenshot(path=tmp_path / "3-work.png")
    expect(moodle.grade_cell(teacher, course, name)).to_contain_text(final)
    teacher.screenshot(path=tmp_path / "4-approved.png")

    grades = moodle.own_grades(student, course)
    expect(grades).to_contain_text(COMMENT)
    expect(grades).not_to_contain_text("rovisional")
    tool = moodle.launch(student, activity)
    expect(tool.locator(".point.earned")).to_be_visible()
    expect(tool.locator("mark").first).to_be_visible()
    student.screenshot(path=tmp_path / "5-feedback.png")
