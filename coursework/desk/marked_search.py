"""Finding marked answers again."""

from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import func

from coursework.lookups import answers_in
from coursework.tables import Answer, Decision, How, Question
from coursework.visibility import Viewer

PAGE_SIZE = 40


@dataclass(frozen=True)
class Search:
    words: str = ""
    mark: Decimal | None = None
    in_bulk: bool = False
    page: int = 1


def marked_answers(
    viewer: Viewer, question: Question, search: Search
) -> tuple[list[tuple[Answer, int]], bool]:
    """A page of distinct answers, the last marked first, each with its count; and whether more follow."""
    read_by_a_person = func.min(Answer.id).filter(Decision.how != How.IDENTICAL)
    query = (
        viewer.answers(func.coalesce(read_by_a_person, func.min(Answer.id)), func.count(), to=question)
        .join(Answer.decision)
        .group_by(Answer.fingerprint, Decision.mark)
        .order_by(func.max(Decision.decided_at).desc(), Answer.fingerprint)
    )
    if search.words:
        query = query.where(Answer.text.icontains(search.words, autoescape=True))
    if search.mark is not None:
        query = query.where(Decision.mark == search.mark)
    if search.in_bulk:
        query = query.where(Decision.how == How.BULK)
    rows = viewer.session.execute(query.offset((search.page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
    copies = {row[0]: row[1] for row in rows[:PAGE_SIZE]}
    answers = answers_in(viewer, copies)
    return [(answer, copies[answer.id]) for answer in answers], len(rows) > PAGE_SIZE


def marks_given(viewer: Viewer, question: Question) -> list[tuple[Decimal, int]]:
    query = viewer.answers(Decision.mark, func.count(), to=question).join(Answer.decision)
    return list(viewer.session.execute(query.group_by(Decision.mark).order_by(Decision.mark)))
