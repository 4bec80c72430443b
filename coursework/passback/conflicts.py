"""Choosing which grade stands, when a teacher has changed one in the LMS."""

from flask_babel import gettext as _

from coursework.changes import Change
from coursework.errors import OvertakenError, RefusedError
from coursework.passback.gradebook import delivery_of, end_pause
from coursework.tables import ConflictChoice, DeliveryState, Submission
from coursework.typed_values import format_mark
from runtime.database import now


def settle(change: Change, submission: Submission, choice: ConflictChoice, seen: str) -> None:
    """Keep or replace the LMS's grade, which the teacher last saw as `seen`: empty for a cleared one."""
    change.require_approver(_("Only someone who may approve marks can choose which grade stands."))
    delivery = delivery_of(change.session, submission)
    if delivery is None or delivery.state not in (DeliveryState.CONFLICT, DeliveryState.KEPT):
        raise OvertakenError(_("There is no longer a conflict over this grade."))
    if seen != ("" if delivery.lms_score is None else format_mark(delivery.lms_score)):
        raise OvertakenError(_("The grade in the gradebook has changed again. Please look at it first."))
    if choice is ConflictChoice.REPLACE and delivery.score is None:
        raise RefusedError(_("Approve this work first, so that there is a mark to send."))
    delivery.conflict_choice, delivery.reason = choice, None
    if choice is ConflictChoice.KEEP:
        delivery.state = DeliveryState.KEPT
    else:
        delivery.state, delivery.due_at = DeliveryState.WAITING, now()
        end_pause(change)
    kind = "gradebook grade kept" if choice is ConflictChoice.KEEP else "gradebook grade replaced"
    change.record(kind, delivery.submission_id, score=delivery.lms_score, out_of=delivery.lms_out_of)
