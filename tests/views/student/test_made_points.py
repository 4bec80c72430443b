"""Students, Insight and downloads are told of the points that were made, whatever those were worth."""

import csv
from decimal import Decimal

import pytest

from coursework.reports.insight import detail_of
from coursework.tables import Passback, Role
from coursework.visibility import Viewer
from scoring.records import Point, Question
from tests.views.class_tab.steps import propose
from tests.views.student.steps import enter, words

ROOTS = Question(
    id="",
    prompt="How does a plant feed?",
    max_score=2,
    scheme=[
        Point(text="It uses light", hint="Think of the sun."),
        Point(text="It makes sugar", hint="What is made?"),
        Point(text="It eats soil", weight=-1, hint="Is soil food?", feedback="Soil gives only minerals."),
    ],
)
ANY_TWO = Question(
    id="", max_score=2, groups={"g": 2}, scheme=[Point(text=f"Factor {n}", group="g") for n in range(5)]
)


def approved(world, scheme, made, **chosen):
    activity, student, visitor = enter(world, questions=[scheme])
    teacher, work = (
        world.member(activity.course, Role.INSTRUCTOR),
        world.submit(activity, "So", student=student),
    )
    world.decide(work.answers[0], teacher, made, **chosen)
    world.approve(work, teacher)
    detail = detail_of(Viewer(world.session, activity), activity.questions[0])
    counts = [(share.made, share.of) for share in detail.points + detail.misconceptions]
    return words(visitor.get("/answer")), counts, world.visit(activity, teacher)


def practised(world, made, credits=None, text="Plants do"):
    activity, student, visitor = enter(world, questions=[ROOTS], passback=Passback.PRACTICE)
    (answer,) = world.submit(activity, text, student=student).answers
    propose(world, answer, made)
    pairs = zip(answer.proposal.awards, credits or made, strict=True)
    world.set(answer.proposal, awards=[point | {"credit": credit} for point, credit in pairs])
    return words(visitor.get("/answer"))


def test_a_misconception_alone_is_corrected_though_it_cost_nothing(world):
    told, counts, _ = approved(world, ROOTS, [0, 0, 1])
    assert "Soil gives only minerals. 0 / -1 Misconception" in told
    assert counts == [(0, 1), (0, 1), (1, 1)]


def test_a_misconception_alone_gets_a_warning_and_its_hint_in_practice(world):
    told = practised(world, [0, 0, 1])
    assert "Something here may be mistaken." in told and "Is soil food?" in told


@pytest.mark.parametrize(("credit", "is_sure"), [(0.55, False), (0.95, True)])
def test_practice_says_made_and_withholds_the_hint_only_when_sure(world, credit, is_sure):
    told = practised(world, [1, 0, 0], [credit, 0, 0])
    assert ("This makes one of the points." in told, "Think of the sun." in told) == (is_sure, not is_sure)


def test_doubtful_full_marks_in_practice_still_get_hints(world):
    told = practised(world, [1, 1, 0], [0.95, 0.55, 0])
    assert "What is made?" in told and "Well done" not in told


def test_a_blank_try_is_not_sent_to_hints_that_it_has_not_got(world):
    assert "Read the hints" not in practised(world, [0, 0, 0], text="")


def test_top_marks_on_any_two_of_five_invent_no_point(world):
    told, counts, _ = approved(world, ANY_TWO, [1, None, None, None, None], mark=Decimal(2))
    assert (told.count("Earned"), "Not made" in told, "adds no more" in told) == (1, False, False)
    assert "Marked as a whole, without saying which of these it made +1" in told
    assert counts == [(1, 1), *[(0, 0)] * 4]


def test_a_point_beyond_the_group_is_still_made(world):
    told, counts, _ = approved(world, ANY_TWO, [1, 1, 1, 0, 0])
    assert told.count("Made, but adds no more") == 1
    assert [made for made, _of in counts] == [1, 1, 1, 0, 0]


def test_a_total_is_downloaded_as_one(world):
    _, _, teacher = approved(world, ROOTS, [None] * 3, mark=Decimal("1.5"))
    rows = csv.DictReader(teacher.get("/files/out/points.csv").text.splitlines())
    assert [(row["Awarded"], row["Made"]) for row in rows] == [("", "")] * 3 + [("1.5", "")]
