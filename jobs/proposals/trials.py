"""Trying a scheme that has not been saved: on one typed answer, or on a question's answers."""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from coursework.authoring.schemes import scores_alike
from coursework.current_work import current_answers
from coursework.proposals.marked_answers import decided_answers, inherited_answers
from coursework.tables import Answer, Proposal, Question, Trial
from jobs.proposals.proposer import Proposer, TaughtScheme
from jobs.proposals.scoring import TURN_ANSWERS, TURN_SECONDS
from runtime.database import now, transaction
from runtime.queue import Job, wake
from scoring.reading import Reading

log = logging.getLogger(__name__)

# Marked answers must be read again under an edited scheme, and someone is waiting.
MARKED_WHILE_TYPING = 20
# Nobody is still watching by then.
PREVIEW_GIVES_UP = timedelta(minutes=30)


def awaiting(job: Job) -> Select[int]:
    kind = Trial.text.is_not(None) if job is Job.TRY else Trial.text.is_(None)
    return select(Trial.id).where(~Trial.finished, kind)


def run_trial(session: Session, proposer: Proposer, trial_id: int) -> None:
    trial = session.get(Trial, trial_id)
    if trial is None or trial.finished:
        return
    same = select(Trial.id).filter_by(
        id=trial_id, created_at=trial.created_at, last_answer_id=trial.last_answer_id, finished=False
    )
    try:
        outcome = (_preview_for_a_turn if trial.text is None else _try_typed)(session, proposer, trial)
    except Exception:
        # Its author is watching, and is better served by a message than by a retry.
        log.exception("trial %s failed", trial_id)
        outcome = {"finished": True, "failed": True}
    with transaction(session):
        session.execute(update(Trial).where(Trial.id.in_(same)).values(outcome))
        if not outcome["finished"]:
            wake(session, Job.PREVIEW, trial_id)


def _try_typed(session: Session, proposer: Proposer, trial: Trial) -> dict[str, Any]:
    scheme, texts = trial.scheme, [trial.text or ""]
    if question := session.get(Question, trial.question_id or 0):
        draft = None if scores_alike(question.scheme, scheme) else scheme
        taught = proposer.taught(session, question, draft, MARKED_WHILE_TYPING if draft else None)
    else:
        taught = TaughtScheme(scheme, [], [], 0, [])
    (result,) = taught.propose(texts, proposer.read(scheme, texts))
    return {"finished": True, "result": result.model_dump(mode="json")}


def _preview_for_a_turn(session: Session, proposer: Proposer, trial: Trial) -> dict[str, Any]:
    if now() - trial.created_at > PREVIEW_GIVES_UP:
        return {"finished": True, "failed": True}
    scheme, question = trial.scheme, session.get_one(Question, trial.question_id)
    ends = time.monotonic() + TURN_SECONDS
    # The proposer remembers these, so each turn passes quickly over the ones that the last turn read.
    marked = [
        a.text for a in (*decided_answers(session, [question.id]), *inherited_answers(session, question))
    ]
    if len(_read_until(ends, proposer, trial, marked)) < len(marked):
        return {"finished": False}
    rows = session.execute(
        current_answers([question.id], Answer.id, Answer.text, Proposal.mark)
        .join(Answer.proposal)
        .where(~Answer.decision.has(), Answer.id > trial.last_answer_id)
        .order_by(Answer.id)
        .limit(TURN_ANSWERS)
    ).all()
    if not rows:
        return {"finished": True}
    texts = [row.text for row in rows]
    readings = _read_until(ends, proposer, trial, texts)
    results = proposer.taught(session, question, scheme).propose(texts[: len(readings)], readings)
    moves = [
        {"answer": row.id, "before": str(row.mark), "after": str(result.proposed)}
        for row, result in zip(rows, results, strict=False)
        if row.mark != result.proposed
    ]
    return {
        "finished": len(results) == len(rows) < TURN_ANSWERS,
        "last_answer_id": rows[len(results) - 1].id,
        "tried": trial.tried + len(results),
        "moves": [*trial.moves, *moves],
    }


def _read_until(ends: float, proposer: Proposer, trial: Trial, texts: Sequence[str]) -> list[Reading]:
    """At least one, so that every turn gets somewhere."""
    scheme_json, readings = trial.scheme.model_dump_json(), []
    for text in texts:
        readings.append(proposer.read_one(scheme_json, text))
        if time.monotonic() > ends:
            break
    return readings
