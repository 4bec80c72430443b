"""The answers that the speed benchmark times, drawn from a graded set."""

import random
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled import labelled_question
from exchange.loading.graded_sets import read_graded_set
from scoring.by_question import by_question
from scoring.records import Answer, Question

# About one class. A sample is drawn a class at a time, as answers reach the product.
CLASS_SIZE = 30


class Workload(NamedTuple):
    questions: list[Question]
    answers: list[Answer]

    @property
    def texts_by_question(self) -> list[tuple[Question, list[str]]]:
        return [(question, [answer.text for answer in own]) for question, own in by_question(*self)]


def load(folder: Path) -> Workload:
    """Without repeats of an answer, so that no side can gain by remembering one."""
    questions, graded = read_graded_set(folder)
    return Workload(questions, list({answer.text: answer.ungraded() for answer in graded}.values()))


def sample(workload: Workload, size: int) -> Workload:
    batches = [
        own[start : start + CLASS_SIZE]
        for _, own in by_question(*workload)
        for start in range(0, len(own), CLASS_SIZE)
    ]
    random.Random(0).shuffle(batches)
    return Workload(workload.questions, [answer for batch in batches for answer in batch][:size])


def spliced(workload: Workload, size: int, distinct: int) -> Workload:
    """New answers, `distinct` of them different: each the start of a real one and the end of another."""
    chance = random.Random(0)
    gathered = workload.texts_by_question
    made: dict[str, str] = {}
    while len(made) < distinct:
        question, texts = chance.choice(gathered)
        made[_splice(texts, chance)] = question.id
    pool = list(made.items())
    drawn = pool + chance.choices(pool, k=size - distinct)
    answers = [Answer(id=str(number), question=name, text=text) for number, (text, name) in enumerate(drawn)]
    return Workload(workload.questions, answers)


def class_of(students: int) -> Workload:
    """Five questions of three points, from the invented examples. No two answers are the same."""
    written = tomllib.loads(Path(__file__).with_name("points.toml").read_text(encoding="utf-8"))["check"]
    five = [each for each in written if len(each["points"]) == 3][:5]
    chance, questions, answers = random.Random(0), [], []
    for number, each in enumerate(five):
        question, examples = labelled_question(str(number), each)
        texts, made = [example.text for example in examples], {}
        while len(made) < students:
            made[f"{chance.choice(texts)} {_splice(texts, chance)}"] = None
        questions.append(question)
        answers += [Answer(id=f"{number}.{at}", question=question.id, text=t) for at, t in enumerate(made)]
    return Workload(questions, answers)


def _splice(texts: Sequence[str], chance: random.Random) -> str:
    first, second = (text.split(" ") for text in chance.choices(texts, k=2))
    return " ".join(first[: chance.randint(1, len(first))] + second[chance.randrange(len(second)) :])


def largest_class(workload: Workload) -> Workload:
    question, own = max(by_question(*workload), key=lambda pair: len(pair[1]))
    return Workload([question], own)
