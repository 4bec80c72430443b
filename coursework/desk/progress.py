"""How far the marking of an activity has got."""

from dataclasses import dataclass

from sqlalchemy import func, select

from coursework.desk.next_card import CONFIDENT
from coursework.tables import Answer, Decision, Proposal, Question, Reservation
from coursework.trial_work import counted
from coursework.visibility import Viewer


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


def by_question(viewer: Viewer, only: Question | None = None) -> list[QuestionProgress]:
    numbers = {q: n for n, q in enumerate(viewer.activity.questions, start=1) if only is None or q is only}
    unmarked = Decision.answer_id.is_(None)
    scored = unmarked & ~Answer.unscored & ~viewer.is_blind()
    settled = scored & Answer.awaits_close_reading.is_not(True)
    rows = viewer.session.execute(
        viewer.answers(
            Answer.question_id,
            func.count(),
            func.count(Decision.answer_id),
            func.count().filter(unmarked & Answer.unscored),
            func.count().filter(settled & ~Proposal.flagged & (Proposal.confidence >= CONFIDENT)),
            func.count().filter(scored & Proposal.flagged),
            to=only,
        )
        .outerjoin(Answer.decision)
        .outerjoin(Answer.proposal)
        .where(counted(viewer))
        .group_by(Answer.question_id)
    )
    counts = {question_id: rest for question_id, *rest in rows}
    return [QuestionProgress(q, number, *counts.get(q.id, ())) for q, number in numbers.items()]


def where_to_resume(viewer: Viewer, found: list[QuestionProgress]) -> QuestionProgress | None:
    """The unfinished question that this marker last had open, or else the first unfinished one."""
    unfinished = {each.question.id: each for each in found if each.left}
    last = viewer.session.scalar(
        select(Answer.question_id)
        .join(Reservation)
        .where(Reservation.member_id == viewer.actor_id, Answer.question_id.in_(unfinished))
        .order_by(Reservation.until.desc())
        .limit(1)
    )
    return unfinished[last] if last else next(iter(unfinished.values()), None)
