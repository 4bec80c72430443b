from decimal import Decimal

import pytest
from sqlalchemy import select

from coursework.authoring.schemes import revise_scheme
from coursework.tables import Delivery, DeliveryState, How, Passback, Role, Submission
from runtime.queue import Lane
from scoring.marks import award
from scoring.records import Point, PointResult, Question, Span
from tests.views.student.steps import Tab, enter, words
from tests.world import HALF, PLANTS, RIGHT

SECRET = Question(
    id="",
    prompt="What does a plant do in photosynthesis?",
    max_score=2,
    references=["Zeta: the whole model answer"],
    scheme=[
        Point(text="Zeta intake", alternatives=["Zeta other"], feedback="Zeta note", hint="Think of gases."),
        Point(text="Gives off oxygen", hint="What do we breathe?"),
        Point(text="Zeta misconception", weight=-1, feedback="Zeta correction"),
    ],
)


def scored(world, credits, flags=(), **fields):
    """A student's visit, with one answer whose proposal has exactly these credits."""
    activity, student, visitor = enter(world, questions=[SECRET], **fields)
    submission = world.submit(activity, HALF, student=student)
    world.work()
    awards, evidence = award(SECRET, credits), [Span(start=19, end=25, text="oxygen")]
    points = [
        PointResult(
            text=point.text,
            weight=point.weight,
            made=round(2 * credit) / 2,
            awarded=got,
            credit=credit,
            evidence=evidence,
        )
        for point, got, credit in zip(SECRET.points, awards, credits, strict=True)
    ]
    world.set(
        submission.answers[0].proposal,
        awards=[point.model_dump(mode="json") for point in points],
        mark=sum(awards),
        flags=list(flags),
        flagged=bool(flags),
    )
    return submission, visitor


def release(world, submission, credits=(0, 1, 0), **chosen):
    teacher = world.member(submission.activity.course, Role.INSTRUCTOR)
    world.decide(submission.answers[0], teacher, credits, **chosen)
    world.approve(submission, teacher)


@pytest.mark.parametrize("passback", [Passback.HOLD, Passback.PROVISIONAL])
def test_nothing_of_the_scheme_is_sent_before_approval(world, passback):
    submission, visitor = scored(world, [0, 1, 0], passback=passback, show_provisional=True, attempts=2)
    teacher = world.member(submission.activity.course, Role.INSTRUCTOR)
    world.decide(submission.answers[0], teacher, [1, 1, 0], comment="Zeta comment")
    paths = ("/answer", "/answer/again", "/answer/attempts/1", "/answer/checked")
    pages = [visitor.get(path) for path in paths]
    appeal = {"answer": submission.answers[0].id, "point": "x", "reason": "Why?"}
    assert [page.status_code for page in pages] == [200] * 4
    for page in [*pages, visitor.post("/answer/appeals", appeal)]:
        for secret in ("Zeta", "Gives off", "Think of", "<mark"):
            assert secret not in page.text


@pytest.mark.parametrize(
    ("passback", "show", "flags", "shown"),
    [
        (Passback.PROVISIONAL, True, (), True),
        (Passback.PROVISIONAL, True, ("hedged",), False),
        (Passback.PROVISIONAL, False, (), False),
        (Passback.HOLD, True, (), False),
    ],
)
def test_a_provisional_number_is_shown_only_when_chosen_and_unflagged(world, passback, show, flags, shown):
    _, visitor = scored(world, [0, 1, 0], flags, passback=passback, show_provisional=show)
    page = words(visitor.get("/answer"))
    assert ("Provisional 1 / 2" in page) is shown
    assert ("/ 2" in page) is shown


def test_approved_feedback_has_points_words_and_comments(world):
    submission, visitor = scored(world, [0, 1, 0])
    release(world, submission, comment="Nearly <there>")
    page = visitor.get("/answer")
    for expected in ("Approved 1 / 2", "Zeta note 0 / 1 Not made", "Nearly <there>", "whole model answer"):
        assert expected in words(page)
    assert ">oxygen</mark>" in page.text
    assert "Zeta correction" not in page.text


@pytest.mark.parametrize(
    ("how", "credits", "said"),
    [
        (How.SINGLY, [0, 1, 0], "your teacher confirmed it"),
        (How.SINGLY, [1, 1, 0], "your teacher changed it"),
        (How.BULK, [0, 1, 0], "may not have read this answer"),
        (How.SAMPLE, [0, 1, 0], "without a proposal"),
    ],
)
def test_feedback_says_how_the_mark_was_reached(world, how, credits, said):
    submission, visitor = scored(world, [0, 1, 0])
    release(world, submission, credits, how=how)
    assert said in words(visitor.get("/answer"))


def test_feedback_keeps_to_the_scheme_that_it_was_marked_under(world):
    submission, visitor = scored(world, [0, 1, 0])
    release(world, submission)
    with world.change(submission.activity) as change:
        revise_scheme(
            change, change.activity.questions[0], PLANTS.model_copy(update={"max_score": Decimal(5)})
        )
    page = words(visitor.get("/answer"))
    assert "1 / 2" in page
    assert "Zeta note" in page
    assert "carbon dioxide" not in page


def test_a_grade_kept_in_the_lms_is_said_to_count(world):
    submission, visitor = scored(world, [0, 1, 0])
    release(world, submission)
    assert "different grade" not in visitor.get("/answer").text
    world.set(world.session.scalar(select(Delivery)), state=DeliveryState.KEPT)
    assert "different grade" in visitor.get("/answer").text


def test_imported_work_has_feedback_and_no_form(world):
    submission, visitor = scored(world, [0, 1, 0], takes_answers=False, attempts=2)
    assert "another attempt" not in visitor.get("/answer").text
    release(world, submission)
    assert "Approved 1 / 2" in words(visitor.get("/answer"))


def test_no_attempt_follows_the_release_of_the_scheme(world):
    submission, visitor = scored(world, [0, 1, 0], attempts=3)
    tab = Tab(visitor)
    release(world, submission)
    assert "marked and returned" in tab.hand_in(RIGHT).text
    world.set(submission, approved_at=None)
    assert "marked and returned" in tab.hand_in(RIGHT).text
    assert submission.current


def test_practice_hints_without_naming_what_was_missed(world):
    _, visitor = scored(world, [0.5, 1, 1], passback=Passback.PRACTICE)
    for page in (
        visitor.get("/answer").text,
        " ".join(visitor.get("/answer/checked").json["parts"].values()),
    ):
        assert "Zeta" not in page
        assert "What do we breathe?" not in page
        for expected in (
            "Automatic score: 0.5 of 2",
            "Think of gases.",
            "This makes one of the points.",
            "may be mistaken",
        ):
            assert expected in page


def test_a_wrongly_awarded_practice_point_does_not_hand_over_its_wording(world):
    _, visitor = scored(world, [1, 1, 0], passback=Passback.PRACTICE)
    page = visitor.get("/answer").text + visitor.get("/answer/checked").text
    assert "Automatic score: 2 of 2" in page
    assert "Zeta" not in page and "Gives off" not in page


def test_the_receipt_waits_for_a_provisional_mark_only_where_one_would_be_shown(world):
    activity, _, visitor = enter(world, passback=Passback.PROVISIONAL, show_provisional=True)
    assert "<receipt-watch" in Tab(visitor).hand_in(RIGHT).text
    assert visitor.get("/answer/scored").json == {"ready": False}
    world.set(activity, show_provisional=False)
    assert "<receipt-watch" not in visitor.get("/answer").text
    world.set(activity, show_provisional=True)
    world.work([Lane.SCORING])
    assert visitor.get("/answer/scored").json == {"ready": True}
    assert "<receipt-watch" not in visitor.get("/answer").text


def test_general_feedback_comes_with_approval_and_rewording_it_rescores_nothing(world):
    submission, visitor = scored(world, [0, 1, 0])
    (question,) = submission.activity.questions
    with world.change(submission.activity) as change:
        revise_scheme(change, question, question.scheme.model_copy(update={"feedback": "Zeta <general>"}))
    assert question.version == 1
    assert "Zeta" not in visitor.get("/answer").text
    release(world, submission)
    assert "Zeta &lt;general&gt;" in visitor.get("/answer").text


def test_flagged_practice_is_called_unreliable_and_names_no_point(world):
    _, visitor = scored(world, [1, 1, 0], ["keyword-list"], passback=Passback.PRACTICE)
    page = visitor.get("/answer").text
    assert "may be unreliable" in page
    assert "Zeta" not in page


def test_practice_can_be_tried_again_with_the_text_kept(world):
    _, _, visitor = enter(world, passback=Passback.PRACTICE)
    for text in ("", HALF, RIGHT):
        page = Tab(visitor).hand_in(text)
        assert Tab(visitor, page).texts == [text]
        assert visitor.get("/answer/checked").json == {"ready": False}
        world.work()
        assert visitor.get("/answer/checked").json["ready"]
    assert world.session.scalar(select(Submission.attempt).filter_by(current=True)) == 3
    assert world.session.scalar(select(Delivery)) is None
