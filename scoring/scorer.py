"""The product's scorer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from threading import Lock

from scoring.answer_reader import AnswerReader
from scoring.by_question import OnProgress, by_question, in_order
from scoring.judges.alignment import Alignment
from scoring.models import pretrained
from scoring.models.loaded import LoadedModels, OutputCache
from scoring.proposing import propose_together
from scoring.reading import Reading
from scoring.records import Answer, Question, Result
from scoring.threads import in_parallel
from scoring.weights import WEIGHTS_FILE, shipped

# Raise this when a change to the code alters readings but not the weights.
REVISION = 4
ANSWERS_BETWEEN_REPORTS = 200


class Scorer:
    """Models load on first use. One scorer can serve many threads."""

    def __init__(self, models_dir: Path | None = None, threads: int | None = None) -> None:
        self._models_dir = models_dir
        self._threads = threads
        self._loaded: dict[pretrained.PretrainedModel, LoadedModels] = {}
        self._cache = OutputCache()
        self._loading = Lock()

    @cached_property
    def version(self) -> str:
        """Changes whenever stored readings are no longer valid."""
        return f"auto-{REVISION}-{sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:8]}"

    def read(self, question: Question, texts: Sequence[str]) -> list[Reading]:
        """All the model work. A reading depends on the question and its own text, never on the batch."""
        distinct = list(dict.fromkeys(texts))
        work = partial(AnswerReader(question, self.models_for(question.language)).read, weights=shipped())
        readings = dict(zip(distinct, in_parallel(work, distinct, self._threads), strict=True))
        return [readings[text] for text in texts]

    def align(self, question: Question, texts: Sequence[str]) -> list[list[Alignment | None]]:
        """The first stage of `read` alone: Vecalign-asym for each text and point."""
        reader = AnswerReader(question, self.models_for(question.language))
        return in_parallel(reader.align, texts, self._threads)

    def score(
        self, questions: Iterable[Question], answers: Iterable[Answer], progress: OnProgress | None = None
    ) -> Iterator[Result]:
        """A result for each answer, in order. Any marks among them are taken to be one teacher's."""
        answers = list(answers)
        read = [
            (question, own, self._read_reporting(question, own, progress))
            for question, own in by_question(list(questions), answers)
        ]
        # Likeness to classmates' unmarked answers is left out on purpose: a mark would then depend on who
        # else answered.
        yield from in_order(answers, propose_together(read, marked=read))

    def forget(self) -> None:
        """Empties the caches of texts and of what was worked out from them."""
        self._cache.clear()

    def models_for(self, language: str) -> LoadedModels:
        model = pretrained.encoder_for(language)
        with self._loading:
            if model not in self._loaded:
                self._loaded[model] = LoadedModels(language, self._models_dir, self._cache)
            return self._loaded[model]

    def _read_reporting(
        self, question: Question, answers: list[Answer], progress: OnProgress | None
    ) -> list[Reading]:
        readings = []
        for start in range(0, len(answers), ANSWERS_BETWEEN_REPORTS):
            texts = [answer.text for answer in answers[start : start + ANSWERS_BETWEEN_REPORTS]]
            readings += self.read(question, texts)
            if progress:
                progress(len(texts))
        return readings
