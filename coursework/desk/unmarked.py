"""A question's unmarked answers as piles, with who holds them and which are in a blind sample."""

from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from coursework.desk import sample_rules
from coursework.desk.next_card import DistinctAnswer, answers_to_teach_with
from coursework.proposals.marked_answers import NOT_READ_BY_A_PERSON
from coursework.tables import Answer, Decision, Proposal, Question, Reservation, Sample, SampleItem
from runtime.database import now

UNMARKED = Answer.current & ~Answer.decision.has()


@dataclass
class UnmarkedAnswers:
    """One question's unmarked answers, as one marker finds them. The sets hold piles' keys."""

    question: Question
    piles: dict[str, DistinctAnswer]
    marked: int
    lessons: int
    key_of: dict[int, str]
    with_others: set[str] = field(default_factory=set)
    spoken_for: set[str] = field(default_factory=set)
    """Dealt with their proposals, or covered by an audit already, so not for a new draw."""
    auditing: bool = False

    @property
    def left(self) -> int:
        return len(self.key_of)

    @property
    def lessons_left(self) -> int:
        return max(answers_to_teach_with(self.marked + self.left) - self.lessons, 0)

    @property
    def unsettled(self) -> bool:
        """The scorer has yet to read some answers, or to learn from some marks."""
        learning = self.question.changes_learnt < self.question.changes_told
        return learning or not all(pile.awards for pile in self.piles.values())

    @property
    def coverable(self) -> list[DistinctAnswer]:
        return sample_rules.coverable(pile for key, pile in self.piles.items() if key not in self.spoken_for)

    @property
    def sample_sizes(self) -> list[int]:
        return [] if self.auditing or self.lessons_left else sample_rules.sizes_for(len(self.coverable))


def unmarked_answers(session: Session, question: Question, member_id: int) -> UnmarkedAnswers:
    piles, key_of = _distinct_answers(session, question)
    marked, lessons = session.execute(
        select(func.count(), func.count().filter(Decision.how.not_in(NOT_READ_BY_A_PERSON)))
        .join_from(Answer, Decision)
        .where(Answer.question_id == question.id, Answer.current)
    ).one()
    stack = UnmarkedAnswers(question, piles, marked, lessons, key_of)
    _note_reservations(session, stack, member_id)
    _note_samples(session, stack)
    return stack


def awaiting_blind_mark(question_ids: Collection[int]) -> Select[int, str]:
    """The question and fingerprint of each sampled wording whose proposal must stay unseen."""
    return (
        select(Answer.question_id, Answer.fingerprint)
        .join(SampleItem, SampleItem.answer_id == Answer.id)
        .join(Sample, Sample.id == SampleItem.sample_id)
        .join(Question, Question.id == Sample.question_id)
        .where(
            Sample.question_id.in_(question_ids), running(), SampleItem.sampled, SampleItem.agreed.is_(None)
        )
    )


def running() -> ColumnElement[bool]:
    return ~Sample.closed & (Sample.version == Question.version)


def _distinct_answers(
    session: Session, question: Question
) -> tuple[dict[str, DistinctAnswer], dict[int, str]]:
    rows = session.execute(
        select(Answer.id, Answer.fingerprint, Answer.text, Proposal.awards, Proposal.mark, Proposal.score)
        .add_columns(Proposal.confidence, Proposal.priority, Proposal.flags)
        .outerjoin(Proposal, (Proposal.answer_id == Answer.id) & ~Answer.unscored)
        .where(Answer.question_id == question.id, UNMARKED)
        .order_by(Answer.unscored, Answer.id)
    )
    piles: dict[str, DistinctAnswer] = {}
    key_of = {}
    for answer_id, key, text, *proposal in rows:
        key_of[answer_id] = key
        if pile := piles.get(key):
            pile.copies += 1
            pile.flags = pile.flags or proposal[-1] or ()
        else:
            piles[key] = DistinctAnswer(answer_id, key, text, 1, *(proposal if proposal[0] else ()))
    return piles, key_of


def _note_reservations(session: Session, stack: UnmarkedAnswers, member_id: int) -> None:
    holds = session.execute(
        select(
            Answer.fingerprint,
            Reservation.member_id,
            Reservation.until > now(),
            Reservation.skipped_at,
            Reservation.refused,
        )
        .join_from(Answer, Reservation)
        .where(Answer.question_id == stack.question.id, UNMARKED)
    )
    for key, holder, in_force, skipped_at, refused in holds:
        stack.spoken_for.add(key)
        if holder != member_id and in_force:
            stack.with_others.add(key)
        if pile := stack.piles.get(key):
            pile.refused = [*pile.refused, *map(Decimal, refused)]
            if holder == member_id and skipped_at:
                pile.skipped_at = skipped_at.timestamp()


def _note_samples(session: Session, stack: UnmarkedAnswers) -> None:
    items = session.execute(
        select(Answer.fingerprint, Sample.closed, SampleItem.sampled & SampleItem.agreed.is_(None))
        .join_from(Sample, SampleItem)
        .join(Answer, Answer.id == SampleItem.answer_id)
        .where(Sample.question_id == stack.question.id, Sample.version == stack.question.version)
    )
    for key, closed, awaited in items:
        stack.spoken_for.add(key)
        stack.auditing |= not closed
        if awaited and not closed and key in stack.piles:
            stack.piles[key].blind = True
