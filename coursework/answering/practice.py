"""Automatic feedback on a practice try. It never holds the text of a point.

The scorer can award a point wrongly, and naming it would then hand over the answer.
"""

from dataclasses import dataclass
from decimal import Decimal

from coursework.made_points import is_earned
from coursework.proposals.stages import keeps_watcher_waiting
from coursework.tables import Answer, Passback, Proposal, Submission
from coursework.visibility import Viewer
from scoring.records import Point, PointResult, Question

# All the hints of a long scheme, read together, would come close to spelling it out.
HINTS_AT_ONCE = 2


@dataclass(frozen=True)
class PracticeFeedback:
    text: str
    mark: Decimal
    out_of: Decimal
    unreliable: bool
    # The points that moved the mark, each with the student's own words and none of the scheme's.
    found: list[PointResult]
    hints: list[str]


def is_practice_try(submission: Submission) -> bool:
    activity = submission.activity
    return activity.passback is Passback.PRACTICE and activity.takes_answers and not submission.approved_at


def practice_feedback(viewer: Viewer, submission: Submission) -> dict[int, PracticeFeedback] | None:
    """By question id; None while the scorer is still at work, and for all but practice."""
    marks = viewer.marks()
    shown = {answer: proposal for answer in submission.answers if (proposal := marks.proposal(answer))}
    if viewer.activity.passback is not Passback.PRACTICE or len(shown) < len(submission.answers):
        return None
    awaited = {answer.awaited_stage for answer in shown}
    if any(keeps_watcher_waiting(viewer.session, submission.submitted_at, stage) for stage in awaited):
        return None
    return {answer.question_id: _feedback(answer, proposal) for answer, proposal in shown.items()}


def _feedback(answer: Answer, proposal: Proposal) -> PracticeFeedback:
    scheme = answer.question.scheme
    results, unreliable = proposal.points, proposal.flagged and bool(answer.text.strip())
    found = [result.model_copy(update={"text": ""}) for result in results if result.awarded]
    missed = _missed(scheme, results) if proposal.mark < proposal.out_of and answer.text.strip() else []
    hints = list(dict.fromkeys(point.hint for point in missed if point.hint))[:HINTS_AT_ONCE]
    return PracticeFeedback(answer.text, proposal.mark, proposal.out_of, unreliable, found, hints)


def _missed(scheme: Question, results: list[PointResult]) -> list[Point]:
    """Misconceptions shown and points missed, leaving out those of a group that has all it needs."""
    pairs = list(zip(scheme.points, results, strict=True))
    made = [point.group for point, result in pairs if is_earned(result)]
    complete = {name for name, needed in scheme.groups.items() if made.count(name) >= needed}
    shown = [point for point, result in pairs if result.awarded < 0]
    return shown + [p for p, result in pairs if 0 <= result.awarded < p.weight and p.group not in complete]
