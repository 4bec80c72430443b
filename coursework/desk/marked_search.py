"""Finding marked answers again."""

from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from coursework.lookups import answers_in
from coursework.tables import Answer, Decision, How, Question

PAGE_SIZE = 40


@dataclass(frozen=True)
class Search:
    words: str = ""
    mark: Decimal | None = None
    unread: bool = False
    page: int = 1


def marked_answers(
    session: Session, question: Question, search: Search
) -> tuple[list[tuple[Answer, int]], bool]:
    """A page of wordings, the last marked first, each with its count; and whether more follow."""
    read_by_a_person = func.min(Answer.id).filter(Decision.how != How.IDENTICAL)
    query = (
        select(func.coalesce(read_by_a_person, func.min(Answer.id)), func.count())
        .join_from(Answer, Decision)
        .where(Answer.question_id == question.id, Answer.current)
        .group_by(Answer.fingerprint, Decision.mark)
        .order_by(func.max(Decision.decided_at).desc(), Answer.fingerprint)
    )
    if search.words:
        query = query.where(Answer.text.icontains(search.words, autoescape=True))
    if search.mark is not None:
        query = query.where(Decision.mark == search.mark)
    if search.unread:
        query = query.where(Decision.how == How.BULK)
    rows = session.execute(query.offset((search.page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
    copies = {row[0]: row[1] for row in rows[:PAGE_SIZE]}
    answers = answers_in(session, question.activity, copies)
    return [(answer, copies[answer.id]) for answer in answers], len(rows) > PAGE_SIZE


def marks_given(session: Session, question: Question) -> list[tuple[Decimal, int]]:
    query = select(Decision.mark, func.count()).join_from(Answer, Decision)
    query = query.where(Answer.question_id == question.id, Answer.current)
    return list(session.execute(query.group_by(Decision.mark).order_by(Decision.mark)))
