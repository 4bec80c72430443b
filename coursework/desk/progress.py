"""How far the marking of an activity has got."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from coursework.desk.next_card import CONFIDENT
from coursework.marking.approval import ready_to_approve
from coursework.tables import Activity, Answer, Decision, Proposal, Question, Reservation


@dataclass(frozen=True)
class QuestionProgress:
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


def by_question(session: Session, activity: Activity, only: Question | None = None) -> list[QuestionProgress]:
    numbers = {q: n for n, q in enumerate(activity.questions, start=1) if only is None or q is only}
    unmarked = Decision.answer_id.is_(None)
    scored = unmarked & ~Answer.unscored
    rows = session.execute(
        select(
            Answer.question_id,
            func.count(),
            func.count(Decision.answer_id),
            func.count().filter(unmarked & Answer.unscored),
            func.count().filter(scored & ~Proposal.flagged & (Proposal.confidence >= CONFIDENT)),
            func.count().filter(scored & Proposal.flagged),
        )
        .outerjoin(Answer.decision)
        .outerjoin(Answer.proposal)
        .where(Answer.question_id.in_([question.id for question in numbers]), Answer.current)
        .group_by(Answer.question_id)
    )
    counts = {question_id: rest for question_id, *rest in rows}
    return [QuestionProgress(q, number, *counts.get(q.id, ())) for q, number in numbers.items()]


def where_to_resume(
    session: Session, member_id: int, found: list[QuestionProgress]
) -> QuestionProgress | None:
    """The unfinished question that this marker last had open, or else the first unfinished one."""
    unfinished = {tally.question.id: tally for tally in found if tally.left}
    last = session.scalar(
        select(Answer.question_id)
        .join(Reservation)
        .where(Reservation.member_id == member_id, Answer.question_id.in_(unfinished))
        .order_by(Reservation.until.desc())
        .limit(1)
    )
    return unfinished[last] if last else next(iter(unfinished.values()), None)


def ready_count(session: Session, activity: Activity) -> int:
    return session.scalar(select(func.count()).select_from(ready_to_approve(activity).subquery())) or 0
