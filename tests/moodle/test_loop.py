"""The whole loop, from registering the tool to a student's feedback."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from commands.demo import SAMPLE
from coursework.tables import Delivery, DeliveryState, Stage
from exchange.loading.file_pair import read_pair
from tests.browser.loop_steps import approve, hand_in

pytestmark = [pytest.mark.moodle, pytest.mark.browser]

STUDENTS = ("Ada", "Bram", "Cleo")
COMMENT = "Say more about the second one."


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


def test_from_registration_to_feedback(live, moodle, room, tmp_path):
    questions, answers = class_work()
    teacher, course, activity = room.teacher, room.course, room.add_activity("Short answers", questions)

    students = {name: room.log_in(name) for name in STUDENTS}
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
