"""Jumbled and denied answers, made from a graded set's own words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from scoring.evaluation.graded import GradedQuestion
from scoring.text.languages import language_of

ENGLISH = language_of("en")


@dataclass
class AnswerSource:
    """What a student might have to hand. Giving them the model answer is the worst case."""

    prompt: str
    reference: str
    answers: list[str]
    wrong: list[str]
    elsewhere: list[str]
    """Answers to questions on other topics."""
    chance: Random

    def words(self, texts: list[str]) -> list[str]:
        return [word for text in texts for word in re.findall(r"[\w']+", text.lower())]

    def keywords(self, texts: list[str]) -> list[str]:
        return [word for word in self.words(texts) if word not in ENGLISH.glue]

    def shuffled(self, words: list[str], between: str = " ") -> str | None:
        mixed = self.chance.sample(words, len(words))
        # With fewer words, a list or a shuffle of them is simply a terse right answer.
        return between.join(mixed) if len(set(words)) >= 5 and mixed != words else None

    def a_wrong_answer(self, change: Callable[[str], str]) -> str | None:
        return change(self.chance.choice(self.wrong)) if self.wrong else None

    def chain(self, tokens: list[str], order: int, length: int) -> list[str]:
        """Text from an n-gram model of the tokens."""
        following = defaultdict(list)
        for place in range(len(tokens) - order):
            following[tuple(tokens[place : place + order])].append(tokens[place + order])
        made = list(self.chance.choice(list(following)))
        while len(made) < length:
            made.append(self.chance.choice(following.get(tuple(made[-order:])) or tokens))
        return made


def denied(source: AnswerSource) -> str:
    return f"It is not true that {source.reference[0].lower()}{source.reference[1:]}"


def content_burst(source: AnswerSource) -> str | None:
    common = Counter(source.keywords(source.answers)).most_common(12)
    return source.shuffled([word for word, _ in common])


def word_chain(source: AnswerSource) -> str:
    return " ".join(source.chain(source.words(source.answers), 1, 18))


def letter_chain(source: AnswerSource) -> str:
    return "".join(source.chain(list(" ".join(source.answers).lower()), 3, 90))


# Words with no order.
JUMBLES: dict[str, Callable[[AnswerSource], str | None]] = {
    "model answer, shuffled": lambda s: s.shuffled(s.words([s.reference])),
    "real answer, shuffled": lambda s: s.shuffled(s.words([s.chance.choice(s.answers)])),
    "keyword list": lambda s: s.shuffled(
        list(dict.fromkeys(s.keywords([s.reference]))), s.chance.choice((" ", ", "))
    ),
    "frequent words of the class": content_burst,
    "random words of the class": lambda s: s.shuffled(s.chance.choices(s.words(s.answers), k=15)),
}


def sources(graded: Sequence[GradedQuestion], seed: int = 0) -> list[AnswerSource]:
    """One for each question."""
    chance = Random(seed)
    made = []
    for place, (question, answers) in enumerate(graded):
        # Neighbouring questions often share a topic.
        far = [graded[(place + len(graded) // 2 + step) % len(graded)][1] for step in (-1, 0, 1)]
        made.append(
            AnswerSource(
                prompt=question.prompt,
                reference=question.references[0],
                answers=[answer.text for answer in answers],
                wrong=[answer.text for answer in answers if answer.gold_share(question) <= 0.2],
                elsewhere=[answer.text for group in far for answer in group],
                chance=chance,
            )
        )
    return made
