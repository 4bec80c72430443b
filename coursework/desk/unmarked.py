"""A question's unmarked answers, with who has reserved them and which are in a blind sample."""

from dataclasses import dataclass, field
from decimal import Decimal

from sqlalchemy import func, select

from coursework.desk import blind_sample_rules
from coursework.desk.next_card import DistinctAnswer, answers_to_teach_with
from coursework.proposals.marked_answers import NOT_READ_BY_A_PERSON
from coursework.tables import Answer, Decision, Proposal, Question, Reservation, Sample, SampleItem
from coursework.visibility import Viewer
from runtime.database import now

UNMARKED = ~Answer.decision.has()


@dataclass
class UnmarkedAnswers:
    """One question's unmarked answers, as one marker finds them. Every key is an answer's fingerprint."""

    question: Question
    distinct: dict[str, DistinctAnswer]
    key_of: dict[int, str]
    marked: int
    read: int
    with_others: set[str] = field(default_factory=set)
    not_for_a_draw: set[str] = field(default_factory=set)
    """Shown with their proposals, or covered by a sample already."""
    sampling: bool = False

    @property
    def left(self) -> int:
        return len(self.key_of)

    @property
    def teaching_left(self) -> int:
        return max(answers_to_teach_with(self.marked + self.left) - self.read, 0)

    @property
    def awaits_scorer(self) -> bool:
        """The scorer has yet to read some answers, or to learn from some marks."""
        learning = self.question.changes_learnt < self.question.changes_told
        return learning or not all(answer.awards for answer in self.distinct.values())

    @property
    def awaits_close_reading(self) -> bool:
        return any(answer.is_quick for answer in self.distinct.values())

    @property
    def coverable(self) -> list[DistinctAnswer]:
        return blind_sample_rules.coverable(
            a for key, a in self.distinct.items() if key not in self.not_for_a_draw
        )

    @property
    def sizes_once_taught(self) -> list[int]:
        if self.sampling or self.awaits_close_reading:
            return []
        return blind_sample_rules.sizes_for(len(self.coverable))

    @property
    def sample_sizes(self) -> list[int]:
        return [] if self.teaching_left else self.sizes_once_taught


def unmarked_answers(viewer: Viewer, question: Question) -> UnmarkedAnswers:
    read_by_a_person = func.count().filter(Decision.how.not_in(NOT_READ_BY_A_PERSON))
    counts = viewer.answers(func.count(), read_by_a_person, to=question).join(Answer.decision)
    marked, read = viewer.session.execute(counts).one()
    unmarked = UnmarkedAnswers(question, *_distinct_answers(viewer, question), marked, read)
    _note_reservations(viewer, unmarked)
    _note_samples(viewer, unmarked)
    return unmarked


def _distinct_answers(viewer: Viewer, question: Question) -> tuple[dict[str, DistinctAnswer], dict[int, str]]:
    rows = viewer.session.execute(
        viewer.answers(
            Answer.id, Answer.fingerprint, Answer.text, Proposal.awards, Proposal.mark, to=question
        )
        .add_columns(Proposal.score, Proposal.confidence, Proposal.priority, Proposal.flags)
        .add_columns(Answer.awaits_close_reading)
        .outerjoin(Proposal, (Proposal.answer_id == Answer.id) & ~Answer.unscored)
        .where(UNMARKED)
        .order_by(Answer.unscored, Answer.id)
    )
    distinct: dict[str, DistinctAnswer] = {}
    key_of = {}
    for answer_id, key, text, *proposal, is_quick in rows:
        key_of[answer_id] = key
        if first := distinct.get(key):
            first.copies += 1
            first.flags = first.flags or proposal[-1] or ()
        else:
            distinct[key] = DistinctAnswer(answer_id, key, text, 1, *(proposal if proposal[0] else ()))
        distinct[key].is_quick |= bool(is_quick)
    return distinct, key_of


def _note_reservations(viewer: Viewer, unmarked: UnmarkedAnswers) -> None:
    reservations = viewer.session.execute(
        viewer.answers(Answer.fingerprint, Reservation.member_id, to=unmarked.question)
        .add_columns(Reservation.until > now(), Reservation.skipped_at, Reservation.refused)
        .join(Reservation, Reservation.answer_id == Answer.id)
        .where(UNMARKED)
    )
    for key, marker_id, in_force, skipped_at, refused in reservations:
        unmarked.not_for_a_draw.add(key)
        if marker_id != viewer.actor_id and in_force:
            unmarked.with_others.add(key)
        if answer := unmarked.distinct.get(key):
            answer.refused = [*answer.refused, *map(Decimal, refused)]
            if marker_id == viewer.actor_id and skipped_at:
                answer.skipped_at = skipped_at.timestamp()


def _note_samples(viewer: Viewer, unmarked: UnmarkedAnswers) -> None:
    covered = viewer.session.execute(
        select(Answer.fingerprint, Sample.closed)
        .join_from(Sample, SampleItem)
        .join(Answer, Answer.id == SampleItem.answer_id)
        .where(Sample.question_id == unmarked.question.id, Sample.version == unmarked.question.version)
    )
    for key, closed in covered:
        unmarked.not_for_a_draw.add(key)
        unmarked.sampling |= not closed
    blind = viewer.marks().blind if unmarked.sampling else {}
    for answer in unmarked.distinct.values():
        answer.blind = answer.id in blind
