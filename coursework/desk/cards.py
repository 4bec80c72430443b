"""Cards made ready for the screen. A blind card is given nothing of its proposal, so none can leak."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.desk import audits, choices
from coursework.desk.choices import Choice
from coursework.desk.dealing import CONFIDENT, Card, Kind
from coursework.desk.identical import PERSONAL, followers_of
from coursework.lookups import answers_in
from coursework.tables import Answer, Decision, Question
from scoring import records

REUSABLE_COMMENTS = 30


@dataclass(frozen=True)
class Line:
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
class Face:
    kind: Kind
    question: Question
    scheme: records.Question
    lines: Sequence[Line]
    choice: Choice | None
    confident: bool | None = None
    decision: Decision | None = None
    released: bool = False


def face_of(change: Change, question: Question, card: Card) -> Face:
    answers = answers_in(change.session, change.assignment, [pile.id for pile in card.piles])
    blind = card.kind is Kind.AUDIT
    lines = [
        _line(answer, 0 if answer.looks_cut else pile.copies - 1, blind, bool(pile.refused))
        for answer, pile in zip(answers, card.piles, strict=True)
    ]
    first = card.piles[0]
    confident = first.confident if card.choice and len(lines) == 1 and not first.refused else None
    return Face(card.kind, question, question.scheme, lines, card.choice, confident)


def faces_for(change: Change, answer_ids: Sequence[int]) -> list[Face]:
    """A card for each of these answers by itself, marked already or not."""
    answers = answers_in(change.session, change.assignment, answer_ids)
    blind = audits.blind_answer_ids(change.session, answers)
    followers = followers_of(change.session, answers)
    return [_face_for(answer, followers[answer.id], answer.id in blind) for answer in answers]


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


def _face_for(answer: Answer, followers: Sequence[Answer], blind: bool) -> Face:
    question, decision = answer.question, answer.decision
    scheme, lines = question.scheme, [_line(answer, len(followers), blind)]
    if decision is not None:
        released = any(each.submission.approved_at for each in (answer, *followers))
        return Face(
            Kind.REVIEW, question, scheme, lines, _decided(scheme, decision), None, decision, released
        )
    if blind or answer.proposal is None or answer.unread:
        return Face(Kind.AUDIT if blind else Kind.SINGLE, question, scheme, lines, None)
    choice = choices.choice_of(scheme, answer.proposal.awards)
    confident = answer.proposal.confidence >= CONFIDENT and not answer.proposal.flagged
    return Face(Kind.SINGLE, question, scheme, lines, choice, confident)


def _decided(scheme: records.Question, decision: Decision) -> Choice | None:
    """None where the points have changed so much that the old ticks no longer fit them."""
    before = [(point.text, point.weight) for point in decision.points]
    now = [(point.text, point.weight) for point in scheme.points]
    if decision.out_of != scheme.max_score or before != now[: len(before)]:
        return None
    added = [{"awarded": 0, "credit": 0}] * (len(now) - len(before))
    return Choice(choices.choice_of(scheme, [*decision.awards, *added]).credits, decision.mark)


def _line(answer: Answer, others: int, blind: bool, pulled_before: bool = False) -> Line:
    proposal = None if blind or answer.unread else answer.proposal
    points, flags = (proposal.points, proposal.flags) if proposal else ([], [])
    return Line(
        answer.id, answer.revision, answer.submission_id, answer.text, others, points, flags, pulled_before
    )
