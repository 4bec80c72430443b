"""Dealing answers to markers. A hold keeps two markers apart; the revision check is what keeps marks safe."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal

from sqlalchemy import func, select, update
from sqlalchemy.orm import aliased

from coursework.changes import Change
from coursework.desk.next_card import Card, CardChooser
from coursework.desk.unmarked import UNMARKED, UnmarkedAnswers, unmarked_answers
from coursework.tables import Answer, Question, Reservation, Submission
from runtime.database import now

RESERVATION_LASTS = timedelta(minutes=5)
# A prime multiplier orders students in a fixed way that owes nothing to names or to who answered first.
SHUFFLE, SHUFFLE_SIZE = 611, 1009


def next_cards(
    change: Change, question: Question, holding: Collection[int], count: int
) -> tuple[UnmarkedAnswers, list[Card]]:
    """Up to `count` more cards for a marker who has the answers `holding` before them."""
    assert change.actor is not None
    stack = unmarked_answers(change.session, question, change.actor.member_id)
    keys = {stack.key_of[answer_id] for answer_id in holding if answer_id in stack.key_of}
    shown = [stack.piles[key] for key in keys]
    dealer, cards = CardChooser(question.scheme), []
    spare = stack.auditing or bool(stack.sample_sizes)
    for _ in range(count):
        taken = stack.with_others | {pile.key for pile in shown}
        free = [pile for key, pile in stack.piles.items() if key not in taken]
        card = dealer.next_card(free, shown, stack.lessons_left, spare)
        if card is None:
            break
        cards.append(card)
        shown += card.piles
    reserve_only(change, [pile.id for pile in shown])
    stack.spoken_for |= {pile.key for pile in shown}
    return stack, cards


def next_students_answers(change: Change, holding: Collection[int]) -> list[int]:
    """The unmarked answers of the next student whom nobody else is marking, in the questions' order."""
    session, other = change.session, aliased(Answer)
    questions = [question.id for question in change.activity.questions]
    busy = select(Reservation.answer_id).where(
        Reservation.member_id != change.actor_id, Reservation.until > now()
    )
    in_hand = select(other.submission_id).where(other.id.in_(holding))
    free = (Answer.question_id.in_(questions), UNMARKED, Answer.id.not_in(busy))
    skipped_at = func.max(Reservation.skipped_at)
    submission_id = session.scalar(
        select(Answer.submission_id)
        .outerjoin(
            Reservation, (Reservation.answer_id == Answer.id) & (Reservation.member_id == change.actor_id)
        )
        .where(*free, Answer.submission_id.not_in(in_hand))
        .group_by(Answer.submission_id)
        .order_by(skipped_at.nulls_first(), func.count(Reservation.answer_id) == 0)
        .order_by(Answer.submission_id % SHUFFLE_SIZE * SHUFFLE % SHUFFLE_SIZE, Answer.submission_id)
        .limit(1)
    )
    query = select(Answer.id).join(Answer.question).where(Answer.submission_id == submission_id, *free)
    return list(session.scalars(query.order_by(Question.position)))


def reserve_only(change: Change, answer_ids: Collection[int]) -> None:
    """Hold these answers, and let go of this marker's others in the activity."""
    ours = select(Answer.id).join(Submission).where(Submission.activity_id == change.activity.id)
    change.session.execute(
        update(Reservation)
        .where(Reservation.member_id == change.actor_id, Reservation.until > now())
        .where(ours.where(Answer.id == Reservation.answer_id).exists())
        .values(until=now())
        .execution_options(synchronize_session=False)
    )
    for hold in _reservations(change, answer_ids):
        hold.until = now() + RESERVATION_LASTS


def skip(change: Change, answers: Sequence[Answer]) -> None:
    """Put them last for this marker, and free them for others."""
    for hold in _reservations(change, [answer.id for answer in answers]):
        hold.until = hold.skipped_at = now()


def pull_out(change: Change, answers: Sequence[Answer], mark: Decimal) -> None:
    for hold in _reservations(change, [answer.id for answer in answers]):
        hold.refused = sorted({*hold.refused, str(mark)})


def put_back(change: Change, answers: Sequence[Answer], mark: Decimal) -> None:
    for hold in _reservations(change, [answer.id for answer in answers]):
        hold.refused = [refused for refused in hold.refused if Decimal(refused) != mark]


def _reservations(change: Change, answer_ids: Collection[int]) -> list[Reservation]:
    if not answer_ids:
        return []
    query = select(Reservation).where(
        Reservation.member_id == change.actor_id, Reservation.answer_id.in_(answer_ids)
    )
    holds = list(change.session.scalars(query))
    missing = set(answer_ids) - {hold.answer_id for hold in holds}
    new = [
        Reservation(answer_id=each, member_id=change.actor_id, until=now(), refused=[]) for each in missing
    ]
    change.session.add_all(new)
    return holds + new
