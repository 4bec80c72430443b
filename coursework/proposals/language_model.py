"""Which answers go to the school's language model, and what teachers are told of it."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import func
from sqlalchemy.orm import Session

from coursework.current_work import current_answers
from coursework.proposals.stages import has_stopped
from coursework.tables import Answer, Question
from coursework.visibility import Viewer
from runtime import heartbeats
from runtime.database import now
from scoring.findings import Stage

COURSE_IN_USE = timedelta(days=30)


class LanguageModelUse(NamedTuple):
    name: str
    answers_left: int
    has_stopped: bool


def is_worth_sending(session: Session, question: Question) -> bool:
    """Connecting a model must not send it every answer that the school has ever had."""
    unmarked = current_answers([question.id], Answer.id).where(~Answer.decision.has())
    is_in_use = now() - question.activity.course.visited_at < COURSE_IN_USE
    return is_in_use and session.scalar(unmarked.limit(1)) is not None


def language_model_use(viewer: Viewer) -> LanguageModelUse | None:
    """As the workers report it, since they do the sending."""
    names = {worker.language_model for worker in heartbeats.living(viewer.session) if worker.language_model}
    if not names:
        return None
    left = viewer.answers(func.count()).where(Answer.awaited_stage == Stage.LANGUAGE_MODEL.value)
    return LanguageModelUse(
        ", ".join(sorted(names)),
        viewer.session.scalars(left.where(~Answer.decision.has())).one(),
        has_stopped(viewer.session, Stage.LANGUAGE_MODEL),
    )
