"""The product's scorer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from threading import Lock

from scoring import models
from scoring.alignment import Alignment
from scoring.classes import Progress, by_question, in_order
from scoring.encoder import in_parallel
from scoring.examiner import Examiner
from scoring.proposing import propose, strictness_of
from scoring.reading import Reading
from scoring.records import Answer, Question, Result
from scoring.toolkit import Memory, Toolkit
from scoring.weights import WEIGHTS_FILE, shipped

# Raise this when a change to the code alters readings but not the weights.
REVISION = 4
ANSWERS_BETWEEN_REPORTS = 200


class Scorer:
    """Models load on first use. One scorer can serve many threads."""

    def __init__(self, models_dir: Path | None = None, threads: int | None = None) -> None:
        self._models_dir = models_dir
        self._threads = threads
        self._toolkits: dict[models.Model, Toolkit] = {}
        self._memory = Memory()
        self._loading = Lock()

    @cached_property
    def version(self) -> str:
        """Changes whenever stored readings are no longer valid."""
        return f"auto-{REVISION}-{sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:8]}"

    def read(self, question: Question, texts: Sequence[str]) -> list[Reading]:
        """All the model work. A reading depends on the question and its own text, never on the batch."""
        distinct = list(dict.fromkeys(texts))
        work = partial(Examiner(question, self.toolkit(question.language)).read, weights=shipped())
        readings = dict(zip(distinct, in_parallel(work, distinct, self._threads), strict=True))
        return [readings[text] for text in texts]

    def align(self, question: Question, texts: Sequence[str]) -> list[list[Alignment | None]]:
        """The first stage of `read` alone: Vecalign-asym for each text and point."""
        return in_parallel(Examiner(question, self.toolkit(question.language)).align, texts, self._threads)

    def score(
        self, questions: Iterable[Question], answers: Iterable[Answer], progress: Progress | None = None
    ) -> Iterator[Result]:
        """A result for each answer, in order. Any marks among them are taken to be one teacher's."""
        answers = list(answers)
        classes = [
            (question, own, self._read_reporting(question, own, progress))
            for question, own in by_question(list(questions), answers)
        ]
        habits = {each[0].id: habit for each in classes if (habit := strictness_of(*each)).marks}
        results = (
            propose(*each, others=[habit for name, habit in habits.items() if name != each[0].id])
            for each in classes
        )
        yield from in_order(answers, results)

    def forget(self) -> None:
        """Empties the caches of texts and of what was worked out from them."""
        self._memory.clear()

    def toolkit(self, language: str) -> Toolkit:
        model = models.encoder_for(language)
        with self._loading:
            if model not in self._toolkits:
                self._toolkits[model] = Toolkit(language, self._models_dir, self._memory)
            return self._toolkits[model]

    def _read_reporting(
        self, question: Question, answers: list[Answer], progress: Progress | None
    ) -> list[Reading]:
        readings = []
        for start in range(0, len(answers), ANSWERS_BETWEEN_REPORTS):
            texts = [answer.text for answer in answers[start : start + ANSWERS_BETWEEN_REPORTS]]
            readings += self.read(question, texts)
            if progress:
                progress(len(texts))
        return readings
