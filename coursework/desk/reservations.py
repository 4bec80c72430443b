"""Sharing answers out. A reservation keeps two markers apart; the revision check is what keeps marks safe."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import Decimal

from sqlalchemy import func, select, update

from coursework.changes import Change
from coursework.desk.next_card import Card, CardChooser
from coursework.desk.unmarked import UNMARKED, UnmarkedAnswers, unmarked_answers
from coursework.lookups import answers_in
from coursework.tables import Answer, Question, Reservation
from runtime.database import now

RESERVATION_LASTS = timedelta(minutes=5)
# A prime multiplier orders students in a fixed way that owes nothing to names or to who answered first.
SHUFFLE, SHUFFLE_SIZE = 611, 1009


def next_cards(
    change: Change, question: Question, in_hand: Collection[int], count: int, stop_for_sample: bool
) -> tuple[UnmarkedAnswers, list[Card]]:
    """Up to `count` more cards for a marker who has the answers `in_hand` before them.

    No sample covers an answer that has been on a card, and the desk fetches cards ahead. So with
    `stop_for_sample`, the answers that a sample needs are used only for teaching.
    """
    unmarked = unmarked_answers(change, question)
    keys = {unmarked.key_of[answer_id] for answer_id in in_hand if answer_id in unmarked.key_of}
    shown = [unmarked.distinct[key] for key in keys]
    chooser, cards = CardChooser(question.scheme), []
    spare = unmarked.sampling or bool(unmarked.sample_sizes)
    for_sample = unmarked.coverable if stop_for_sample and unmarked.sizes_once_taught else []
    for _ in range(count):
        taken = unmarked.with_others | {answer.key for answer in shown}
        if unmarked.teaching_left <= len(shown):
            taken |= {answer.key for answer in for_sample}
        free = [answer for key, answer in unmarked.distinct.items() if key not in taken]
        card = chooser.next_card(free, shown, unmarked.teaching_left, spare)
        if card is None:
            break
        cards.append(card)
        shown += card.answers
    reserve_only(change, [answer.id for answer in shown])
    unmarked.not_for_a_draw |= {answer.key for answer in shown}
    return unmarked, cards


def next_answers(change: Change, in_hand: Collection[int], asked_for: Sequence[int], more: bool) -> list[int]:
    """Reserve the answers asked for or else, if `more` are wanted, the next student's."""
    kept = answers_in(change, in_hand)
    if asked_for:
        ids = [answer.id for answer in answers_in(change, asked_for)]
    else:
        ids = _next_students_answers(change, {answer.submission_id for answer in kept}) if more else []
    reserve_only(change, [*in_hand, *ids])
    return ids


def _next_students_answers(change: Change, in_hand: Collection[int]) -> list[int]:
    """The unmarked answers of the next student whom nobody else is marking, in the questions' order."""
    others = (Reservation.member_id != change.actor_id) & (Reservation.until > now())
    free = (UNMARKED, Answer.id.not_in(select(Reservation.answer_id).where(others)))
    submission_id = change.session.scalar(
        change.answers(Answer.submission_id)
        .outerjoin(
            Reservation, (Reservation.answer_id == Answer.id) & (Reservation.member_id == change.actor_id)
        )
        .where(*free, Answer.submission_id.not_in(in_hand))
        .group_by(Answer.submission_id)
        .order_by(func.max(Reservation.skipped_at).nulls_first(), func.count(Reservation.answer_id) == 0)
        .order_by(Answer.submission_id % SHUFFLE_SIZE * SHUFFLE % SHUFFLE_SIZE, Answer.submission_id)
        .limit(1)
    )
    query = (
        change.answers(Answer.id).join(Answer.question).where(Answer.submission_id == submission_id, *free)
    )
    return list(change.session.scalars(query.order_by(Question.position)))


def reserve_only(change: Change, answer_ids: Collection[int]) -> None:
    """Reserve these answers, and free this marker's others in the activity."""
    ours = change.every_answer(Answer.id)
    change.session.execute(
        update(Reservation)
        .where(Reservation.member_id == change.actor_id, Reservation.until > now())
        .where(ours.where(Answer.id == Reservation.answer_id).exists())
        .values(until=now())
        .execution_options(synchronize_session=False)
    )
    for reservation in _reservations(change, answer_ids):
        reservation.until = now() + RESERVATION_LASTS


def skip(change: Change, answers: Sequence[Answer]) -> None:
    """Put them last for this marker, and free them for others."""
    for reservation in _reservations(change, [answer.id for answer in answers]):
        reservation.until = reservation.skipped_at = now()


def pull_out(change: Change, answers: Sequence[Answer], mark: Decimal) -> None:
    for reservation in _reservations(change, [answer.id for answer in answers]):
        reservation.refused = sorted({*reservation.refused, str(mark)})


def put_back(change: Change, answers: Sequence[Answer], mark: Decimal) -> None:
    for reservation in _reservations(change, [answer.id for answer in answers]):
        reservation.refused = [refused for refused in reservation.refused if Decimal(refused) != mark]


def _reservations(change: Change, answer_ids: Collection[int]) -> list[Reservation]:
    if not answer_ids:
        return []
    query = select(Reservation).where(
        Reservation.member_id == change.actor_id, Reservation.answer_id.in_(answer_ids)
    )
    reservations = list(change.session.scalars(query))
    missing = set(answer_ids) - {reservation.answer_id for reservation in reservations}
    new = [
        Reservation(answer_id=each, member_id=change.actor_id, until=now(), refused=[]) for each in missing
    ]
    change.session.add_all(new)
    return reservations + new
