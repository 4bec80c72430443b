"""Where every student in the class stands, from a fixed number of queries."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, Select, case, func, or_, select, tuple_
from sqlalchemy.orm import Session

from coursework.answering.terms import due_date
from coursework.desk.unmarked import awaiting_blind_mark
from coursework.tables import (
    Activity,
    Allowance,
    Answer,
    Decision,
    Delivery,
    DeliveryState,
    Member,
    Passback,
    Proposal,
    Submission,
)


class Progress(StrEnum):
    MISSING = "missing"
    SCORING = "scoring"
    TO_MARK = "to-mark"
    READY = "ready"
    APPROVED = "approved"


AnyRow = Row[*tuple[Any, ...]]
SUBMITTED, TROUBLE = "submitted", "trouble"
# One failed try is routine. More is worth a teacher's notice.
FAILURES_WORTH_NOTICE = 2


@dataclass(frozen=True, slots=True)
class StudentRow:
    """One line of the class list. `student` has a member's id, name, email and `enrolled`."""

    student: AnyRow
    work: AnyRow | None
    delivery: AnyRow | None
    progress: Progress

    @property
    def score(self) -> Decimal | None:
        return None if self.work is None or self.progress is Progress.SCORING else self.work.score

    @property
    def in_trouble(self) -> bool:
        delivery = self.delivery
        return delivery is not None and (
            delivery.state in (DeliveryState.CONFLICT, DeliveryState.REFUSED)
            or (delivery.state is DeliveryState.WAITING and delivery.failures >= FAILURES_WORTH_NOTICE)
        )

    @property
    def kinds(self) -> list[str]:
        """The filters that show this student."""
        return [self.progress, *[SUBMITTED] * (self.work is not None), *[TROUBLE] * self.in_trouble]


def student_rows(session: Session, activity: Activity) -> list[StudentRow]:
    """Enrolled students, and anyone else who has submitted, in order of name."""
    work = {row.member_id: row for row in session.execute(_work(activity))}
    deliveries = {}
    if activity.passback is not Passback.PRACTICE:
        deliveries = {row.member_id: row for row in session.execute(_deliveries(activity))}
    members = select(
        Member.id,
        Member.name,
        Member.email,
        Member.enrolled,
        Member.sub,
        Member.in_the_class().label("in_class"),
    )
    return [
        StudentRow(member, work.get(member.id), deliveries.get(member.id), _progress(work.get(member.id)))
        for member in sorted(session.execute(members.filter_by(course_id=activity.course_id)), key=_by_name)
        if member.id in work or (member.in_class and member.enrolled and member.sub)
    ]


def counts_by_filter(everyone: Sequence[StudentRow]) -> Counter[str]:
    """A teacher's own trial counts only until a student hands in, or if its grade is in trouble."""
    begun = any(each.work and each.student.in_class for each in everyone)
    return Counter(
        kind
        for each in everyone
        for kind in each.kinds
        if each.student.in_class or not begun or kind == TROUBLE
    )


def matching(everyone: Sequence[StudentRow], kind: str, search: str) -> list[StudentRow]:
    chosen = [standing for standing in everyone if not kind or kind in standing.kinds]
    for word in _folded(search).split():
        chosen = [each for each in chosen if word in _folded(f"{each.student.name} {each.student.email}")]
    return chosen


def submissions_in_order(session: Session, activity: Activity) -> list[AnyRow]:
    """Each student's current submission, in the class list's order."""
    query = (
        select(
            Member.id, Member.name, Member.email, Submission.id.label("submission_id"), Submission.approved_at
        )
        .join(Submission, Submission.member_id == Member.id)
        .where(Submission.activity_id == activity.id, Submission.current)
    )
    return sorted(session.execute(query), key=_by_name)


def late_members(session: Session, activity: Activity, submitted: dict[int, datetime]) -> set[int]:
    """Those of these members whose work came after their own due date."""
    query = select(Allowance).where(Allowance.activity_id == activity.id, Allowance.member_id.in_(submitted))
    own = {allowance.member_id: allowance for allowance in session.scalars(query)}
    due = {member_id: due_date(activity, own.get(member_id)) for member_id in submitted}
    return {member_id for member_id, moment in due.items() if moment and submitted[member_id] > moment}


def under_audit(session: Session, activity: Activity) -> set[int]:
    """The submissions with a proposal that is kept from markers until an audit has checked it."""
    question_ids = {question.id for question in activity.questions}
    if not (blind := session.execute(awaiting_blind_mark(question_ids)).all()):
        return set()
    sampled = Answer.question_id.in_(question_ids) & tuple_(Answer.question_id, Answer.fingerprint).in_(blind)
    return set(
        session.scalars(select(Answer.submission_id).where(sampled, Answer.current, ~Answer.decision.has()))
    )


def _work(activity: Activity) -> Select[*tuple[Any, ...]]:
    """`grades.grade_of`, summed in the database: a class is too many answers to load."""
    undecided = Decision.answer_id.is_(None)
    return (
        select(Submission.id, Submission.member_id, Submission.attempt, Submission.imported)
        .add_columns(
            Submission.submitted_at,
            Submission.approved_at,
            func.count(Answer.id).label("answers"),
            func.count(Decision.answer_id).label("decided"),
            func.count(case((undecided & or_(Answer.unscored, Proposal.answer_id.is_(None)), 1))).label(
                "unscored"
            ),
            func.count(case((undecided & Proposal.flagged, 1))).label("flagged"),
            func.sum(func.coalesce(Decision.mark, Proposal.mark)).label("score"),
            func.sum(func.coalesce(Decision.out_of, Proposal.out_of)).label("out_of"),
        )
        .outerjoin(Submission.answers)
        .outerjoin(Answer.decision)
        .outerjoin(Proposal, (Proposal.answer_id == Answer.id) & undecided)
        .where(Submission.activity_id == activity.id, Submission.current)
        .group_by(Submission.id)
    )


def _deliveries(activity: Activity) -> Select[*tuple[Any, ...]]:
    return (
        select(Delivery.member_id, Delivery.state, Delivery.reason, Delivery.failures)
        .add_columns(Delivery.stage, Delivery.score, Delivery.out_of)
        .add_columns(Delivery.lms_score, Delivery.lms_out_of, Delivery.posted_score)
        .where(Delivery.activity_id == activity.id)
    )


def _progress(work: AnyRow | None) -> Progress:
    if work is None:
        return Progress.MISSING
    if work.unscored:
        return Progress.SCORING
    if work.decided < work.answers or not work.answers:
        return Progress.TO_MARK
    return Progress.APPROVED if work.approved_at else Progress.READY


def _by_name(member: AnyRow) -> tuple[str, int]:
    return _folded(member.name or member.email), member.id


def _folded(text: str) -> str:
    """Without case or accents, so that "chloe" finds Chloé and sorts beside her."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c))
