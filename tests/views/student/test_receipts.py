"""Each attempt's page describes that attempt, and says when an approved mark has changed."""

from decimal import Decimal

import pytest

from coursework.answering.extensions import extend
from coursework.authoring.questions import delete_question
from coursework.imports.owners import reassign
from coursework.imports.removal import at_stake, delete_work
from coursework.marking.reweighing import reweigh, reweighing_for
from coursework.tables import Passback
from tests.views.appeals.steps import Case
from tests.views.class_tab.steps import propose
from tests.views.student.steps import Tab, enter, words
from tests.world import HALF, PLANTS, RIGHT


def test_a_teachers_unapproved_edit_is_not_called_the_softwares(world):
    case = Case(world, passback=Passback.PROVISIONAL, show_provisional=True)
    (answer,) = world.submit(case.activity, HALF).answers
    propose(world, answer, [0, 1])
    assert "1 / 2 Software proposed this" in case.page(answer)
    world.decide(answer, case.teacher, [1, 1])
    assert "2 / 2 This provisional mark includes marking that your teacher" in case.page(answer)
    assert "Software" not in case.page(answer)


@pytest.mark.parametrize("passback", [Passback.HOLD, Passback.PROVISIONAL])
def test_a_second_attempt_and_the_first_each_say_which_mark_counts(world, passback):
    case = Case(world, passback=passback, attempts=3)
    first = case.marked(credits=[0, 1])
    visitor = case.student(first)
    with world.change(case.activity, case.teacher) as change:
        extend(change, first.submission.member_id, None, 2)
    assert "Attempt 2 of 2" in case.page(first, "/answer/again")
    receipt = words(Tab(visitor).hand_in(RIGHT))
    assert "Waiting for your teacher" in receipt
    assert "You have 1 of 2 for attempt 1. That mark stands" in receipt
    assert "provisional" not in receipt
    assert "Its mark stands until" in case.page(first, "/answer/attempts/1")
    assert "Its mark counts until" in case.staff.get(f"/work/{first.submission_id}").text

    second = world.submit(case.activity, RIGHT, student=first.submission.member)
    world.decide(second.answers[0], case.teacher, [0, 0])
    world.approve(second, case.teacher)
    assert "replaces the 1 of 2 that you had for attempt 1" in case.page(first)
    assert "Attempt 1 Replaced 1 / 2" in case.page(first, "/answer/attempts/1")
    assert "does not count" in case.staff.get(f"/work/{first.submission_id}").text
    assert "Attempt 2 Replaced" in case.page(first, "/answer/attempts/2")


def test_a_resent_first_attempt_gets_its_own_receipt(world):
    _, _, visitor = enter(world, attempts=2)
    first = Tab(visitor)
    first.hand_in(HALF)
    Tab(visitor).hand_in(RIGHT)
    receipt = words(first.hand_in(HALF))
    assert "This is an earlier attempt" in receipt
    assert HALF in receipt


def test_further_attempts_are_promised_only_until_approval(world):
    _, _, visitor = enter(world, attempts=3)
    assert "Attempt 1 of up to 3, until your teacher approves" in words(visitor.get("/answer"))


def test_practice_goes_on_after_approval_and_waits_for_no_teacher(world):
    case = Case(world, passback=Passback.PRACTICE)
    answer = case.marked()
    page = words(Tab(case.student(answer)).hand_in(RIGHT))
    assert "498 tries left" in page
    assert "See your approved work" in page
    assert "Waiting for your teacher" not in case.page(answer, "/answer/attempts/2")


def test_a_blank_practice_try_points_to_no_hints(world):
    _, _, visitor = enter(world, passback=Passback.PRACTICE)
    Tab(visitor).hand_in("")
    world.work()
    page = words(visitor.get("/answer"))
    assert "Write an answer" in page
    assert "hint" not in page.lower()


def test_each_change_to_an_approved_mark_is_told(world):
    case = Case(world)
    answer = case.marked(credits=[0, 1])
    world.decide(answer, case.teacher, [0, 1], comment="Only the words differ")
    assert "changed" not in case.page(answer).split("Question 1")[0]
    world.decide(answer, case.teacher, [0, 0])
    assert "Your mark has changed. It was 1 of 2" in case.page(answer)
    world.decide(answer, case.teacher, [1, 0])
    page = case.page(answer)
    for sentence in ("total is the same", "1 went from 1 of 2 to 0 of 2", "1 went from 0 of 2 to 1 of 2"):
        assert sentence in page
    assert "for question 1 went from 1 of 2 to 0 of 2" in words(case.staff.get("/history"))


def test_a_reweighed_mark_is_told(world):
    case = Case(world)
    answer = case.marked(credits=[0, 1])
    first, second = answer.question.scheme.scheme
    case.revise(
        answer.question,
        scheme=(first, second.model_copy(update={"weight": Decimal(3)})),
        max_score=Decimal(4),
    )
    with world.change(case.activity, case.teacher) as change:
        reweigh(change, answer.question, reweighing_for(change, answer.question, answer.question.scheme))
    assert "Question 1 went from 1 of 2 to 3 of 4" in case.page(answer)


def test_changes_before_approval_are_not_told(world):
    case = Case(world)
    work = world.submit(case.activity, HALF)
    for credits in ([1, 1], [0, 1]):
        world.decide(work.answers[0], case.teacher, credits)
    world.approve(work, case.teacher)
    assert "went from" not in case.page(work.answers[0])


def test_deleted_questions_are_told(world):
    case = Case(world, PLANTS, PLANTS)
    visitor = case.student(case.marked(credits=[1, 1]))
    world.ask(case.activity, PLANTS)
    pages = []
    for _ in range(2):
        with world.change(case.activity, case.teacher) as change:
            delete_question(change, case.activity.questions[0], 1)
        pages.append(words(visitor.get("/answer")))
    assert "It was 2 of 4 when it was first approved" in pages[0]
    assert "removed a question, for which you had 2 of 2" in pages[0]
    assert "removed the questions that you had answered" in pages[1]


def test_deleted_imported_work_is_told_to_a_student_who_had_its_mark(world):
    case = Case(world, takes_answers=False)
    answer = case.marked()
    visitor, owners = case.student(answer), [answer.submission.member_id]
    world.set(answer.submission, imported=True)
    with world.change(case.activity, case.teacher) as change:
        delete_work(change, owners, at_stake(change, owners).digest)
    assert "has been taken off" in words(visitor.get("/answer"))


def test_moved_work_tells_its_old_owner_and_carries_no_approval_to_the_new(world):
    case = Case(world, attempts=2)
    answer = case.marked(credits=[0, 1])
    work, old, new = answer.submission, case.student(answer), world.member(case.activity.course)
    world.set(work, imported=True)
    with world.change(case.activity, case.teacher) as change:
        reassign(change, work, work.member_id, new.id)
    assert "has been taken off" in words(old.get("/answer"))
    page = words(world.visit(case.activity, new).get("/answer"))
    assert "1 of 2" not in page
    assert "1 attempt left" in page
