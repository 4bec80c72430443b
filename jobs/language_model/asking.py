"""One turn of the language model's lane: one answer is sent, and all identical ones are proposed again."""

import random

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from coursework.changes import changing
from coursework.current_work import current_answers
from coursework.tables import Activity, Answer, Proposal, Question
from jobs.proposals.proposer import Proposer
from jobs.proposals.reader import opened
from jobs.proposals.scoring import TURN_ANSWERS, next_answers, take_turn
from jobs.proposals.shared_verdicts import with_shared_verdicts
from jobs.proposals.slow_stages import awaiting_job, wake_slow_stages
from runtime.queue import Job
from scoring.findings import Finding, JudgeName, Stage, to_bytes


def ask_about_one(session: Session, proposer: Proposer, activity_id: int, job: Job) -> None:
    reader = proposer.reader
    if reader.language_model is None or Stage.LANGUAGE_MODEL in reader.stopped:
        return
    ours = Answer.question_id.in_(select(Question.id).filter_by(activity_id=activity_id))
    owed = ours & awaiting_job(Stage.LANGUAGE_MODEL, job)
    # Marked answers settle the model's say.
    if not (waiting := next_answers(session, owed & Answer.decision.has()) or next_answers(session, owed)):
        return
    # Chance keeps two workers from sending the same one. Each student has the same chance.
    answer = random.choice(list({each.submission_id: each for each in reversed(waiting)}.values()))
    answer_id, scheme, text = answer.id, answer.question.scheme, answer.text
    stored = with_shared_verdicts(session, reader, answer, _findings(session, answer_id))
    # The model may take minutes, for which nothing in the database is held.
    session.rollback()
    (examined,) = reader.read(scheme, [text], [stored], Stage.LANGUAGE_MODEL)
    if activity := session.get(Activity, activity_id):
        _keep(
            session, proposer, activity, answer_id, examined.findings.get(JudgeName.LANGUAGE_MODEL, Finding())
        )


def _keep(session: Session, proposer: Proposer, activity: Activity, answer_id: int, finding: Finding) -> None:
    with changing(session, activity) as change:
        wake_slow_stages(session, change.activity)
        if (answer := session.get(Answer, answer_id)) is None:
            return
        stored = _findings(session, answer_id)
        # If another worker has stored verdicts on the same words meanwhile, those stand.
        kept = with_shared_verdicts(session, proposer.reader, answer, stored)
        if kept is stored:
            kept = to_bytes({**opened(stored), JudgeName.LANGUAGE_MODEL: finding})
        session.execute(update(Proposal).filter_by(answer_id=answer_id).values(findings=kept))
        identical = current_answers([answer.question_id], Answer.id).where(
            Answer.fingerprint == answer.fingerprint, ~Answer.unscored
        )
    for among in (Answer.decision.has(), ~Answer.decision.has()):
        ids = session.scalars(identical.where(among)).all()
        for start in range(0, len(ids), TURN_ANSWERS):
            take_turn(session, proposer, activity, Answer.id.in_(ids[start : start + TURN_ANSWERS]))


def _findings(session: Session, answer_id: int) -> bytes | None:
    return session.scalar(select(Proposal.findings).filter_by(answer_id=answer_id))
