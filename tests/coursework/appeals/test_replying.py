from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from coursework.appeals.replying import decision_with
from coursework.tables import Answer, Decision, Question
from scoring import records
from scoring.marks import award

POINTS = st.tuples(st.sampled_from(["-1", "0.5", "1", "2"]), st.sampled_from([None, "g"]), st.floats(0, 1))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(POINTS, max_size=5), st.floats(0, 1), st.integers(1, 6), st.integers(0, 5))
def test_giving_a_point_in_full_never_lowers_a_mark_nor_adds_more_than_it_is_worth(rows, first, most, place):
    rows = [("1", None, first), *rows]
    points = [records.Point(text="x", weight=weight, group=group) for weight, group, _ in rows]
    scheme = records.Question(id="1", max_score=most, scheme=points, groups={"g": 1})
    credits, index = [credit for _, _, credit in rows], place % len(rows)
    awards = award(scheme, credits)
    results = [
        {"text": "x", "weight": point.weight, "awarded": got, "made": credit}
        for point, got, credit in zip(scheme.points, awards, credits, strict=True)
    ]
    answer = Answer(
        question=Question(id=1, version=1, content=scheme.model_dump(mode="json")),
        decision=Decision(version=1, mark=sum(awards), awards=results, comment=""),
    )
    weight = scheme.points[index].weight
    full = max(weight, Decimal(0))
    chosen = decision_with(answer, {index: full}, 0, 1)
    assert 0 <= chosen.mark - sum(awards) <= abs(weight) + Decimal("0.01")
    assert chosen.credits[index] == (weight > 0)


def test_a_mark_that_was_rounded_to_the_step_stays_on_it():
    scheme = records.Question(
        id="1", max_score=2, step="0.5", scheme=[records.Point(text=t, weight="0.5") for t in "abc"]
    )
    answer = Answer(
        question=Question(id=1, version=1, content=scheme.model_dump(mode="json")),
        decision=Decision(
            version=1, mark=Decimal("0.5"), awards=[{"made": m} for m in (1, 0, 0)], comment=""
        ),
    )
    assert decision_with(answer, {1: scheme.points[1].weight}, 0, 1).mark == Decimal("1.5")
