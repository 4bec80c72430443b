from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursework.made_points import marked_points
from coursework.scheme_changes import SchemeChange
from scoring.marks import total
from scoring.records import Point, Question

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
NAMES = ["light", "water", "carbon", "oxygen", "sugar"]
SHARES = st.fixed_dictionaries(dict.fromkeys(NAMES, st.sampled_from([0, 0.5, 1])))


@st.composite
def schemes(draw):
    """Some of the same points, in any order and with any worth. The last is always a misconception."""
    names = draw(st.permutations(["light", *draw(st.sets(st.sampled_from(NAMES[1:])).map(sorted))]))
    weights, groups = st.sampled_from([1, 2, Decimal("0.5"), Decimal("0.3")]), st.sampled_from([None, "g"])
    points = [
        Point(id=name, text=name, weight=draw(weights) * (-1 if name == "sugar" else 1), group=draw(groups))
        for name in names
    ]
    most, step = draw(st.integers(1, 7)), draw(st.sampled_from([None, "0.5", "1"]))
    return Question(id="q", max_score=most, step=step, scheme=points, groups={"g": draw(st.integers(1, 2))})


def made_of(scheme, shares):
    return [shares[point.id] for point in scheme.points]


@seeded
@given(schemes(), schemes(), SHARES)
def test_a_reweighed_mark_is_what_marking_afresh_would_give(before, after, shares):
    change, made = SchemeChange(before, after), made_of(before, shares)
    mark = change.new_mark(made, total(before, made))
    if not {point.id for point in after.points} <= {point.id for point in before.points}:
        assert mark is None
    elif not change.keeps_worth:
        assert mark == total(after, made_of(after, shares))


@seeded
@given(schemes(), SHARES)
def test_no_cap_floor_or_group_changes_what_was_made(scheme, shares):
    made = made_of(scheme, shares)
    mark, points = marked_points(scheme, made, None)
    assert mark == total(scheme, made)
    assert len(points) == 1 or [point.made for point in points] == made


@seeded
@given(schemes(), st.integers(1, 99))
def test_a_total_between_none_and_all_names_no_point(scheme, percent):
    given_mark = scheme.max_score * percent / 100
    mark, points = marked_points(scheme, [None] * len(scheme.points), given_mark)
    assert mark == given_mark
    assert len(points) == 1 or {(point.made, point.awarded) for point in points} == {(None, 0)}


@pytest.mark.parametrize(
    ("changed", "place"),
    [
        ({"text": "Water evaporates."}, 0),
        ({"text": "The puddle's water evaporates in the heat of the sun"}, 0),
        ({"text": "It becomes vapour", "alternatives": ("Water evaporates",)}, 0),
        ({"id": "retyped"}, 0),
        ({"text": "Clouds form"}, None),
        ({"weight": Decimal(-1)}, None),
    ],
)
def test_which_edits_leave_a_point_the_same(changed, place):
    point, other = Point(id="a", text="Water evaporates"), Point(id="b", text="Air carries it off")
    before = Question(id="q", max_score=1, scheme=[point, other])
    after = Question(id="q", max_score=1, scheme=[other, point.model_copy(update=changed)])
    assert SchemeChange(before, after).places == [1, place]
