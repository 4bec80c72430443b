from decimal import Decimal

import pytest
from sqlalchemy import select

from coursework.tables import Delivery, DeliveryState, Role, Sample, SampleItem, WorksheetRow
from runtime.queue import Lane
from tests.exchange.samples import rows_of, sample, unzipped
from tests.views.class_tab.steps import propose
from tests.views.imports.steps import Importer, words
from tests.world import HALF, RIGHT


def records(response):
    header, *rows = rows_of(response.data)
    return [dict(zip(header, row, strict=True)) for row in rows]


def approve(files, member, credits, **chosen):
    (answer,) = files.answers(member)
    files.world.decide(answer, files.teacher, credits, **chosen)
    files.world.approve(answer.submission, files.teacher)


def test_the_worksheet_is_filled_with_approved_marks_only_from_rows_that_hold_no_answer(world):
    files = Importer(world)
    amara = files.enrol("Amara Okafor", email="student1@example.com")
    files.enrol("Ben O'Neill", email="student2@example.com")
    files.bring(sample("moodle-worksheet-graded.csv"), other_students="skip")
    assert files.visitor.get("/files/worksheet").status_code == 422

    approve(files, amara, [1, 0], comment="pH<7")

    assert "Approved marks only: 1 of 2" in words(files.visitor.get("/files"))
    (row,) = records(files.visitor.get("/files/worksheet"))
    assert (row["Identifier"], row["Grade"]) == ("Participant 15", "5")
    assert row["Feedback comments"].startswith("<p>pH<br>Question 1: 1 of 2. pH&lt;7<br>")
    assert "molecules" not in str(world.session.get(WorksheetRow, (files.activity.id, amara.id)).cells)


def test_the_canvas_file_leaves_out_unapproved_and_unlinked_students(world):
    files = Importer(world, world.activity(world.course(world.school("canvas"))))
    noor = files.enrol("Noor Lindqvist", lms_user_id="4103")
    files.enrol("Tomé D'Ávila", lms_user_id="4102")
    question = files.activity.questions[0].id
    files.bring(
        sample("canvas-classic-student-analysis.csv"), question_0=question, question_1="skip", student_0="new"
    )
    unlinked = next(a.submission.member for a in files.answers() if a.submission.member.sub is None)
    for member in (noor, unlinked):
        approve(files, member, [1, 0])

    possible, row = records(files.visitor.get("/files/canvas"))
    assert (possible["Plants"], row["ID"], row["Plants"]) == ("2", "4103", "1")


@pytest.fixture
def marked(world):
    files = Importer(world)
    ana = files.enrol("=Ana()")
    world.submit(files.activity, "=cmd()", student=ana)
    world.submit(files.activity, HALF, student=files.enrol("Ben Roy"))
    world.work([Lane.SCORING])
    world.submit(files.activity, RIGHT, student=files.enrol("Cy Tan"))
    approve(files, ana, [1, 0], comment="@good")
    return files


def test_spreadsheets_say_where_each_mark_stands(marked):
    marks, points, feedback, history = (
        records(marked.visitor.get(f"/files/out/{name}.csv"))
        for name in ("marks", "points", "feedback", "history")
    )

    assert [row["Status"] for row in marks] == ["Approved", "Proposed", "Not scored yet"]
    assert (marks[0]["Total"], marks[0]["Question 1"], marks[2]["Total"]) == ("1", "1", "")
    assert [row["Awarded"] for row in points[:2]] == ["1", "0"]
    assert (feedback[0]["Name"], feedback[0]["Answer"], feedback[0]["Comment"]) == (
        "'=Ana()",
        "'=cmd()",
        "'@good",
    )
    assert (history[0]["By"], history[0]["Kind"]) == ("Tess Teacher", "approved")


@pytest.mark.parametrize("name", ["marks", "points", "feedback", "history"])
def test_a_workbook_holds_no_formula(marked, name):
    typed = unzipped(marked.visitor.get(f"/files/out/{name}.xlsx").data)["xl/worksheets/sheet1.xml"].decode()

    assert "=Ana()" in typed
    assert "<f>" not in typed


@pytest.mark.parametrize("role", [Role.STUDENT, Role.ASSISTANT])
def test_only_an_instructor_downloads(world, role):
    activity = world.activity()
    visitor = world.visit(activity, world.member(activity.course, role))

    for path in ("/files/out/marks.csv", "/files/worksheet", "/files/canvas"):
        assert visitor.get(path).status_code == 403


def test_a_proposal_that_awaits_a_blind_check_is_in_no_download(world):
    files = Importer(world)
    sampled, other = (world.submit(files.activity, text).answers[0] for text in (RIGHT, HALF))
    propose(world, sampled, [1, 1])
    propose(world, other, [0, 1])
    sample = world.add(Sample(question_id=sampled.question_id, version=1))
    world.add(SampleItem(sample_id=sample.id, answer_id=sampled.id, mark=sampled.proposal.mark, sampled=True))

    for name, column, expected in [
        ("marks", "Total", {"", "1"}),
        ("marks", "Question 1", {"", "1"}),
        ("feedback", "Mark", {"", "1"}),
        ("points", "Name", {other.submission.member.name}),
    ]:
        assert {row[column] for row in records(files.visitor.get(f"/files/out/{name}.csv"))} == expected


@pytest.mark.parametrize("name", ["marks", "points", "feedback", "history"])
def test_a_report_is_the_same_in_small_batches(world, monkeypatch, name):
    activity = world.activity()
    teacher = world.member(activity.course, Role.INSTRUCTOR)
    for _ in range(5):
        world.decide(world.submit(activity, HALF).answers[0], teacher, (0, 1))
    visitor = world.visit(activity, teacher)
    whole = visitor.get(f"/files/out/{name}.csv").data
    for module in ("downloads", "history"):
        monkeypatch.setattr(f"coursework.reports.{module}.HELD_AT_ONCE", 2)
    assert visitor.get(f"/files/out/{name}.csv").data == whole
    assert len(whole.splitlines()) > 5


def test_downloads_and_the_class_say_who_marked_and_what_the_gradebook_holds(world):
    files = Importer(world)
    ana = files.enrol("Ana García")
    world.submit(files.activity, RIGHT, student=ana)
    approve(files, ana, [1, 0])
    delivery = world.session.scalars(select(Delivery)).one()

    def told():
        (row,) = records(files.visitor.get("/files/out/marks.csv"))
        return row["Gradebook"], "its grade is in the gradebook" in words(files.visitor.get("/class"))

    assert told() == ("Waiting", False)
    world.set(delivery, state=DeliveryState.CONFIRMED)
    assert told() == ("Has this mark", True)
    world.set(delivery, state=DeliveryState.KEPT, lms_score=Decimal(7), lms_out_of=Decimal(10))
    assert told() == ("Has its own grade, 7 of 10", False)
    (row,) = records(files.visitor.get("/files/out/feedback.csv"))
    assert (row["How marked"], row["Marked by"]) == ("Singly", "Tess Teacher")
