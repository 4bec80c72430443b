import re
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import delete, event, select

from coursework.authoring.schemes import revise_scheme
from coursework.tables import AppealState, Delivery, How, Member, Role, Stage
from runtime.database import now, transaction
from scoring.records import Point, Question
from tests.views.appeals.steps import MUDDLED, Case
from tests.views.student.steps import words


def test_upholding_changes_the_mark_the_gradebook_and_what_the_student_sees(world):
    case = Case(world)
    answer = case.marked(comment="See me")
    assert "Your request has been sent" in case.appeal(answer).text
    assert "CO2 is carbon dioxide." in case.staff.get("/appeals").text
    case.uphold(reply="Quite right.")
    delivery = world.session.scalar(select(Delivery))
    assert (answer.decision.how, answer.decision.comment) == (How.APPEAL, "See me")
    assert (delivery.stage, delivery.score) == (Stage.FINAL, 1)
    page = words(case.student(answer).get("/answer"))
    assert "went from 0 of 2 to 1 of 2" in page
    assert "Quite right." in page
    assert "Quite right." in case.staff.get("/appeals?answered=1").text
    assert case.uphold(reply="Again").status_code == 409


def test_declining_needs_a_reply_and_leaves_the_mark(world):
    case = Case(world)
    answer = case.marked()
    case.appeal(answer)
    assert case.reply("decline", reply=" ").status_code == 422
    case.reply("decline", reply="It must be named.")
    assert (case.appeals[0].state, answer.decision.mark) == (AppealState.DECLINED, 0)
    assert "It must be named." in case.student(answer).get("/answer").text


def test_the_cap_holds_and_a_resent_appeal_counts_once(world):
    case = Case(world, appeal_cap=1)
    answer = case.marked()
    assert [case.appeal(answer).status_code for _ in range(2)] == [200, 200]
    refused = case.appeal(answer, 1, "My other reason")
    assert "used all your requests" in refused.text
    assert "My other reason" in refused.text
    assert len(case.appeals) == 1


def test_an_appeal_needs_a_reason_a_lost_point_and_an_open_window(world):
    case = Case(world)
    answer = case.marked(credits=[0, 1])
    assert "Give your reason" in case.appeal(answer, reason=" ").text
    assert "cost you marks" in case.appeal(answer, 1).text
    world.set(answer.submission, approved_at=now() - timedelta(days=8))
    assert "are closed" in case.appeal(answer).text
    assert not case.appeals


def test_only_the_writer_appeals_and_only_an_approver_rules(world):
    case = Case(world)
    answer, other = case.marked(), case.marked("Roots")
    form = {"answer": answer.id, "point": answer.question.scheme.points[0].id, "reason": "Mine"}
    refused = case.student(other).post("/answer/appeals", form)
    assert refused.status_code == 404
    assert MUDDLED not in refused.text
    case.appeal(answer)
    assistant = world.visit(case.activity, world.member(case.activity.course, Role.ASSISTANT))
    path = f"/appeals/{case.appeals[0].id}"
    assert assistant.post(path, {"outcome": "decline", "reply": "No"}).status_code == 403
    assert Case(world).staff.post(path, {"outcome": "decline", "reply": "No"}).status_code == 404


GROUPED = Question(
    id="",
    max_score=3,
    groups={"g": 1},
    scheme=[
        Point(text="Light", weight=2),
        Point(text="Water", group="g"),
        Point(text="Air", group="g"),
        Point(text="Soil is eaten", weight=-1),
    ],
)


@pytest.mark.parametrize(
    ("credits", "typed", "index", "given", "mark"),
    [
        ([0, 1, 1, 0], None, 0, "1", "2"),
        ([0, 1, 0, 0], None, 0, "0.75", "1.75"),
        ([0, 1, 0, 0], None, 2, "1", "1"),
        ([1, 0, 0, 1], None, 3, "0", "2"),
        ([0.5, 0, 0, 0], Decimal("1.3"), 1, "1", "2.3"),
        ([1, 0, 0, 0], Decimal("0.5"), 1, "1", "1.5"),
    ],
    ids=["partly", "off the step", "group is full", "misconception", "typed above", "typed below"],
)
def test_upholding_adds_only_what_the_point_gains(world, credits, typed, index, given, mark):
    case = Case(world, GROUPED)
    answer = case.marked(credits=credits, mark=typed)
    case.appeal(answer, index)
    assert case.uphold(**{f"marks-{index}": given}).status_code == 200
    assert answer.decision.mark == Decimal(mark)


@pytest.mark.parametrize("given", ["0", "2", "NaN", ""])
def test_a_lower_or_impossible_mark_is_refused_and_the_reply_kept(world, given):
    case = Case(world)
    answer = case.marked(credits=[0.5, 0])
    case.appeal(answer)
    page = case.uphold(reply="A long reply", **{"marks-0": given})
    assert page.status_code == 422
    assert "A long reply" in page.text
    assert (answer.decision.mark, case.appeals[0].state) == (Decimal("0.5"), AppealState.OPEN)


def test_after_a_scheme_change_every_point_is_carried_over(world):
    case = Case(world)
    answer = case.marked(credits=[0, 1])
    case.appeal(answer)
    stale, scheme = case.form(), answer.question.scheme
    with world.change(case.activity) as change:
        longer = {"scheme": (Point(text="It makes sugar"), *scheme.scheme), "max_score": Decimal(3)}
        revise_scheme(change, answer.question, scheme.model_copy(update=longer))
    assert case.uphold(**stale).status_code == 409
    case.uphold()
    assert [point.awarded for point in answer.decision.points] == [0, 1, 1]


def test_alike_answers_can_be_given_the_same(world):
    case = Case(world)
    answer, identical, ahead = case.marked(), case.marked(), case.marked(credits=[1, 0])
    unlike = case.marked("Seventeen bicycles.")
    world.work()
    case.appeal(answer)
    offered = re.findall(r'name="answer" value="(\d+:\d+)"', case.uphold().text)
    assert offered == [f"{identical.id}:{identical.revision}"]
    path = f"/appeals/{case.appeals[0].id}/alike"
    form = {"answer": offered, "revision": answer.revision}
    assert "No alike answer would gain" in case.staff.post(path, form).text
    assert [each.decision.mark for each in (identical, ahead, unlike)] == [1, 1, 0]
    assert world.session.scalar(select(Delivery.score).filter_by(submission_id=identical.submission_id)) == 1
    assert case.staff.post(path, form).status_code == 409


def test_the_list_takes_no_more_queries_for_more_appeals(world):
    case, statements, counts = Case(world), [], []
    engine = world.app.extensions["markalign"].database.engine
    event.listen(engine, "before_cursor_execute", lambda *details: statements.append(details[2]))
    for _ in range(3):
        case.appeal(case.marked())
        statements.clear()
        case.staff.get("/appeals")
        counts.append(len(statements))
    assert counts[0] >= counts[1] == counts[2]


def test_the_list_copes_with_a_mark_that_was_taken_back(world):
    case = Case(world)
    answer = case.marked()
    case.appeal(answer)
    world.set(answer, decision=None)
    assert "has been taken back" in case.staff.get("/appeals").text


def test_erasing_a_student_erases_their_appeals(world):
    case = Case(world)
    answer = case.marked()
    case.appeal(answer)
    with transaction(world.session):
        world.session.execute(delete(Member).filter_by(id=answer.submission.member_id))
    assert not case.appeals


@pytest.mark.parametrize("given", ["2", "0.25", "-1"])
def test_a_refusal_names_the_range_that_the_box_shows(world, given):
    case = Case(world)
    case.appeal(case.marked(credits=[0.5, 0]))
    page = words(case.uphold(**{"marks-0": given}))
    assert "From 0.5 to 1" in page and "Give point 1 from 0.5 to 1." in page


def test_the_class_is_not_all_done_while_an_appeal_waits(world):
    case = Case(world, passback=None)
    case.appeal(case.marked())
    page = words(case.staff.get("/class"))
    assert "All done" not in page and "One appeal still needs an answer." in page
    case.reply("decline", reply="It must be named.")
    assert "All done" in words(case.staff.get("/class"))
