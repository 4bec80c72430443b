"""Cards made ready for the screen. A blind card is given nothing of its proposal, so none can leak."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.desk import samples
from coursework.desk.next_card import CONFIDENT, Card, CardKind
from coursework.lookups import answers_in
from coursework.marking import ticks
from coursework.marking.identical import PERSONAL, identical_to
from coursework.marking.ticks import Ticks
from coursework.tables import Answer, Decision, Question
from scoring import records

REUSABLE_COMMENTS = 30


@dataclass(frozen=True)
class ShownAnswer:
    """One wording on a card."""

    id: int
    revision: int
    submission_id: int
    text: str
    others: int
    points: Sequence[records.PointResult] = ()
    flags: Sequence[str] = ()
    pulled_before: bool = False


@dataclass(frozen=True)
class ShownCard:
    kind: CardKind
    question: Question
    scheme: records.Question
    lines: Sequence[ShownAnswer]
    choice: Ticks | None
    confident: bool | None = None
    decision: Decision | None = None
    released: bool = False


def show_card(change: Change, question: Question, card: Card) -> ShownCard:
    answers = answers_in(change.session, change.activity, [pile.id for pile in card.piles])
    blind = card.kind is CardKind.SAMPLE
    lines = [
        _shown_answer(answer, 0 if answer.looks_cut else pile.copies - 1, blind, bool(pile.refused))
        for answer, pile in zip(answers, card.piles, strict=True)
    ]
    first = card.piles[0]
    confident = first.confident if card.choice and len(lines) == 1 and not first.refused else None
    return ShownCard(card.kind, question, question.scheme, lines, card.choice, confident)


def show_singly(change: Change, answer_ids: Sequence[int]) -> list[ShownCard]:
    """A card for each of these answers by itself, marked already or not."""
    answers = answers_in(change.session, change.activity, answer_ids)
    blind = samples.blind_answer_ids(change.session, answers)
    followers = identical_to(change.session, answers)
    return [_single_card(answer, followers[answer.id], answer.id in blind) for answer in answers]


def reusable_comments(session: Session, question_ids: Sequence[int]) -> dict[int, list[str]]:
    """For each question, what markers have written on it, most used first."""
    rows = session.execute(
        select(Answer.question_id, Decision.comment)
        .join_from(Answer, Decision)
        .where(Answer.question_id.in_(question_ids), Answer.current)
        .where(Decision.comment != "", Decision.how.not_in(PERSONAL))
        .group_by(Answer.question_id, Decision.comment)
        .order_by(func.count().desc(), func.max(Decision.decided_at).desc())
    )
    comments: dict[int, list[str]] = {question_id: [] for question_id in question_ids}
    for question_id, comment in rows:
        comments[question_id].append(comment)
    return {question_id: found[:REUSABLE_COMMENTS] for question_id, found in comments.items()}


def _single_card(answer: Answer, followers: Sequence[Answer], blind: bool) -> ShownCard:
    question, decision = answer.question, answer.decision
    scheme, lines = question.scheme, [_shown_answer(answer, len(followers), blind)]
    if decision is not None:
        released = any(each.submission.approved_at for each in (answer, *followers))
        return ShownCard(
            CardKind.REVIEW, question, scheme, lines, _decided(scheme, decision), None, decision, released
        )
    if blind or answer.proposal is None or answer.unscored:
        return ShownCard(CardKind.SAMPLE if blind else CardKind.SINGLE, question, scheme, lines, None)
    choice = ticks.ticks_of(scheme, answer.proposal.awards)
    confident = answer.proposal.confidence >= CONFIDENT and not answer.proposal.flagged
    return ShownCard(CardKind.SINGLE, question, scheme, lines, choice, confident)


def _decided(scheme: records.Question, decision: Decision) -> Ticks | None:
    """None where the points have changed so much that the old ticks no longer fit them."""
    before = [(point.text, point.weight) for point in decision.points]
    now = [(point.text, point.weight) for point in scheme.points]
    if decision.out_of != scheme.max_score or before != now[: len(before)]:
        return None
    added = [{"awarded": 0, "credit": 0}] * (len(now) - len(before))
    return Ticks(ticks.ticks_of(scheme, [*decision.awards, *added]).credits, decision.mark)


def _shown_answer(answer: Answer, others: int, blind: bool, pulled_before: bool = False) -> ShownAnswer:
    proposal = None if blind or answer.unscored else answer.proposal
    points, flags = (proposal.points, proposal.flags) if proposal else ([], [])
    return ShownAnswer(
        answer.id, answer.revision, answer.submission_id, answer.text, others, points, flags, pulled_before
    )
