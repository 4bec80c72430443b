"""Proposals: making them for new answers, and improving them when a person decides."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from coursework.changes import changing
from coursework.current_work import current_answers
from coursework.lookups import WITH_MARKINGS
from coursework.marking.identical import mark_like_identical
from coursework.passback.deliveries import owe_grades
from coursework.proposals.waking import teach_scorer, wake_scorer
from coursework.tables import Activity, Answer, Passback, Proposal, Question
from jobs.proposals.proposer import UNREADABLE, Proposer
from runtime.database import transaction
from scoring import records
from scoring.reading import Reading

# A task gives way after this long, so that a huge import shares the scorer with everyone else.
TURN_SECONDS = 0.5
TURN_ANSWERS = 200
READ_TOGETHER = 4
LOOKS_CUT = "looks-cut"


def score(session: Session, proposer: Proposer, activity_id: int) -> None:
    """Score some of the activity's oldest unscored answers, and come back for the rest."""
    activity = session.get(Activity, activity_id)
    if activity is None:
        return
    questions = {question.id: question for question in activity.questions}
    waiting = session.scalars(
        select(Answer)
        .where(Answer.unscored, Answer.question_id.in_(questions))
        .order_by(Answer.id)
        .limit(TURN_ANSWERS)
    ).all()
    if not waiting:
        return
    if activity.passback is not Passback.PRACTICE:
        # Workers that all began with the very oldest would read the same answers, and be no faster than one.
        first = random.randrange(len(waiting))
        waiting = [*waiting[first:], *waiting[:first]]
    made: dict[int, dict[str, Any]] = {}
    for question_id, read in _read_for_a_turn(proposer, questions, waiting).items():
        question, (answers, readings) = questions[question_id], zip(*read, strict=True)
        taught = proposer.taught(session, question)
        results = taught.propose([answer.text for answer in answers], readings)
        for answer, reading, result in zip(answers, readings, results, strict=True):
            made[answer.id] = _fields(result, answer.looks_cut) | {
                "version": question.version,
                "out_of": taught.scheme.max_score,
                "model_version": proposer.scorer.version,
                "reading": reading.to_bytes(),
            }
    _store(session, activity, made)


def learn(session: Session, proposer: Proposer, question_id: int) -> None:
    """Bring a question's open proposals up to date with people's decisions."""
    question = session.get(Question, question_id)
    if question is None or question.changes_learnt >= question.changes_told:
        return
    told, version = question.changes_told, question.version
    taught = proposer.taught(session, question)
    strictness = taught.strictness().model_dump(mode="json")
    rows = session.execute(
        current_answers([question_id], Answer.id, Answer.submission_id, Answer.text, Answer.looks_cut)
        .add_columns(Proposal.reading, Proposal.mark, Proposal.flagged)
        .join(Answer.proposal)
        .where(~Answer.unscored, ~Answer.decision.has())
        .where(Proposal.model_version == proposer.scorer.version)
    ).all()
    results = taught.propose([row.text for row in rows], [Reading.from_bytes(row.reading) for row in rows])
    fields = [_fields(result, row.looks_cut) for row, result in zip(rows, results, strict=True)]
    with changing(session, question.activity) as change:
        question = session.get(Question, question_id)
        if question is None or question.changes_learnt >= told or question.version != version:
            return
        present = set(session.scalars(current_answers([question_id], Answer.id)))
        pairs = [(row, new) for row, new in zip(rows, fields, strict=True) if row.id in present]
        if pairs:
            session.execute(update(Proposal), [{"answer_id": row.id} | new for row, new in pairs])
        moved = [row for row, new in pairs if (row.mark, row.flagged) != (new["mark"], new["flagged"])]
        if change.activity.passback is Passback.PROVISIONAL:
            owe_grades(change, [row.submission_id for row in moved])
        question.changes_learnt = told
        question.proposals_moved = len(moved)
        if strictness != question.strictness and (taught.own or question.strictness):
            question.strictness = strictness
            # Left for the sweep, so that the question being marked keeps the scorer's attention.
            for neighbour in change.activity.questions:
                neighbour.changes_told += neighbour is not question


def reread_after_upgrade(session: Session, proposer: Proposer) -> None:
    """Readings by another model cannot be learnt from. Questions that are still being marked get new ones."""
    outdated = Answer.proposal.has(Proposal.model_version != proposer.scorer.version)
    being_marked = current_answers(select(Question.id), Answer.question_id).where(
        outdated, ~Answer.decision.has()
    )
    # Found before any lock is taken: this looks at every answer, and students are handing in meanwhile.
    for question_id in session.scalars(being_marked.distinct()).all():
        with transaction(session):
            owed = current_answers([question_id], Answer.id).where(outdated)
            session.execute(update(Answer).where(Answer.id.in_(owed)).values(unscored=True))


def _read_for_a_turn(
    proposer: Proposer, questions: dict[int, Question], waiting: Sequence[Answer]
) -> dict[int, list[tuple[Answer, Reading]]]:
    by_question = defaultdict(list)
    for answer in waiting:
        by_question[answer.question_id].append(answer)
    ends = time.monotonic() + TURN_SECONDS
    read: dict[int, list[tuple[Answer, Reading]]] = defaultdict(list)
    for question_id, answers in by_question.items():
        scheme = questions[question_id].scheme
        for start in range(0, len(answers), READ_TOGETHER):
            some = answers[start : start + READ_TOGETHER]
            read[question_id] += zip(some, proposer.read(scheme, [a.text for a in some]), strict=True)
            if time.monotonic() > ends:
                return read
    return read


def _store(session: Session, activity: Activity, made: dict[int, dict[str, Any]]) -> None:
    told = {question.id: question.changes_told for question in activity.questions}
    with changing(session, activity) as change:
        questions = {question.id: question for question in change.activity.questions}
        query = select(Answer).where(Answer.id.in_(made), Answer.unscored).options(*WITH_MARKINGS)
        answers = [
            a for a in session.scalars(query) if questions[a.question_id].version == made[a.id]["version"]
        ]
        for answer in answers:
            answer.proposal = answer.proposal or Proposal()
            for name, value in made[answer.id].items():
                setattr(answer.proposal, name, value)
            answer.unscored = False
        # A worker that is learning from a decision made meanwhile has not seen these proposals.
        overtaken = {each.id for each in questions.values() if each.changes_told != told.get(each.id)}
        for question_id in {a.question_id for a in answers if a.decision or a.question_id in overtaken}:
            teach_scorer(change, questions[question_id])
        mark_like_identical(change, answers)
        owe_grades(change, {answer.submission_id for answer in answers})
        wake_scorer(change)


def _fields(result: records.Result, looks_cut: bool) -> dict[str, Any]:
    unreadable = UNREADABLE in result.flags
    flags = [UNREADABLE] if unreadable else [*map(str, result.flags), *([LOOKS_CUT] if looks_cut else [])]
    return {
        "mark": Decimal(result.proposed),
        "awards": [point.model_dump(mode="json") for point in result.points],
        "score": result.score,
        "confidence": 0.0 if unreadable else result.confidence,
        "priority": result.priority,
        "flags": flags,
        "flagged": bool(flags),
    }
