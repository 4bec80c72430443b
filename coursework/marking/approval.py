"""Approval: releasing decided marks to students and to the gradebook as final."""

from collections.abc import Sequence

from flask_babel import gettext as _
from sqlalchemy import Select, select

from coursework.changes import Change
from coursework.errors import ForbiddenError, OvertakenError, RefusedError
from coursework.grades import grade_of
from coursework.passback.deliveries import owe_grades
from coursework.tables import Activity, Answer, Submission
from runtime.database import now


def ready_to_approve(activity: Activity) -> Select[Submission]:
    """Current submissions, not yet approved, whose every answer a person has decided."""
    return select(Submission).where(
        Submission.activity_id == activity.id,
        Submission.current,
        Submission.approved_at.is_(None),
        Submission.answers.any(),
        ~Submission.answers.any(~Answer.decision.has()),
    )


def approve(change: Change, submissions: Sequence[Submission]) -> None:
    """Load the submissions `WITH_MARKED_ANSWERS`."""
    if change.actor is None or not change.actor.may_approve(change.activity):
        raise ForbiddenError(_("The instructor has not allowed assistants to approve marks."))
    for submission in submissions:
        if not submission.current:
            raise OvertakenError(_("The student has sent a newer attempt, which is the one to mark."))
        grade = grade_of(submission)
        if grade is None or not grade.decided:
            raise RefusedError(_("Mark every answer before approving."))
        if submission.approved_at is None:
            submission.approved_at, submission.approved_by_id = now(), change.actor_id
            together = len(submissions)
            change.record(
                "approved", submission.id, score=grade.score, out_of=grade.out_of, together=together
            )
    owe_grades(change, [submission.id for submission in submissions])
