"""Tries a language model on labelled answers that ship with Markalign. No student's answer is among them."""

import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scoring.language_model.judge import verdicts_on
from scoring.language_model.opinion import NOT_HEARD
from scoring.language_model.request import Ask
from scoring.language_model.standing import CheckedPoint
from scoring.reading import Reading
from scoring.records import Point, Question

CHECK_FILE = Path(__file__).with_name("check.toml")
LABELS = {"1": 1.0, "h": 0.5, "0": 0.0}

ReadLocally = Callable[[Question, Sequence[str]], Sequence[Reading]]


class LabelledAnswer(NamedTuple):
    question: Question
    text: str
    labels: tuple[float, ...]


@cache
def labelled_answers() -> list[LabelledAnswer]:
    found = []
    for number, each in enumerate(tomllib.loads(CHECK_FILE.read_text(encoding="utf-8"))["questions"]):
        scheme = [Point(text=text) for text in each["points"]]
        question = Question(id=f"check {number}", prompt=each["prompt"], max_score=len(scheme), scheme=scheme)
        for labels, text in each["answers"]:
            found.append(LabelledAnswer(question, text, tuple(LABELS[label] for label in labels)))
    return found


def check_answer(answer: LabelledAnswer, ask: Ask, read: ReadLocally) -> list[CheckedPoint]:
    """For `Standing.earned_on`. Raises `LanguageModelError`."""
    verdicts = verdicts_on(ask, answer.question, answer.text)
    (local,) = read(answer.question, [answer.text])
    is_heard = not NOT_HEARD.intersection(local.flags)
    return [
        CheckedPoint(label, credit, whole, verdict.value if verdict and is_heard else None)
        for label, credit, whole, verdict in zip(
            answer.labels, local.credits, local.wholes or local.credits, verdicts, strict=True
        )
    ]
