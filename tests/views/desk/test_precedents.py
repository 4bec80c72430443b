"""Which decisions go on counting: those on a replaced attempt do, and undone ones do not."""

import pytest

from coursework.authoring.schemes import revise_scheme
from coursework.proposals import stages
from coursework.tables import How
from scoring.records import Question
from tests.views.desk.marker import Marker, proposed_class
from tests.world import HALF, PLANTS, RIGHT, WRONG

MARKED_BEFORE = "These words were marked before"


@pytest.fixture
def activity(world):
    return world.activity()


@pytest.fixture
def teacher(world, activity):
    return Marker(world, activity)


def hand_in(world, activity, text, student=None):
    (answer,) = world.submit(activity, text, student=student).answers
    world.work()
    return answer


def test_an_unchanged_answer_keeps_its_mark_in_a_new_attempt(world, activity, teacher):
    first = hand_in(world, activity, RIGHT)
    teacher.mark(first, credits=[0, 1], mark=1, comment="See me.")
    world.approve(first.submission, teacher.member)
    second = hand_in(world, activity, RIGHT, first.submission.member)
    assert (second.decision.made, second.decision.mark, second.decision.how) == ([0, 1], 1, How.IDENTICAL)
    assert MARKED_BEFORE in teacher.cards(answers=[second.id])[0].html


def test_only_a_students_last_mark_is_followed_and_their_comment_stays_theirs(world, activity, teacher):
    first = hand_in(world, activity, RIGHT)
    student = first.submission.member
    teacher.mark(first, credits=[0, 0], mark=0, comment="See me.")
    teacher.mark(hand_in(world, activity, RIGHT, student), credits=[0, 1], mark=1, comment="See me.")
    assert hand_in(world, activity, WRONG, student).decision is None
    classmate = hand_in(world, activity, RIGHT)
    assert (classmate.decision.mark, classmate.decision.comment) == (1, "")


def test_a_replaced_attempt_teaches_under_a_new_scheme(world, activity, teacher):
    first = hand_in(world, activity, RIGHT)
    teacher.mark(first, credits=[0, 1], mark=1)
    hand_in(world, activity, WRONG, first.submission.member)
    heavier = [point.model_dump() | {"weight": 2} for point in PLANTS.points]
    scheme = Question.model_validate(PLANTS.model_dump() | {"points": heavier, "max_score": 4})
    with world.change(activity) as change:
        revise_scheme(change, change.activity.questions[0], scheme)
    again = hand_in(world, activity, RIGHT)
    assert (again.decision, again.proposal.mark) == (None, 2)
    assert [point.made for point in again.proposal.points] == [0, 1]
    assert MARKED_BEFORE in teacher.cards(answers=[again.id])[0].html


def test_undone_marks_teach_nothing_even_once_the_question_was_fully_marked(world, activity, teacher):
    answers = [hand_in(world, activity, text) for text in (WRONG, HALF)]
    untaught = [(answer.proposal.mark, answer.proposal.score) for answer in answers]
    for answer in answers:
        teacher.mark(answer, credits=[1, 1], mark=2)
        world.work()
    assert answers[0].question.strictness["marks"] == 2
    for _ in answers:
        teacher.undo()
    world.work()
    assert [(answer.proposal.mark, answer.proposal.score) for answer in answers] == untaught
    assert answers[0].question.strictness["marks"] == 0


def test_no_card_is_dealt_until_a_working_scorer_has_caught_up_with_an_undo(
    world, activity, teacher, monkeypatch
):
    monkeypatch.setattr(stages, "has_stopped", lambda *_: False)
    first, _second = (hand_in(world, activity, text) for text in (WRONG, HALF))
    teacher.mark(first, credits=[1, 1], mark=2)
    assert teacher.next() is not None
    world.work()
    teacher.undo()
    reply = teacher.call("cards", {"question": teacher.question}).json
    assert (reply["cards"], reply["learning"]) == ([], True)
    assert "Updating the proposals" in reply["end"]
    world.work()
    assert teacher.next() is not None


def test_a_blank_neither_teaches_nor_leaves_the_scorer_unsure(world, activity, teacher):
    blank = hand_in(world, activity, "")
    for card in (teacher.next(), *teacher.cards(answers=[blank.id])):
        assert card.data("kind") == "single"
        assert "unsure" not in card.html
        assert MARKED_BEFORE not in card.html


def test_a_pulled_answers_card_says_why_its_mark_is_not_the_proposal(world):
    whole = Question(id="", prompt="Which gas?", references=["oxygen"], max_score=1, step=0.5)
    activity = world.activity(questions=[whole])
    teacher = Marker(world, activity)
    proposed_class(world, activity, [f"Gas number {number}" for number in range(5)])
    while (card := teacher.next()).data("kind") == "teaching":
        assert "next likeliest" not in card.html
        teacher.save(card)
    teacher.save(card, answers=card.answers[:1], pulled=card.ids[1:])
    card = teacher.next()
    assert (card.data("mark"), "next likeliest" in card.html) == ("0.5", True)
