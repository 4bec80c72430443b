"""The product's scorer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from scoring.alignment import Wording, align, embed
from scoring.encoder import Encoder
from scoring.flags import Flag
from scoring.proposing import propose
from scoring.reading import FINGERPRINT_SIZE, WORDING_SIZE, Reading, packed
from scoring.records import Answer, Question, Result
from scoring.text.languages import language_of
from scoring.text.words import parse


class Scorer:
    version = "alignment-1"

    def __init__(self, models_dir: Path | None = None, threads: int | None = None) -> None:
        self._models_dir = models_dir
        self._threads = threads
        self._encoders: dict[bool, Encoder] = {}

    def read(self, question: Question, texts: Sequence[str]) -> list[Reading]:
        language = language_of(question.language)
        if (english := language.code == "en") not in self._encoders:
            self._encoders[english] = Encoder(language.code, self._models_dir, self._threads)
        encoder = self._encoders[english]
        prompt = embed(parse(question.prompt, language), encoder)
        points = [
            [Wording(embed(parse(t, language), encoder), prompt) for t in (p.text, *p.alternatives)]
            for p in question.points
        ]
        readings = []
        for text in texts:
            answer = embed(parse(text, language), encoder)
            if not answer.text.words:
                count = len(points)
                readings.append(
                    Reading((0.0,) * count, ((),) * count, (Flag.BLANK,), (), bytes(FINGERPRINT_SIZE))
                )
                continue
            best = [
                max((align(w, answer, lambda _: True) for w in p), key=lambda a: a.recall) for p in points
            ]
            credits = tuple(float(1 / (1 + np.exp(-10 * (a.recall - 0.55)))) for a in best)
            fingerprint = packed(answer.meaning) + bytes(WORDING_SIZE)
            readings.append(Reading(credits, tuple(a.evidence() for a in best), (), (), fingerprint))
        return readings

    def forget(self) -> None:
        """Empty the caches."""

    def score(
        self,
        questions: Iterable[Question],
        answers: Iterable[Answer],
        progress: Callable[[int], None] | None = None,
    ) -> Iterator[Result]:
        answers = list(answers)
        for question in questions:
            own = [answer for answer in answers if answer.question == question.id]
            yield from propose(question, own, self.read(question, [answer.text for answer in own]))
            if progress:
                progress(len(own))
