"""What a marker sees and changes for an answer: a share of each point, and the mark that they come to."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from coursework.made_points import is_made
from scoring.marks import award, total
from scoring.records import Question

Awards = Sequence[Mapping[str, Any]]

MOST_LEVELS = 11


class Ticks(NamedTuple):
    credits: tuple[float, ...]
    mark: Decimal


def direct(scheme: Question, mark: Decimal) -> Ticks:
    """For a question that is marked as a whole."""
    return Ticks((float(mark / scheme.points[0].weight),), mark)


def is_marked_whole(scheme: Question) -> bool:
    return len(scheme.points) == 1


def outline(awards: Awards) -> tuple[tuple[float, bool], ...]:
    """All that `ticks_of` reads, so that it need run only once for answers that earned the same."""
    return tuple((point["awarded"], is_made(point["credit"])) for point in awards)


def ticks_of(scheme: Question, awards: Awards) -> Ticks:
    """Stored awards as ticks. The scorer's 70% belief in a point that it awards in full is a full tick."""
    earned = outline(awards)
    credits = [
        min(abs(awarded / float(point.weight)), 1.0) if point.weight else 0.0
        for point, (awarded, _made) in zip(scheme.points, earned, strict=True)
    ]
    mark = total(scheme, credits)
    for index, (_awarded, made) in enumerate(earned):
        ticked = [*credits[:index], 1.0, *credits[index + 1 :]]
        if made and credits[index] < 1 and total(scheme, ticked) == mark:
            credits = ticked
    return Ticks(tuple(credits), mark)


def fitted(scheme: Question, credits: Sequence[float], mark: Decimal) -> list[float]:
    """The ticks that go with a mark typed outright, so that no point it takes away counts as made."""
    given = zip(award(scheme, credits, mark), credits, strict=True)
    awards = [{"awarded": float(awarded), "credit": credit} for awarded, credit in given]
    return list(ticks_of(scheme, awards).credits)


def levels(scheme: Question, most: Decimal) -> list[Decimal]:
    """The amounts to offer from none to `most`: every step, or quarters where the steps are too many."""
    step, most = scheme.mark_step, abs(most)
    if not has_few_levels(scheme, most):
        step *= round(most / step / 4)
    return [*(step * count for count in range(int(most / step) + 1) if step * count < most), most]


def has_few_levels(scheme: Question, most: Decimal) -> bool:
    return most / scheme.mark_step <= MOST_LEVELS - 1


def arithmetic(scheme: Question) -> dict[str, object]:
    """What the desk's script needs to work out the total as the marker ticks."""
    return {
        "most": float(scheme.max_score),
        "step": float(scheme.mark_step),
        "groups": scheme.groups,
        "points": [{"weight": float(point.weight), "group": point.group} for point in scheme.points],
    }
