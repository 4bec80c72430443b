"""Giving answers that are like an appealed one what the appeal was given."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from flask_babel import gettext as _

from coursework.appeals.replying import decision_on, decision_with, require_right_to_reply
from coursework.changes import Change
from coursework.errors import RefusedError, scheme_changed
from coursework.marking.alike import alike_to
from coursework.marking.decisions import decide
from coursework.tables import Answer, Appeal, AppealState, How
from coursework.visibility import Viewer

MOST_ALIKE = 30


@dataclass(frozen=True)
class AlikeAnswers:
    """What an upheld appeal gave for its point, and the alike answers that may deserve the same."""

    index: int
    awarded: Decimal
    behind: list[Answer]
    # Not marked yet, or marked under an older scheme: these need the whole answer looked at.
    unmarked: list[Answer]


def alike_answers(viewer: Viewer, appeal: Appeal) -> AlikeAnswers | None:
    """None unless the appeal was upheld under the current scheme."""
    answer, decision = appeal.answer, decision_on(appeal.answer)
    if (index := _upheld_point(appeal)) is None:
        return None
    alike = AlikeAnswers(index, decision.points[index].awarded, [], [])
    for other in alike_to(viewer, answer, MOST_ALIKE):
        theirs = other.decision
        if theirs is None or theirs.version != decision.version:
            alike.unmarked.append(other)
        elif theirs.mark < theirs.out_of and theirs.points[index].awarded < alike.awarded:
            alike.behind.append(other)
    return alike


def give_the_same(change: Change, appeal: Appeal, chosen: Sequence[tuple[Answer, int]]) -> None:
    """Give these answers, each with the revision last seen, what the appeal gave for its point."""
    require_right_to_reply(change)
    answer, decision = appeal.answer, decision_on(appeal.answer)
    version = answer.question.version
    if (index := _upheld_point(appeal)) is None:
        raise scheme_changed()
    if not chosen:
        raise RefusedError(_("Tick the answers that should get the same."))
    new_decisions = []
    for other, revision in chosen:
        theirs = decision_on(other)
        if other.question_id != answer.question_id or theirs.version != version:
            raise RefusedError(_("That answer was marked against another scheme."))
        marks = {index: max(decision.points[index].awarded, theirs.points[index].awarded)}
        new_decisions.append(decision_with(other, marks, revision, version))
    decide(change, new_decisions, How.GROUP)


def _upheld_point(appeal: Appeal) -> int | None:
    """Its place in the scheme, if the appeal was upheld under the current one."""
    question = appeal.answer.question
    if appeal.state is not AppealState.UPHELD or decision_on(appeal.answer).version != question.version:
        return None
    return next((i for i, point in enumerate(question.scheme.points) if point.id == appeal.point_id), None)
