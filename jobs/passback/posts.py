"""One post: what it says, writing it down before it leaves, and what became of it."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from pydantic import BaseModel

from coursework.tables import Delivery, DeliveryState
from lti.errors import LmsError, Reason
from lti.platforms import Dialect
from lti.scores import ScoreMessage, ScoreStage
from runtime.database import now

LONGEST_WAIT_SECONDS = 600
# A post that timed out may still be running in the LMS. Repeating it too soon could double its comment.
STILL_RUNNING_SECONDS = 30


class Intent(BaseModel):
    """Stored before a post leaves, so that whoever reads the LMS next can tell whether it landed."""

    revision: int
    receipt: str
    score: Decimal | None
    out_of: Decimal
    comment: str
    accepted: bool = False


@dataclass
class Post:
    delivery_id: int
    intent: Intent
    message: ScoreMessage
    adds_a_comment: bool
    error: LmsError | None = None


def message_for(delivery: Delivery, dialect: Dialect, review_url: str | None = None) -> ScoreMessage:
    submission, last = delivery.submission, delivery.stamped_at
    repeated = dialect.comments_append and delivery.comment == delivery.posted_comment
    return ScoreMessage(
        stage=ScoreStage(delivery.stage),
        sub=delivery.member.sub or "",
        score=delivery.score,
        maximum=delivery.out_of or Decimal(1),
        comment=None if repeated else delivery.comment or None,
        timestamp=max(now(), last + dialect.timestamp_grain) if last else now(),
        # Imported work was handed in elsewhere: announcing it would use an attempt, and could make it late.
        submitted_at=None if submission.imported else submission.submitted_at,
        submission_known=submission.imported or delivery.announced == submission.receipt,
        review_url=None if submission.imported else review_url,
    )


def intend(delivery: Delivery, dialect: Dialect, review_url: str) -> Post:
    message = message_for(delivery, dialect, review_url)
    intent = Intent(
        revision=delivery.revision,
        receipt=delivery.submission.receipt,
        score=message.score,
        out_of=message.maximum,
        comment=message.comment or "",
    )
    delivery.intent, delivery.stamped_at = intent.model_dump(mode="json"), message.timestamp
    delivery.blanked = delivery.blanked or dialect.blanks_result(message)
    return Post(delivery.id, intent, message, adds_a_comment=dialect.comments_append and bool(intent.comment))


def record_outcome(delivery: Delivery, post: Post) -> None:
    """An accepted post stays waiting until it is read back. So does one whose reply was lost."""
    error = post.error
    in_doubt = error is not None and error.retryable
    delivery.intent = post.intent.model_dump(mode="json") if post.intent.accepted or in_doubt else {}
    if error is None or delivery.revision != post.intent.revision:
        return
    if error.reason is Reason.ATTEMPTS_USED and not post.message.submission_known:
        # The LMS has an attempt already, perhaps this very one. The grade can go on that.
        delivery.announced = post.intent.receipt
    elif in_doubt or error.reason is Reason.STALE_TIMESTAMP:
        delivery.failures += 1
        least = STILL_RUNNING_SECONDS if post.adds_a_comment and error.reason is Reason.UNREACHABLE else 0
        wait = max(wait_after(delivery.failures, error), timedelta(seconds=least))
        delivery.reason, delivery.due_at = error.reason, now() + wait
    else:
        refuse(delivery, error.reason)


def should_show_a_grade(delivery: Delivery) -> bool:
    """Whether the LMS has taken a number from the tool, which no later post has hidden."""
    intent = Intent.model_validate(delivery.intent) if delivery.intent else None
    if intent and intent.accepted:
        return intent.score is not None
    return delivery.posted_score is not None and not delivery.blanked


def refuse(delivery: Delivery, reason: str) -> None:
    delivery.state, delivery.reason = DeliveryState.REFUSED, reason


def wait_after(failures: int, error: LmsError) -> timedelta:
    return timedelta(seconds=max(min(2**failures, LONGEST_WAIT_SECONDS), error.retry_after or 0))
