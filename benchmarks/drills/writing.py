"""Invented answers: the sample class's, reworded so that no cache can stand in for the scorer."""

import random
from functools import cache
from pathlib import Path

import sandbox
from commands.helpers.demo_course import Class
from coursework.answering.handing_in import MAX_ANSWER_CHARACTERS
from scoring.records import Question

FILLERS = (
    *("basically", "mainly", "also", "then", "really", "usually", "often", "just", "actually", "simply"),
    *("probably", "generally", "clearly", "mostly", "overall", "I think", "in fact", "of course", "um", "so"),
)
NAMES = ("Ada", "Bo", "Chloé", "Dev", "Eun", "Femi", "Gus", "Hana", "Iñaki", "Jo", "Kofi", "Lena", "Míla")


@cache
def _sample() -> Class:
    return Class.read(Path(sandbox.__file__).with_name("sample"), "Sample")


def questions(count: int) -> list[Question]:
    """The sample's four questions, over again if need be."""
    own = _sample().questions
    return [own[index % len(own)] for index in range(count)]


def name(number: int) -> str:
    return f"{NAMES[number % len(NAMES)]} Invented-{number:05}"


def answer(question: Question, chance: random.Random) -> str:
    texts = [own[question.id] for own in _sample().answers.values() if own.get(question.id, "").strip()]
    return ". ".join(_reworded(sentence, chance) for sentence in chance.choice(texts).split(". "))


def long_answer(question: Question, chance: random.Random) -> str:
    """From a tenth of the longest that may be handed in, to all of it."""
    text, length = "", MAX_ANSWER_CHARACTERS // chance.choice((1, 3, 10))
    while len(text) < length:
        text += f"{answer(question, chance)} "
    return text[:length].rstrip()


def _reworded(sentence: str, chance: random.Random) -> str:
    words = sentence.split()
    for _ in range(2):
        words.insert(chance.randrange(len(words)), chance.choice(FILLERS))
    slip = chance.randrange(len(words))
    if len(word := words[slip]) > 4:
        at = chance.randrange(1, len(word) - 2)
        words[slip] = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return " ".join(words)
