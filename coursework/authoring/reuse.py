"""Finding one's earlier questions and activities, only ever in courses that one teaches."""

from collections.abc import Collection, Sequence

from flask_babel import gettext as _
from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session, contains_eager, selectinload

from coursework.changes import Change
from coursework.copies import copy_question, copy_settings, courses_taught_by
from coursework.errors import RefusedError
from coursework.lookups import found
from coursework.tables import Assignment, Course, Member, Question

PAGE = 25
MAX_SEARCH_WORDS = 10


def earlier_questions(
    session: Session, teacher: Member, assignment: Assignment, search: str, page: int
) -> Sequence[Question]:
    """A page, newest activity first, and one more if there is a next. Every word must match somewhere."""
    query = _taught(teacher).where(*map(_mentions, search.replace("\0", "").split()[:MAX_SEARCH_WORDS]))
    query = query.order_by(Assignment.id == assignment.id, Assignment.id.desc(), Question.position)
    query = query.options(contains_eager(Question.assignment).contains_eager(Assignment.course))
    return session.scalars(query.offset(page * PAGE).limit(PAGE + 1)).all()


def reuse_questions(change: Change, teacher: Member, question_ids: Collection[int]) -> None:
    if not question_ids:
        raise RefusedError(_("Tick at least one question."))
    query = _taught(teacher).where(Question.id.in_(question_ids))
    by_id = {question.id: question for question in change.session.scalars(query)}
    for question_id in dict.fromkeys(question_ids):
        copy_question(change, found(by_id.get(question_id)))


def reuse_activity(change: Change, teacher: Member, original_id: int) -> bool:
    """Add all its questions. An activity that is still blank takes its settings too; returns whether so."""
    query = select(Assignment).filter_by(id=original_id).options(selectinload(Assignment.questions))
    original = found(change.session.scalar(query.where(Assignment.course_id.in_(courses_taught_by(teacher)))))
    assignment = change.assignment
    blank = assignment.passback is None and not assignment.questions and not assignment.instructions
    if blank:
        copy_settings(original, assignment)
    for question in list(original.questions):
        copy_question(change, question)
    return blank


def _taught(teacher: Member) -> Select[Question]:
    query = select(Question).join(Question.assignment).join(Assignment.course)
    return query.where(Assignment.course_id.in_(courses_taught_by(teacher)))


def _mentions(word: str) -> ColumnElement[bool]:
    text = Question.prompt + " " + Assignment.title + " " + Course.title
    # SQLite folds the case of ASCII letters only, so other words are tried in their usual forms.
    folded = func.lower(text).contains(word.lower(), autoescape=True)
    return folded | text.contains(word, autoescape=True) | text.contains(word.capitalize(), autoescape=True)
