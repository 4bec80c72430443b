"""The blind audit: drawing a sample once, counting disagreements, and accepting the confident rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import SystemRandom

from flask_babel import gettext as _
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.desk import sample_rules
from coursework.desk.next_card import CardChooser, DistinctAnswer
from coursework.desk.unmarked import UnmarkedAnswers, awaiting_blind_mark, running, unmarked_answers
from coursework.errors import ForbiddenError, OvertakenError, RefusedError
from coursework.lookups import answers_in
from coursework.marking.decisions import NewDecision, decide
from coursework.tables import Answer, Decision, How, Question, Sample, SampleItem


@dataclass(frozen=True)
class SampleProgress:
    """How far a running audit has got. It has no `finding` until the whole sample is marked."""

    audit: Sample
    size: int
    waiting: int
    finding: sample_rules.SampleResult | None
    acceptable: list[DistinctAnswer]
    differing: list[int]


def blind_answer_ids(session: Session, answers: Sequence[Answer]) -> set[int]:
    """Those of the answers whose proposals a marker must not be shown just now."""
    blind = set(session.execute(awaiting_blind_mark({answer.question_id for answer in answers})))
    return {a.id for a in answers if (a.question_id, a.fingerprint) in blind and a.decision is None}


def sample_progress(session: Session, stack: UnmarkedAnswers) -> SampleProgress | None:
    query = select(Sample).join(Question).where(Sample.question_id == stack.question.id, running())
    audit = session.scalar(query)
    if audit is None:
        return None
    items = session.execute(
        select(
            SampleItem.answer_id, Answer.fingerprint, SampleItem.mark, SampleItem.sampled, SampleItem.agreed
        )
        .add_columns((SampleItem.sampled & (Decision.mark != SampleItem.mark)).label("overruled"))
        .join_from(SampleItem, Answer)
        .outerjoin(Answer.decision)
        .where(SampleItem.sample_id == audit.id)
    ).all()
    # A later change of mind can count against the scorer, but never for it.
    checked = [item for item in items if item.agreed is not None or item.overruled]
    differing = [item.answer_id for item in checked if item.overruled or not item.agreed]
    waiting = sum(pile.blind for pile in stack.piles.values())
    if waiting:
        return SampleProgress(audit, len(checked) + waiting, waiting, None, [], [])
    acceptable = [
        pile
        for item in items
        if not item.sampled and (pile := stack.piles.get(item.fingerprint))
        if sample_rules.still_as_drawn(pile, item.mark)
    ]
    finding = sample_rules.SampleResult(len(checked), len(differing), len(items) - len(checked))
    return SampleProgress(audit, len(checked), 0, finding, acceptable, differing)


def draw_sample(change: Change, question: Question, size: int) -> None:
    """No wording is covered twice under one scheme, so a poor sample cannot be drawn again."""
    stack = _unmarked(change, question)
    if stack.auditing:
        return
    if size not in stack.sample_sizes:
        raise RefusedError(_("There are too few confident proposals for that sample. Mark them in groups."))
    audit = Sample(question_id=question.id, version=question.version)
    change.session.add(audit)
    change.session.flush()
    covered = stack.coverable
    sample = set(sample_rules.draw(covered, size, SystemRandom()))
    rows = [
        {"sample_id": audit.id, "answer_id": p.id, "mark": p.mark, "sampled": p in sample} for p in covered
    ]
    change.session.execute(insert(SampleItem), rows)
    change.record("sample drawn", question_id=question.id, size=size, covers=len(covered))


def count_blind_mark(change: Change, answer: Answer, mark: Decimal) -> None:
    for item in _sampled(change, answer):
        item.agreed = item.mark == mark


def forget_blind_mark(change: Change, answer: Answer) -> None:
    """A slip can be undone, but not once the result has been seen."""
    items = _sampled(change, answer)
    waiting = awaiting_blind_mark([answer.question_id]).where(Answer.current, ~Answer.decision.has())
    if items and change.session.execute(waiting).first():
        for item in items:
            item.agreed = None


def accept_rest(change: Change, question: Question, seen_count: int) -> int:
    """Accept the proposals that the sample speaks for. Returns how many answers that marked."""
    stack = _unmarked(change, question)
    standing = sample_progress(change.session, stack)
    if standing is None or standing.finding is None:
        raise RefusedError(_("Mark the whole sample first."))
    finding, dealer = standing.finding, CardChooser(question.scheme)
    if not finding.passes:
        raise RefusedError(_("The sample does not show that the rest can be trusted. Mark them in groups."))
    if len(standing.acceptable) > seen_count:
        raise OvertakenError(_("The proposals changed while you had this open. Please look again."))
    chosen = {pile.key: dealer.proposed(pile) for pile in standing.acceptable}
    ids = [answer_id for answer_id, key in stack.key_of.items() if key in chosen]
    verdicts = [
        NewDecision(answer, answer.revision, question.version, *chosen[answer.fingerprint])
        for answer in answers_in(change.session, change.activity, ids)
    ]
    decide(change, verdicts, How.BULK)
    standing.audit.closed = True
    change.record(
        "accepted in bulk",
        question_id=question.id,
        answers=len(ids),
        checked=finding.checked,
        wrong=finding.wrong,
        most_wrong=finding.most_wrong,
    )
    return len(ids)


def set_aside(change: Change, question: Question) -> None:
    """Give up on an audit. What it covered has to be read."""
    if standing := sample_progress(change.session, _unmarked(change, question)):
        standing.audit.closed = True
        change.record("sample set aside", question_id=question.id, checked=standing.size - standing.waiting)


def _unmarked(change: Change, question: Question) -> UnmarkedAnswers:
    if change.actor is None or not change.actor.may_approve(change.activity):
        raise ForbiddenError(_("The instructor has not allowed assistants to approve marks."))
    return unmarked_answers(change.session, question, change.actor.member_id)


def _sampled(change: Change, answer: Answer) -> Sequence[SampleItem]:
    query = select(SampleItem).join(Sample).join(Question).join(Answer, Answer.id == SampleItem.answer_id)
    query = query.where(Sample.question_id == answer.question_id, running(), SampleItem.sampled)
    return change.session.scalars(query.where(Answer.fingerprint == answer.fingerprint)).all()
