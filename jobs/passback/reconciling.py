"""Comparing what the LMS holds with what the tool posted and what it owes."""

from coursework.changes import Change
from coursework.tables import ConflictChoice, Delivery, DeliveryProblem, DeliveryState, Stage
from jobs.passback.posts import Intent, message_for
from lti.platforms import Dialect
from lti.scores import LmsResult


def reconcile(change: Change, delivery: Delivery, result: LmsResult | None, dialect: Dialect) -> None:
    """Set the delivery's state from a fresh reading. It is left waiting only if it is safe to post."""
    ignored = _close_intent(delivery, result)
    if result is None and delivery.score is None and not delivery.blanked:
        # Our earlier grade has been cleared, as a teacher does to allow another attempt.
        delivery.posted_score = delivery.posted_out_of = None
    if _changed_in_lms(delivery, result):
        state = _beside_their_grade(delivery, result)
    else:
        delivery.lms_score = delivery.lms_out_of = delivery.conflict_choice = None
        done = delivery.posted_revision == delivery.revision
        owing = not done and dialect.sends(message_for(delivery, dialect))
        state = DeliveryState.WAITING if owing else DeliveryState.CONFIRMED
    if state is not delivery.state and state is not DeliveryState.WAITING:
        delivery.failures, delivery.reason = 0, DeliveryProblem.IGNORED if ignored else None
        _record(change, delivery, state)
    delivery.state = state


def _close_intent(delivery: Delivery, result: LmsResult | None) -> bool:
    """Take in what became of the last post. True if the LMS accepted a number that it does not show."""
    if not delivery.intent:
        return False
    intent, delivery.intent = Intent.model_validate(delivery.intent), {}
    shown = bool(result and intent.score is not None and result.matches(intent.score, intent.out_of))
    echoed = bool(result and intent.comment and (result.comment or "").split() == intent.comment.split())
    if intent.comment and (intent.accepted or echoed):
        delivery.posted_comment = intent.comment
    if intent.score is not None and (intent.accepted or shown):
        delivery.posted_score, delivery.posted_out_of, delivery.blanked = intent.score, intent.out_of, False
    # Any other post is sent again, which is harmless: it had no comment, or its comment is not there.
    if intent.accepted or (shown and echoed):
        delivery.posted_revision, delivery.announced = intent.revision, intent.receipt
        if delivery.conflict_choice is ConflictChoice.REPLACE:
            delivery.conflict_choice = None
    return intent.accepted and intent.score is not None and not shown


def _changed_in_lms(delivery: Delivery, result: LmsResult | None) -> bool:
    if delivery.posted_score is None or delivery.posted_out_of is None:
        return result is not None
    if result is None:
        # Moodle drops the grades of those who leave.
        return not delivery.blanked and delivery.member.enrolled
    return not result.matches(delivery.posted_score, delivery.posted_out_of)


def _beside_their_grade(delivery: Delivery, result: LmsResult | None) -> DeliveryState:
    as_last_seen = _is_as_last_seen(delivery, result)
    delivery.lms_score, delivery.lms_out_of = (result.score, result.maximum) if result else (None, None)
    delivery.posted_revision = None
    if delivery.conflict_choice is ConflictChoice.KEEP and (result or as_last_seen):
        return DeliveryState.KEPT
    if delivery.score is None or delivery.out_of is None:
        # Even a numberless post would hide their grade from the next reading.
        return DeliveryState.CONFIRMED
    if delivery.conflict_choice is ConflictChoice.REPLACE and as_last_seen:
        return DeliveryState.WAITING
    delivery.conflict_choice = None
    if result and result.matches(delivery.score, delivery.out_of):
        # They agree. An approved grade still brings its feedback; a provisional one would only demote theirs.
        return DeliveryState.WAITING if delivery.stage is Stage.FINAL else DeliveryState.CONFIRMED
    return DeliveryState.CONFLICT


def _is_as_last_seen(delivery: Delivery, result: LmsResult | None) -> bool:
    if result is None or delivery.lms_score is None:
        return result is None and delivery.lms_score is None
    return not delivery.lms_out_of or result.matches(delivery.lms_score, delivery.lms_out_of)


def _record(change: Change, delivery: Delivery, state: DeliveryState) -> None:
    if state is DeliveryState.CONFLICT:
        change.record(
            "grade conflict", delivery.submission_id, score=delivery.lms_score, out_of=delivery.lms_out_of
        )
    elif state is DeliveryState.CONFIRMED and delivery.stage is Stage.FINAL:
        change.record("grade delivered", delivery.submission_id, score=delivery.score, out_of=delivery.out_of)
