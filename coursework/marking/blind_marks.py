"""Counting a person's mark for or against the proposal that a sample hid from them."""

from collections.abc import Sequence
from decimal import Decimal

from sqlalchemy import select

from coursework.changes import Change
from coursework.current_work import current_answers
from coursework.tables import Answer, Question, Sample, SampleItem


def count_blind_mark(change: Change, answer: Answer, mark: Decimal) -> None:
    for item in _drawn(change, answer):
        item.agreed = item.mark == mark


def forget_blind_mark(change: Change, answer: Answer) -> None:
    """A slip can be undone, but not once the result has been seen."""
    items = _drawn(change, answer)
    awaited = select(SampleItem.answer_id).join(Sample).join(Question)
    awaited = awaited.where(Question.id == answer.question_id, Sample.running(), SampleItem.awaited())
    waiting = current_answers([answer.question_id], Answer.id).where(Answer.id.in_(awaited))
    if items and change.session.scalar(waiting.where(~Answer.decision.has())):
        for item in items:
            item.agreed = None


def _drawn(change: Change, answer: Answer) -> Sequence[SampleItem]:
    query = select(SampleItem).join(Sample).join(Question).join(Answer, Answer.id == SampleItem.answer_id)
    query = query.where(Sample.question_id == answer.question_id, Sample.running(), SampleItem.sampled)
    return change.session.scalars(query.where(Answer.fingerprint == answer.fingerprint)).all()
