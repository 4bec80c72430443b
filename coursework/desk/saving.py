"""Saving a card just as it was on screen, and taking it back."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Annotated

from flask_babel import gettext as _
from pydantic import BaseModel, Field

from coursework.changes import Change
from coursework.desk import reservations
from coursework.desk.next_card import GROUP_SIZE
from coursework.errors import RefusedError, marked_meanwhile
from coursework.lookups import answers_in
from coursework.marking.blind_marks import count_blind_mark, forget_blind_mark
from coursework.marking.decisions import NewDecision, decide, withdraw
from coursework.marking.identical import identical_to
from coursework.tables import Answer, How
from scoring.marks import implied

RowId = Annotated[int, Field(ge=0, lt=2**31)]


class SeenAnswer(BaseModel):
    id: RowId
    revision: int


class MarkedCard(BaseModel):
    """A card as the marker left it."""

    answers: list[SeenAnswer] = Field(max_length=GROUP_SIZE)
    pulled: list[RowId] = Field(default=[], max_length=GROUP_SIZE)
    version: int
    credits: list[float | None]
    mark: Decimal = Field(ge=0, lt=10**9)
    comment: str = ""
    identical: bool = True
    """Whether identical answers get the mark too."""
    among: set[RowId] | None = None
    """If given, only these identical answers get it. Undoing a change must reach no further than it did."""
    shares_comment: bool = True


def save(change: Change, card: MarkedCard) -> list[Answer]:
    """Returns every answer that the card covers, identical ones included."""
    answers, pulled = _look_up(change, card)
    reservations.pull_out(change, pulled, card.mark)
    identical = identical_to(change, answers) if card.identical else {}
    blind = change.marks().blind.keys() & {answer.id for answer in answers}
    read = [
        NewDecision(answer, seen.revision, card.version, card.credits, card.mark, card.comment)
        for answer, seen in zip(answers, card.answers, strict=True)
        if not _is_saved(answer, seen, card)
    ]
    copied = [
        replace(
            each, answer=other, seen_revision=other.revision, comment=_comment_for(other, each.answer, card)
        )
        for each in read
        for other in identical.get(each.answer.id, ())
        if card.among is None or other.id in card.among
    ]
    decide(change, read, How.SAMPLE if blind else How.GROUP if len(answers) + len(pulled) > 1 else How.SINGLY)
    decide(change, copied, How.IDENTICAL)
    for answer in answers:
        if answer.id in blind:
            count_blind_mark(change, answer, card.mark)
    return [*answers, *(other for others in identical.values() for other in others)]


def undo(change: Change, card: MarkedCard) -> None:
    """Take back a card that `save` gave first marks to. Its revisions are those after the save."""
    answers, pulled = _look_up(change, card)
    reservations.put_back(change, pulled, card.mark)
    identical = identical_to(change, answers)
    taken_back = []
    for answer, seen in zip(answers, card.answers, strict=True):
        decision = answer.decision
        if decision is None and answer.revision > seen.revision:
            continue  # Undone already: the browser never got the reply, and is asking again.
        if decision is None or decision.by_id != change.actor_id:
            raise marked_meanwhile()
        forget_blind_mark(change, answer)
        taken_back.append((answer, seen.revision))
        taken_back += [
            (other, other.revision)
            for other in identical[answer.id]
            if other.decision and other.decision.how is How.IDENTICAL
            if other.decision.decided_at >= decision.decided_at
        ]
    withdraw(change, taken_back)


def _look_up(change: Change, card: MarkedCard) -> tuple[Sequence[Answer], Sequence[Answer]]:
    ids = [*(seen.id for seen in card.answers), *card.pulled]
    found = answers_in(change, ids)
    if len({answer.question_id for answer in found}) != 1 or len(set(ids)) < len(ids):
        raise RefusedError(_("Mark the answers to one question at a time."))
    return found[: len(card.answers)], found[len(card.answers) :]


def _is_saved(answer: Answer, seen: SeenAnswer, card: MarkedCard) -> bool:
    """The browser never got the reply and is asking again, or a colleague has just given the same mark."""
    decision = answer.decision
    return (
        decision is not None
        and answer.revision > seen.revision
        and (decision.version, decision.mark) == (card.version, card.mark)
        and decision.made == implied(answer.question.scheme, card.credits, card.mark)
        and decision.comment == card.comment.strip()
    )


def _comment_for(other: Answer, answer: Answer, card: MarkedCard) -> str:
    own, before = (each.decision.comment if each.decision else "" for each in (other, answer))
    return card.comment if card.shares_comment and own == before else own
