from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.marks import award, expected_shares, on_step, total
from scoring.records import Point, Question

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@st.composite
def cases(draw):
    weights = st.decimals("-3", "6", places=draw(st.sampled_from([0, 1, 2])))
    points = st.builds(Point, text=st.just("p"), weight=weights, group=st.sampled_from([None, "a", "b"]))
    question = Question(
        id="q",
        references=("model",),
        scheme=draw(st.lists(points, max_size=6)),
        groups={"a": draw(st.integers(1, 3)), "b": 1},
        max_score=draw(st.decimals("0.5", "20", places=1)),
        step=draw(st.sampled_from([None, "1", "0.5", "0.125", "0.3"])),
    )
    count = len(question.points)
    return question, draw(st.lists(st.floats(0, 1), min_size=count, max_size=count))


def within_weights(question, awards):
    pairs = zip(question.points, awards, strict=True)
    return all(min(point.weight, 0) <= awarded <= max(point.weight, 0) for point, awarded in pairs)


@seeded
@given(cases())
def test_awards_add_up_to_a_mark_that_the_question_allows(case):
    question, credits = case
    awards = award(question, credits)
    assert on_step(question, sum(awards)) == sum(awards)
    assert within_weights(question, awards)


@seeded
@given(cases(), st.integers(0, 100))
def test_awards_add_up_to_any_given_mark(case, percent):
    question, credits = case
    mark = question.max_score * percent / 100
    awards = award(question, credits, mark)
    assert sum(awards) == mark
    assert within_weights(question, awards)


@seeded
@given(cases())
def test_the_rounded_mark_is_within_half_a_step_of_the_expected_one(case):
    question, credits = case
    expected = expected_shares(question, np.array([credits]))[0] * float(question.max_score)
    assert abs(float(sum(award(question, credits))) - expected) <= float(question.mark_step) / 2 + 1e-3


@seeded
@given(cases(), st.integers(0))
def test_making_a_point_never_costs_and_a_misconception_never_earns(case, choice):
    question, credits = case
    index = choice % len(credits)
    change = sum(award(question, [*credits[:index], 1, *credits[index + 1 :]])) - sum(
        award(question, credits)
    )
    assert change * question.points[index].weight >= 0


@seeded
@given(cases())
def test_a_complete_answer_earns_full_marks(case):
    question, _ = case
    assert sum(award(question, [float(point.weight > 0) for point in question.points])) == question.max_score


@seeded
@given(cases())
def test_the_total_is_what_the_awards_add_up_to(case):
    question, credits = case
    assert total(question, credits) == sum(award(question, credits))


def test_the_total_is_exact():
    scheme = [Point(text="a", weight="0.1"), Point(text="b", weight="0.2"), Point(text="c", weight="0.7")]
    assert total(Question(id="q", max_score=1, scheme=scheme), [1, 1, 0]) == Decimal("0.3")


def test_only_the_best_of_a_group_count():
    scheme = [Point(text=text, group="any") for text in "abc"]
    question = Question(id="q", max_score=3, scheme=[*scheme, Point(text="d")], groups={"any": 2})
    assert award(question, [1, 1, 1, 0]) == [1, 1, 0, 0]


def test_a_penalty_comes_off_the_capped_mark():
    scheme = [Point(text="a", weight=2), Point(text="b", weight=2), Point(text="c", weight=-1)]
    assert award(Question(id="q", max_score=3, scheme=scheme), [1, 1, 1]) == [2, 1, -1]


def test_awards_stay_on_the_step_beside_a_penalty():
    question = Question(id="q", max_score=2, scheme=[Point(text="a", weight=2), Point(text="b", weight=-1)])
    assert award(question, [0.97, 0.98]) == [2, -1]


def test_a_mark_beyond_the_maximum_is_refused():
    with pytest.raises(ValueError, match="from 0 to 1"):
        award(Question(id="q", max_score=1, references=["a"]), [1], Decimal(2))


def test_a_penalty_smaller_than_the_step_never_exceeds_its_weight():
    scheme = [Point(text="a", weight=1), Point(text="b", weight="-0.25")]
    question = Question(id="q", max_score=1, step=1, scheme=scheme)
    assert award(question, [1, 1], Decimal(0)) == [Decimal("0.25"), Decimal("-0.25")]
