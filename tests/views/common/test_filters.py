import pytest

from scoring.records import PointResult, Span
from views.common.filters import highlighted

WORDS = (Span(0, 9, "hydraulic"),)


@pytest.mark.parametrize(
    ("point", "misconception", "kind"),
    [(1, 0, "evidence"), (1, 1, "penalty"), (0, 1, "penalty"), (0, 0, "penalty")],
)
def test_words_that_earn_a_point_are_a_penalty_only_if_a_misconception_counts(point, misconception, kind):
    points = [
        PointResult(text="hydraulic action", weight=1, awarded=point, made=point, evidence=WORDS),
        PointResult(text="deposits", weight=-1, awarded=-misconception, made=misconception, evidence=WORDS),
    ]
    assert f'<mark class="{kind}"' in highlighted("hydraulic action", points, near_misses=True)
