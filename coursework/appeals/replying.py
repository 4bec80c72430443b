"""A teacher's answer to an appeal, and doing the same for answers like it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from flask_babel import gettext as _
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.errors import ForbiddenError, OvertakenError, RefusedError
from coursework.marking.alike import alike_to
from coursework.marking.decisions import NewDecision, checked_comment, decide
from coursework.marking.ticks import MADE
from coursework.tables import Answer, Appeal, AppealState, Decision, How
from coursework.typed import format_mark, storable
from runtime.database import now
from scoring import records
from scoring.marks import award

ZERO = Decimal(0)
MOST_ALIKE = 30


@dataclass(frozen=True)
class PointToMark:
    """A point of the current scheme that the teacher is to give marks for."""

    index: int
    point: records.Point
    least: Decimal
    most: Decimal
    suggested: Decimal


def points_to_mark(appeal: Appeal, decided_under: records.Question) -> list[PointToMark]:
    """The point appealed; or every point, where the scheme has changed since the answer was marked."""
    answer, decision = appeal.answer, _decision(appeal.answer)
    had = {point.id: got.awarded for point, got in zip(decided_under.points, decision.points, strict=True)}
    same_scheme = decision.version == answer.question.version
    every = []
    for index, point in enumerate(answer.question.scheme.points):
        least, most = min(point.weight, ZERO), max(point.weight, ZERO)
        kept = min(max(had.get(point.id, ZERO), least), most)
        appealed = point.id == appeal.point_id
        every.append(
            PointToMark(index, point, kept if same_scheme else least, most, most if appealed else kept)
        )
    only = [ask for ask in every if ask.point.id == appeal.point_id]
    return only if same_scheme and only else every


def uphold(
    change: Change, appeal: Appeal, marks: Mapping[int, Decimal], seen: tuple[int, int], reply: str
) -> None:
    """`marks` is by index in the current scheme; `seen` is the answer's revision and scheme version."""
    _check_open(change, appeal)
    answer, before = appeal.answer, _decision(appeal.answer)
    share_before = before.mark / before.out_of
    decide(change, [decision_with(answer, marks, *seen)], How.APPEAL)
    after = _decision(answer)
    if after.mark / after.out_of < share_before:
        raise RefusedError(_("That would lower the mark. To leave it as it is, decline the appeal."))
    _settle(change, appeal, AppealState.UPHELD, reply)


def decline(change: Change, appeal: Appeal, reply: str) -> None:
    _check_open(change, appeal)
    if not reply.strip():
        raise RefusedError(_("Tell the student why the mark stays as it is."))
    _settle(change, appeal, AppealState.DECLINED, reply)


@dataclass(frozen=True)
class AlikeAnswers:
    """What an upheld appeal gave for its point, and the alike answers that may deserve the same."""

    index: int
    awarded: Decimal
    behind: list[Answer]
    # Not marked yet, or marked under an older scheme: these need the whole answer looked at.
    unsettled: list[Answer]


def alike_answers(session: Session, appeal: Appeal) -> AlikeAnswers | None:
    """None unless the appeal was upheld under the current scheme."""
    answer, decision = appeal.answer, _decision(appeal.answer)
    ids = [point.id for point in answer.question.scheme.points]
    if appeal.state is not AppealState.UPHELD or decision.version != answer.question.version:
        return None
    if appeal.point_id not in ids:
        return None
    index = ids.index(appeal.point_id)
    precedent = AlikeAnswers(index, decision.points[index].awarded, [], [])
    for other in alike_to(session, answer, MOST_ALIKE):
        theirs = other.decision
        if theirs is None or theirs.version != decision.version:
            precedent.unsettled.append(other)
        elif theirs.mark < theirs.out_of and theirs.points[index].awarded < precedent.awarded:
            precedent.behind.append(other)
    return precedent


def give_the_same(change: Change, appeal: Appeal, chosen: Sequence[tuple[Answer, int]]) -> None:
    """Give these answers, each with the revision last seen, what the appeal gave for its point."""
    _check_rights(change)
    answer, decision = appeal.answer, _decision(appeal.answer)
    version, ids = answer.question.version, [point.id for point in answer.question.scheme.points]
    if appeal.state is not AppealState.UPHELD or decision.version != version or appeal.point_id not in ids:
        raise OvertakenError(_("The marking scheme changed while you had this open. Please look again."))
    if not chosen:
        raise RefusedError(_("Tick the answers that should get the same."))
    index = ids.index(appeal.point_id)
    verdicts = []
    for other, revision in chosen:
        theirs = _decision(other)
        if other.question_id != answer.question_id or theirs.version != version:
            raise RefusedError(_("That answer was marked against another scheme."))
        marks = {index: max(decision.points[index].awarded, theirs.points[index].awarded)}
        verdicts.append(decision_with(other, marks, revision, version))
    decide(change, verdicts, How.GROUP)


def decision_with(answer: Answer, marks: Mapping[int, Decimal], revision: int, version: int) -> NewDecision:
    """The answer's decision, with new marks for some of its points."""
    if version != answer.question.version:
        raise OvertakenError(_("The marking scheme changed while you had this open. Please look again."))
    scheme, decision = answer.question.scheme, _decision(answer)
    given = {index: _credit(scheme, index, amount) for index, amount in marks.items()}
    if not given or (decision.version != version and len(given) < len(scheme.points)):
        raise RefusedError(_("Give marks for each point shown."))
    if decision.version != version:
        return NewDecision(
            answer, revision, version, [given[i] for i in sorted(given)], None, decision.comment
        )
    before = _present_credits(scheme, decision)
    after = [given.get(index, credit) for index, credit in enumerate(before)]
    # The mark moves by what this point gains, so a total that a teacher typed is not worked out afresh.
    mark = decision.mark + _total(scheme, after) - _total(scheme, before)
    return NewDecision(
        answer, revision, version, after, min(max(mark, ZERO), scheme.max_score), decision.comment
    )


def _credit(scheme: records.Question, index: int, amount: Decimal) -> float:
    if index not in range(len(scheme.points)):
        raise RefusedError(_("Give marks for each point shown."))
    weight = scheme.points[index].weight
    least, most = min(weight, ZERO), max(weight, ZERO)
    if not least <= amount <= most:
        raise RefusedError(
            _(
                "Give point %(number)s from %(least)s to %(most)s.",
                number=index + 1,
                least=format_mark(least),
                most=format_mark(most),
            )
        )
    return float(abs(amount / weight)) if weight else 0.0


def _present_credits(scheme: records.Question, decision: Decision) -> list[float]:
    """Credits that give the awards as they stand: after rounding or a typed mark, the stored ones may not."""
    points = decision.points
    shares = [float(abs(point.awarded / point.weight)) if point.weight else 0.0 for point in points]
    with_surplus = [
        max(share, p.credit * (p.credit >= MADE)) for share, p in zip(shares, points, strict=True)
    ]
    return with_surplus if award(scheme, with_surplus) == [point.awarded for point in points] else shares


def _total(scheme: records.Question, credits: Sequence[float]) -> Decimal:
    """To the hundredth, so that the marks typed for a point are not rounded to the question's step."""
    fine = records.Question.model_validate(scheme.model_dump() | {"step": Decimal("0.01")})
    return sum(award(fine, credits), ZERO)


def _decision(answer: Answer) -> Decision:
    if answer.decision is None:
        raise OvertakenError(_("That answer has no mark now. Open the student’s work to mark it."))
    return answer.decision


def _check_rights(change: Change) -> None:
    if change.actor is None or not change.actor.may_approve(change.activity):
        raise ForbiddenError(_("Only someone who may approve marks can answer an appeal."))


def _check_open(change: Change, appeal: Appeal) -> None:
    _check_rights(change)
    if appeal.state is not AppealState.OPEN:
        raise OvertakenError(_("That appeal has been answered already."))


def _settle(change: Change, appeal: Appeal, state: AppealState, reply: str) -> None:
    answer = appeal.answer
    appeal.state, appeal.reply = state, checked_comment(storable(reply))
    appeal.mark_after = _decision(answer).mark
    appeal.settled_at, appeal.settled_by_id = now(), change.actor_id
    change.record(f"appeal {state}", answer.submission_id, answer.question_id)
