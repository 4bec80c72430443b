"""The record of what an answer made, which is kept apart from what that is worth.

Each point of a marking has `made`: a share from 0 to 1, or None where only a total was given. Groups, the cap
and the floor change what a point is `awarded`, and never what was made. So ask `made`, never `awarded`,
whether an answer makes a point or shows a misconception.
"""

from collections.abc import Sequence
from decimal import Decimal

from scoring.marks import Made, award, implied, total
from scoring.records import PointResult, Question, Span


def marked_points(
    scheme: Question, made: Made, mark: Decimal | None, evidence: Sequence[tuple[Span, ...]] = ()
) -> tuple[Decimal, list[PointResult]]:
    """A person's mark and its points. Without a `mark`, it is what the points come to."""
    mark = total(scheme, made) if mark is None else mark
    made = implied(scheme, made, mark)
    rows = zip(scheme.points, made, award(scheme, made, mark), evidence or [()] * len(made), strict=True)
    return mark, [
        PointResult(
            text=point.text,
            weight=point.weight,
            made=share,
            awarded=awarded,
            credit=share or 0,
            evidence=words if share else (),
        )
        for point, share, awarded, words in rows
    ]
