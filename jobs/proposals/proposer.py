"""The scorer, with everything that people's decisions have taught it about a question."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from coursework.proposals import marked_answers
from coursework.tables import Answer, Proposal, Question
from jobs.proposals.model_process import ModelProcess
from scoring import records
from scoring.flags import Flag
from scoring.learning.strictness import Strictness
from scoring.models.pretrained import ModelError
from scoring.proposing import propose, strictness_of
from scoring.reading import TRAITS, VECTOR_SIZE, Reading
from scoring.scorer import Scorer

log = logging.getLogger(__name__)

REMEMBERED_READINGS = 4_000
UNREADABLE = "unreadable"
TRIES_ALONE = 3


@dataclass(frozen=True)
class TaughtScheme:
    """A scheme with its marked answers, ready to propose marks for others."""

    scheme: records.Question
    marked: list[records.Answer]
    readings: list[Reading]
    own: int
    elsewhere: list[Strictness]

    def propose(self, texts: Sequence[str], readings: Sequence[Reading]) -> list[records.Result]:
        unmarked = [
            records.Answer(id=f"new {index}", question=self.scheme.id, text=text)
            for index, text in enumerate(texts)
        ]
        results = propose(self.scheme, self.marked + unmarked, [*self.readings, *readings], self.elsewhere)
        return results[len(self.marked) :]

    def strictness(self) -> Strictness:
        return strictness_of(self.scheme, self.marked[: self.own], self.readings[: self.own])


class Proposer:
    def __init__(self, scorer: Scorer | ModelProcess) -> None:
        self.scorer = scorer
        self.read_one = lru_cache(maxsize=REMEMBERED_READINGS)(self._read)

    def read(self, scheme: records.Question, texts: Sequence[str]) -> list[Reading]:
        """An answer that the scorer fails on is left to a person, so that it holds up no other."""
        try:
            return self.scorer.read(scheme, texts)
        except ModelError:
            raise
        except Exception:
            return [self._read_alone(scheme, text) for text in texts]

    def taught(
        self,
        session: Session,
        question: Question,
        draft: records.Question | None = None,
        most: int | None = None,
    ) -> TaughtScheme:
        """For the question's current scheme, or for a `draft` of it that has not been saved.

        `most` keeps only that many of the latest decisions.
        """
        scheme = draft or question.scheme
        own = marked_answers.decided_answers(
            session, [question.id], most or marked_answers.MAX_MARKED_ANSWERS
        )
        stored = {} if draft else self.stored_readings(session, question, [answer.id for answer in own])
        if draft is None:
            # One that awaits its reading joins in when that is done.
            own = [answer for answer in own if answer.id in stored]
        seen = {answer.fingerprint for answer in own}
        answers = own + [
            a for a in marked_answers.inherited_answers(session, question) if a.fingerprint not in seen
        ]
        as_json = scheme.model_dump_json()
        readings = [stored[a.id] if a.id in stored else self.read_one(as_json, a.text) for a in answers]
        elsewhere = [
            Strictness.model_validate(s) for s in marked_answers.strictness_elsewhere(session, question)
        ]
        return TaughtScheme(
            scheme, marked_answers.as_marked_answers(session, scheme, answers), readings, len(own), elsewhere
        )

    def stored_readings(
        self, session: Session, question: Question, answer_ids: Sequence[int]
    ) -> dict[int, Reading]:
        query = select(Proposal.answer_id, Proposal.reading).join(Answer)
        query = query.where(Answer.id.in_(answer_ids), Proposal.version == question.version)
        rows = session.execute(query.where(Proposal.model_version == self.scorer.version))
        return {answer_id: Reading.from_bytes(reading) for answer_id, reading in rows}

    def forget(self) -> None:
        """Drop every student's words that memory holds."""
        self.read_one.cache_clear()
        self.scorer.forget()

    def _read_alone(self, scheme: records.Question, text: str) -> Reading:
        """An answer is blamed only if it fails again and again, by itself, in a scorer that just worked."""
        for _ in range(TRIES_ALONE):
            # If this fails, the fault is the scorer's, and the answer waits until that is mended.
            self.scorer.read(sample_question(scheme.language), ["It melts."])
            try:
                return self.scorer.read(scheme, [text])[0]
            except ModelError:
                raise
            except Exception:
                log.exception("an answer to question %s could not be read", scheme.id)
        return _no_reading(scheme)

    def _read(self, scheme_json: str, text: str) -> Reading:
        return self.read(records.Question.model_validate_json(scheme_json), [text])[0]


def warm_up(scorer: Scorer | ModelProcess) -> None:
    """Load the English models now, so that the first student to practise does not wait for them."""
    try:
        scorer.read(sample_question("en"), ["It melts."])
    except Exception:
        # Grades must still be sent, and scoring is retried when there is something to score.
        log.exception("the models could not be loaded")


def sample_question(language: str) -> records.Question:
    """One that any working scorer can read answers to."""
    return records.Question(
        id="sample",
        prompt="What does warm ice do?",
        max_score=1,
        references=["It turns to water."],
        language=language,
    )


def _no_reading(scheme: records.Question) -> Reading:
    """Earns nothing and, like a blank, teaches nothing."""
    count = len(scheme.points)
    return Reading(
        (0.0,) * count, ((),) * count, (Flag.BLANK, UNREADABLE), (0.0,) * TRAITS, bytes(VECTOR_SIZE)
    )
