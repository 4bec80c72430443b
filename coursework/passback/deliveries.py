"""Writing down what the gradebook is owed, in the same transaction as its cause."""

from collections.abc import Collection
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from flask_babel import force_locale
from sqlalchemy import select

from coursework.changes import Change
from coursework.current_work import current_submissions
from coursework.grades import Grade, grade_of, gradebook_feedback
from coursework.lookups import WITH_MARKED_ANSWERS
from coursework.tables import Delivery, DeliveryState, Passback, Stage, Submission
from runtime.database import now, row_with
from runtime.queue import Job, wake

# While a teacher marks, proposals move with every decision. The gradebook gets the settled number.
PROVISIONAL_SETTLES = timedelta(minutes=2)
GRADED = (Passback.PROVISIONAL, Passback.HOLD)


class Owed(NamedTuple):
    stage: Stage
    score: Decimal | None = None
    out_of: Decimal | None = None
    comment: str = ""


def owe_grades(change: Change, submission_ids: Collection[int]) -> None:
    """Bring these submissions' deliveries in line with their grades. Safe to call when nothing changed."""
    if change.activity.passback not in GRADED or not submission_ids:
        return
    rows = change.session.execute(
        select(Submission, Delivery)
        .outerjoin(
            Delivery,
            (Delivery.activity_id == Submission.activity_id) & (Delivery.member_id == Submission.member_id),
        )
        .where(Submission.activity_id == change.activity.id, Submission.id.in_(submission_ids))
        # An earlier attempt's approved grade stands until the next is approved, and an appeal can change it.
        .where(Submission.current | (Delivery.submission_id == Submission.id))
        .options(WITH_MARKED_ANSWERS)
    )
    for submission, delivery in rows.all():
        _owe(change, submission, delivery)


def owe_new_attempt(change: Change, submission: Submission) -> None:
    """As `owe_grades`, without reading back what has just been stored."""
    if change.activity.passback in GRADED:
        key = {"activity_id": submission.activity_id, "member_id": submission.member_id}
        _owe(change, submission, row_with(change.session, Delivery, **key))


def owe_every_grade(change: Change) -> None:
    """For when the activity's choice of passback has changed."""
    current = current_submissions(change.activity.id, Submission.id)
    owe_grades(change, change.session.scalars(current).all())


def _owe(change: Change, submission: Submission, delivery: Delivery | None) -> None:
    session, activity = change.session, change.activity
    if delivery is None:
        delivery = Delivery(activity_id=activity.id, member_id=submission.member_id, revision=0)
    # A later attempt's provisional number must not replace a grade that a person approved.
    provisional = activity.passback is Passback.PROVISIONAL and not delivery.was_final
    grade = grade_of(submission)
    is_being_read = grade is None or grade.awaits_close_reading
    owed = _owed(submission, grade, provisional and not is_being_read)
    # Nor does that attempt cancel an approved grade that is still on its way.
    stands = delivery.stage is Stage.FINAL and owed.stage is not Stage.FINAL
    if provisional and is_being_read and delivery.submission_id == submission.id:
        # A posted number stays while its answers are read again: it may well come out the same.
        stands = stands or delivery.stage is Stage.PROVISIONAL
    if not stands and _update(delivery, submission.id, owed):
        session.add(delivery)
        wake(session, Job.DELIVER, activity.id)


def _owed(submission: Submission, grade: Grade | None, provisional: bool) -> Owed:
    if grade and grade.decided and submission.approved_at:
        # The comment must not depend on which marker's language was in use when it was last built.
        with force_locale("en"):
            return Owed(Stage.FINAL, grade.score, grade.out_of, gradebook_feedback(submission))
    if grade and provisional and not grade.doubtful:
        return Owed(Stage.PROVISIONAL, grade.score, grade.out_of)
    return Owed(Stage.SUBMITTED)


def _update(delivery: Delivery, submission_id: int, owed: Owed) -> bool:
    before = Owed(delivery.stage, delivery.score, delivery.out_of, delivery.comment)
    same_attempt = delivery.submission_id == submission_id
    if same_attempt and before == owed:
        return False
    settling = same_attempt and before.stage is owed.stage is Stage.PROVISIONAL
    if not settling:
        delivery.due_at = now()
    elif delivery.state is not DeliveryState.WAITING:
        delivery.due_at = now() + PROVISIONAL_SETTLES
    # A teacher's choice in a conflict was about one attempt and, once approved, one mark.
    if not same_attempt or (before.stage is Stage.FINAL and before.score != owed.score):
        delivery.conflict_choice = None
    delivery.was_final = delivery.was_final or owed.stage is Stage.FINAL
    delivery.submission_id = submission_id
    delivery.stage, delivery.score, delivery.out_of, delivery.comment = owed
    delivery.revision += 1
    delivery.state, delivery.failures, delivery.reason = DeliveryState.WAITING, 0, None
    return True
