"""How far the marking of an assignment has got."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from coursework.approval import ready_to_approve
from coursework.desk.dealing import CONFIDENT
from coursework.tables import Answer, Assignment, Decision, Hold, Proposal, Question


@dataclass(frozen=True)
class Tally:
    question: Question
    number: int
    answers: int = 0
    marked: int = 0
    unscored: int = 0
    confident: int = 0
    flagged: int = 0

    @property
    def left(self) -> int:
        return self.answers - self.marked


def tallies(session: Session, assignment: Assignment, only: Question | None = None) -> list[Tally]:
    numbers = {q: n for n, q in enumerate(assignment.questions, start=1) if only is None or q is only}
    unmarked = Decision.answer_id.is_(None)
    scored = unmarked & ~Answer.unread
    rows = session.execute(
        select(
            Answer.question_id,
            func.count(),
            func.count(Decision.answer_id),
            func.count().filter(unmarked & Answer.unread),
            func.count().filter(scored & ~Proposal.flagged & (Proposal.confidence >= CONFIDENT)),
            func.count().filter(scored & Proposal.flagged),
        )
        .outerjoin(Answer.decision)
        .outerjoin(Answer.proposal)
        .where(Answer.question_id.in_([question.id for question in numbers]), Answer.current)
        .group_by(Answer.question_id)
    )
    counts = {question_id: rest for question_id, *rest in rows}
    return [Tally(q, number, *counts.get(q.id, ())) for q, number in numbers.items()]


def where_to_resume(session: Session, member_id: int, found: list[Tally]) -> Tally | None:
    """The unfinished question that this marker last had open, or else the first unfinished one."""
    unfinished = {tally.question.id: tally for tally in found if tally.left}
    last = session.scalar(
        select(Answer.question_id)
        .join(Hold)
        .where(Hold.member_id == member_id, Answer.question_id.in_(unfinished))
        .order_by(Hold.until.desc())
        .limit(1)
    )
    return unfinished[last] if last else next(iter(unfinished.values()), None)


def ready_count(session: Session, assignment: Assignment) -> int:
    return session.scalar(select(func.count()).select_from(ready_to_approve(assignment).subquery())) or 0
