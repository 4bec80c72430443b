"""The blind sample: drawing it once, counting disagreements, and accepting the confident rest."""

from dataclasses import dataclass
from random import SystemRandom

from flask_babel import gettext as _
from sqlalchemy import insert, select

from coursework.changes import Change
from coursework.desk import blind_sample_rules
from coursework.desk.next_card import CardChooser, DistinctAnswer
from coursework.desk.unmarked import UnmarkedAnswers, unmarked_answers
from coursework.errors import OvertakenError, RefusedError
from coursework.lookups import answers_in
from coursework.marking.decisions import NewDecision, decide
from coursework.tables import Answer, Decision, How, Question, Sample, SampleItem
from coursework.visibility import Viewer


@dataclass(frozen=True)
class SampleProgress:
    """How far a running sample has got. It has no `result` until the whole of it is marked."""

    sample: Sample
    size: int
    waiting: int
    result: blind_sample_rules.SampleResult | None
    acceptable: list[DistinctAnswer]
    differing: list[int]


def sample_progress(viewer: Viewer, unmarked: UnmarkedAnswers) -> SampleProgress | None:
    query = select(Sample).join(Question).where(Sample.question_id == unmarked.question.id, Sample.running())
    sample = viewer.session.scalar(query) if unmarked.sampling else None
    if sample is None:
        return None
    items = viewer.session.execute(
        viewer.every_answer(Answer.id, Answer.fingerprint, SampleItem.mark, SampleItem.sampled)
        .add_columns(
            SampleItem.agreed, (SampleItem.sampled & (Decision.mark != SampleItem.mark)).label("overruled")
        )
        .join(SampleItem, SampleItem.answer_id == Answer.id)
        .outerjoin(Answer.decision)
        .where(SampleItem.sample_id == sample.id)
        .order_by(Answer.id)
    ).all()
    # A later change of mind can count against the scorer, but never for it.
    checked = [item for item in items if item.agreed is not None or item.overruled]
    differing = [item.id for item in checked if item.overruled or not item.agreed]
    if waiting := sum(answer.blind for answer in unmarked.distinct.values()):
        return SampleProgress(sample, len(checked) + waiting, waiting, None, [], [])
    acceptable = [
        answer
        for item in items
        if not item.sampled and (answer := unmarked.distinct.get(item.fingerprint))
        if blind_sample_rules.still_as_drawn(answer, item.mark)
    ]
    result = blind_sample_rules.SampleResult(len(checked), len(differing), len(items) - len(checked))
    return SampleProgress(sample, len(checked), 0, result, acceptable, differing)


def draw_sample(change: Change, question: Question, size: int) -> None:
    """No answer is covered twice under one scheme, so a poor sample cannot be drawn again."""
    unmarked = _unmarked(change, question)
    if unmarked.sampling:
        return
    _require_close_reading(unmarked)
    if size not in unmarked.sample_sizes:
        raise RefusedError(_("There are too few confident proposals for that sample. Mark them in groups."))
    change.session.add(sample := Sample(question_id=question.id, version=question.version))
    change.session.flush()
    covered = unmarked.coverable
    drawn = set(blind_sample_rules.draw(covered, size, SystemRandom()))
    rows = [
        {"sample_id": sample.id, "answer_id": a.id, "mark": a.mark, "sampled": a in drawn} for a in covered
    ]
    change.session.execute(insert(SampleItem), rows)
    change.record("sample drawn", question_id=question.id, size=size, covers=len(covered))


def accept_rest(change: Change, question: Question, seen_count: int) -> None:
    """Accept the proposals that the sample speaks for."""
    unmarked = _unmarked(change, question)
    progress = sample_progress(change, unmarked)
    if progress is None or progress.result is None:
        raise RefusedError(_("Mark the whole sample first."))
    result, chooser = progress.result, CardChooser(question.scheme)
    if not result.passes:
        raise RefusedError(_("The sample does not show that the rest can be trusted. Mark them in groups."))
    _require_close_reading(unmarked)
    if len(progress.acceptable) > seen_count:
        raise OvertakenError(_("The proposals changed while you had this open. Please look again."))
    chosen = {answer.key: chooser.proposed(answer) for answer in progress.acceptable}
    ids = [answer_id for answer_id, key in unmarked.key_of.items() if key in chosen]
    accepted = [
        NewDecision(answer, answer.revision, question.version, *chosen[answer.fingerprint])
        for answer in answers_in(change, ids)
    ]
    decide(change, accepted, How.BULK)
    progress.sample.closed = True
    change.record(
        "accepted in bulk",
        question_id=question.id,
        answers=len(ids),
        checked=result.checked,
        wrong=result.wrong,
        most_wrong=result.most_wrong,
    )


def set_aside(change: Change, question: Question) -> None:
    """Give up on a sample. What it covered has to be read."""
    if progress := sample_progress(change, _unmarked(change, question)):
        progress.sample.closed = True
        change.record("sample set aside", question_id=question.id, checked=progress.size - progress.waiting)


def _require_close_reading(unmarked: UnmarkedAnswers) -> None:
    if unmarked.awaits_close_reading:
        raise RefusedError(
            _("Some answers are still waiting for the close reading. Try again when it is done.")
        )


def _unmarked(change: Change, question: Question) -> UnmarkedAnswers:
    change.require_approver(_("The instructor has not allowed assistants to approve marks."))
    return unmarked_answers(change, question)
