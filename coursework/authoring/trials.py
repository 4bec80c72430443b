"""Asking a worker to try an unsaved scheme, since a web process loads no model."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, joinedload

from coursework.changes import Change
from coursework.desk.samples import blind_answer_ids
from coursework.lookups import found
from coursework.tables import Activity, Answer, Question, Submission, Trial
from runtime.queue import Job, wake
from scoring import records

# Longer than a visit, so a change that awaits its preview is never deleted under its author.
TRIALS_LAST = timedelta(days=2)
# Of each kind, for one person in one activity: enough for several tabs, and a bound on the scorer's work.
TRIALS_KEPT = 5
MOVES_SHOWN = 50


def try_answer(change: Change, question: Question | None, scheme: records.Question, text: str) -> Trial:
    return _start(change, Trial(text=text), question, scheme, Job.TRY)


def preview_revision(
    change: Change, question: Question, scheme: records.Question, word_limit: int | None, seen: str
) -> Trial:
    # An earlier preview of the same question is of no more use.
    earlier = select(Trial).filter_by(member_id=change.actor_id, question_id=question.id, text=None)
    for trial in change.session.scalars(earlier.filter_by(finished=False)):
        trial.finished = trial.failed = True
    return _start(change, Trial(word_limit=word_limit, seen=seen), question, scheme, Job.PREVIEW)


def trial_in(session: Session, activity: Activity, member_id: int, trial_id: int) -> Trial:
    query = select(Trial).filter_by(id=trial_id, activity_id=activity.id, member_id=member_id)
    return found(session.scalar(query))


@dataclass(frozen=True)
class Move:
    answer: Answer
    before: Decimal
    after: Decimal


@dataclass(frozen=True)
class ChangePreview:
    """`moves` holds only the largest; `up` and `down` count them all."""

    undecided: int
    decided: int
    up: int
    down: int
    moves: list[Move]


def preview_of(session: Session, trial: Trial) -> ChangePreview:
    current = select(func.count(Answer.id)).filter_by(question_id=trial.question_id, current=True)
    decided = session.scalar(current.where(Answer.decision.has())) or 0
    marks = {move["answer"]: (Decimal(move["before"]), Decimal(move["after"])) for move in trial.moves}
    largest = sorted(marks, key=lambda key: -abs(marks[key][1] - marks[key][0]))[:MOVES_SHOWN]
    query = select(Answer).where(Answer.id.in_(largest), Answer.question_id == trial.question_id)
    answers = {
        answer.id: answer
        for answer in session.scalars(
            query.options(joinedload(Answer.submission).joinedload(Submission.member))
        )
    }
    # A sample that is being marked blind must stay so.
    for key in blind_answer_ids(session, list(answers.values())):
        del answers[key]
    up = sum(after > before for before, after in marks.values())
    return ChangePreview(
        undecided=(session.scalar(current) or 0) - decided,
        decided=decided,
        up=up,
        down=len(marks) - up,
        moves=[Move(answers[key], *marks[key]) for key in largest if key in answers],
    )


def _start(
    change: Change, trial: Trial, question: Question | None, scheme: records.Question, job: Job
) -> Trial:
    assert change.actor is not None
    trial.activity_id, trial.member_id = change.activity.id, change.actor.member_id
    trial.question_id = question.id if question else None
    trial.content = scheme.model_dump(mode="json", exclude={"id"})
    change.session.add(trial)
    change.session.flush()
    own = select(Trial.id).filter_by(activity_id=trial.activity_id, member_id=trial.member_id)
    own = own.where(Trial.text.is_(None) if trial.text is None else Trial.text.is_not(None))
    change.session.execute(
        delete(Trial).where(Trial.id.in_(own.order_by(Trial.id.desc()).offset(TRIALS_KEPT)))
    )
    wake(change.session, job, trial.id)
    return trial
