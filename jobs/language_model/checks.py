"""Keeps each model's check, and makes one in the background when a new model is connected."""

import logging
from collections.abc import Sequence
from threading import Event

from sqlalchemy.orm import Session

from coursework.tables import LanguageModelCheck
from jobs.language_model.client import LanguageModelClient
from jobs.proposals.reader import Reader
from runtime.database import now, transaction
from scoring.findings import Stage
from scoring.judges.judge import digest
from scoring.language_model.check import check_answer, labelled_answers
from scoring.language_model.judge import LanguageModelJudge
from scoring.language_model.request import REQUEST_REVISION
from scoring.language_model.standing import CheckedPoint, Standing
from scoring.reading import Reading
from scoring.records import Question

log = logging.getLogger(__name__)


class CheckedModel:
    def __init__(self, client: LanguageModelClient) -> None:
        self.client = client
        self._key = digest(client.model, REQUEST_REVISION, [each[1:] for each in labelled_answers()])
        self._so_far: list[list[CheckedPoint]] = []

    def standing(self, session: Session) -> Standing | None:
        """None until it has been checked."""
        row = session.get(LanguageModelCheck, self._key)
        return Standing.model_validate(row.standing) if row else None

    def judge(self, session: Session) -> LanguageModelJudge | None:
        """None unless it has earned a say."""
        standing = self.standing(session)
        if standing is None or not standing.say:
            return None
        return LanguageModelJudge(self.client.model, self.client.ask, standing)

    def save(self, session: Session, standing: Standing) -> None:
        with transaction(session):
            stored = standing.model_dump(mode="json")
            session.merge(LanguageModelCheck(key=self._key, standing=stored, checked_at=now()))

    def check(self, session: Session, reader: Reader, stopping: Event) -> None:
        """Carries on from where an earlier call failed. Raises `ModelError`."""

        def read(question: Question, texts: Sequence[str]) -> list[Reading]:
            return [each.reading for each in reader.read(question, texts, [None] * len(texts), Stage.CLOSE)]

        for answer in labelled_answers()[len(self._so_far) :]:
            # Another worker, or the command, may finish first.
            is_wanted = not stopping.is_set() and self.standing(session) is None
            session.rollback()
            if not is_wanted:
                return
            self._so_far.append(check_answer(answer, self.client.ask, read))
        standing = Standing.earned_on([point for points in self._so_far for point in points])
        self.save(session, standing)
        self._so_far = []
        log.info("the language model has been checked, and its say is %s", standing.say)
