"""A question's unmarked answers as piles, with who holds them and which are in a blind sample."""

from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from coursework.desk import sampling
from coursework.desk.dealing import Pile, lessons_wanted
from coursework.lessons import UNREAD_BY_A_PERSON
from coursework.tables import Answer, Audit, AuditItem, Decision, Hold, Proposal, Question
from runtime.database import now

UNMARKED = Answer.current & ~Answer.decision.has()


@dataclass
class Stack:
    """One question's unmarked answers, as one marker finds them. The sets hold piles' keys."""

    question: Question
    piles: dict[str, Pile]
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
        return max(lessons_wanted(self.marked + self.left) - self.lessons, 0)

    @property
    def unsettled(self) -> bool:
        """The scorer has yet to read some answers, or to learn from some marks."""
        learning = self.question.changes_learnt < self.question.changes_told
        return learning or not all(pile.awards for pile in self.piles.values())

    @property
    def coverable(self) -> list[Pile]:
        return sampling.coverable(pile for key, pile in self.piles.items() if key not in self.spoken_for)

    @property
    def sample_sizes(self) -> list[int]:
        return [] if self.auditing or self.lessons_left else sampling.sizes_for(len(self.coverable))


def stack_of(session: Session, question: Question, member_id: int) -> Stack:
    piles, key_of = _piles(session, question)
    marked, lessons = session.execute(
        select(func.count(), func.count().filter(Decision.how.not_in(UNREAD_BY_A_PERSON)))
        .join_from(Answer, Decision)
        .where(Answer.question_id == question.id, Answer.current)
    ).one()
    stack = Stack(question, piles, marked, lessons, key_of)
    _note_holds(session, stack, member_id)
    _note_audits(session, stack)
    return stack


def awaiting_blind_mark(question_ids: Collection[int]) -> Select[int, str]:
    """The question and fingerprint of each sampled wording whose proposal must stay unseen."""
    return (
        select(Answer.question_id, Answer.fingerprint)
        .join(AuditItem, AuditItem.answer_id == Answer.id)
        .join(Audit, Audit.id == AuditItem.audit_id)
        .join(Question, Question.id == Audit.question_id)
        .where(Audit.question_id.in_(question_ids), running(), AuditItem.sampled, AuditItem.agreed.is_(None))
    )


def running() -> ColumnElement[bool]:
    return ~Audit.closed & (Audit.version == Question.version)


def _piles(session: Session, question: Question) -> tuple[dict[str, Pile], dict[int, str]]:
    rows = session.execute(
        select(Answer.id, Answer.fingerprint, Answer.text, Proposal.awards, Proposal.mark, Proposal.score)
        .add_columns(Proposal.confidence, Proposal.priority, Proposal.flags)
        .outerjoin(Proposal, (Proposal.answer_id == Answer.id) & ~Answer.unread)
        .where(Answer.question_id == question.id, UNMARKED)
        .order_by(Answer.unread, Answer.id)
    )
    piles: dict[str, Pile] = {}
    key_of = {}
    for answer_id, key, text, *proposal in rows:
        key_of[answer_id] = key
        if pile := piles.get(key):
            pile.copies += 1
            pile.flags = pile.flags or proposal[-1] or ()
        else:
            piles[key] = Pile(answer_id, key, text, 1, *(proposal if proposal[0] else ()))
    return piles, key_of


def _note_holds(session: Session, stack: Stack, member_id: int) -> None:
    holds = session.execute(
        select(Answer.fingerprint, Hold.member_id, Hold.until > now(), Hold.skipped_at, Hold.refused)
        .join_from(Answer, Hold)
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


def _note_audits(session: Session, stack: Stack) -> None:
    items = session.execute(
        select(Answer.fingerprint, Audit.closed, AuditItem.sampled & AuditItem.agreed.is_(None))
        .join_from(Audit, AuditItem)
        .join(Answer, Answer.id == AuditItem.answer_id)
        .where(Audit.question_id == stack.question.id, Audit.version == stack.question.version)
    )
    for key, closed, awaited in items:
        stack.spoken_for.add(key)
        stack.auditing |= not closed
        if awaited and not closed and key in stack.piles:
            stack.piles[key].blind = True
