"""What the scorer is fitted on: marked answers, and the schemes and jumbles made from them."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from itertools import permutations
from random import Random
from statistics import fmean
from typing import NamedTuple

from scoring.evaluation.graded import GradedAnswer, GradedQuestion
from scoring.records import Point, Question
from scoring.scorer import Scorer
from scoring.training.made_up_answers import JUMBLES, AnswerSource, denied, letter_chain, word_chain

# Beetle has few questions and many answers to each.
ANSWERS_A_QUESTION = 60
JUMBLES_OF_A_KIND = 2
POINTS_A_SCHEME = 3
ANSWERS_A_SCHEME = 4
ATTEMPTED = 0.65
# Model answers that align better than this may be one point, so that answering one answers the other.
SAME_POINT = 0.7


class Origin(StrEnum):
    HUMAN = "human-marked"
    JOINED = "human-marked, joined into schemes"
    MODEL = "model-labelled"
    MADE_UP = "made up"


class Example(NamedTuple):
    question: Question
    text: str
    origin: Origin
    credits: tuple[float | None, ...] = ()
    """For each point: 0, a half or 1, or their mean. Made-up wrong answers spoilt the ranking of the real."""
    jumbled: bool | None = None


def topic(question: Question) -> str:
    return question.id.split("_")[0]


def marked_examples(question: Question, answers: list[GradedAnswer]) -> Iterator[Example]:
    golds = defaultdict(list)
    for answer in answers:
        golds[answer.text].append(answer.gold_share(question))
    for text, marks in Random(0).sample(list(golds.items()), min(len(golds), ANSWERS_A_QUESTION)):
        yield Example(question, text, Origin.HUMAN, (fmean(marks),), jumbled=False)


def labelled_examples(question: Question, answers: list[GradedAnswer]) -> Iterator[Example]:
    for answer in answers:
        yield Example(question, answer.text, Origin.MODEL, answer.credits or (), jumbled=False)


def jumble_examples(question: Question, source: AnswerSource) -> Iterator[Example]:
    # Chains read most like sentences, so there are more of them to learn from.
    for make in [*JUMBLES.values(), *[word_chain, letter_chain] * 2] * JUMBLES_OF_A_KIND:
        if jumble := make(source):
            yield Example(question, jumble, Origin.MADE_UP, jumbled=True)
    # Sound sentences in the teacher's own words, so that borrowing words is not what marks a jumble.
    for text in (denied(source), question.prompt):
        yield Example(question, text, Origin.MADE_UP, jumbled=False)


def scheme_examples(graded: list[GradedQuestion], scorer: Scorer) -> Iterator[Example]:
    """The human-marked sets have no schemes, so neighbouring questions on one topic are joined into one.

    Each model answer becomes a point. An answer is real answers to some of them, end to end, and makes
    each point as far as its answer was marked right.
    """
    chance = Random(0)
    ordered = sorted((each for each in graded if len(each[0].references) == 1), key=lambda each: each[0].id)
    for start, (first, _) in enumerate(ordered):
        joined: list[GradedQuestion] = []
        for each in ordered[start : start + POINTS_A_SCHEME]:
            if topic(each[0]) == topic(first) and all(_differ(each[0], q, scorer) for q, _ in joined):
                joined.append(each)
        if len(joined) > 1:
            yield from _joined_examples(joined, chance)


def _differ(first: Question, second: Question, scorer: Scorer) -> bool:
    alignments = (
        scorer.align(asked, other.references)[0][0] for asked, other in permutations((first, second))
    )
    return all(alignment is None or alignment.recall < SAME_POINT for alignment in alignments)


def _joined_examples(joined: list[GradedQuestion], chance: Random) -> Iterator[Example]:
    question = Question(
        id=joined[0][0].id,
        prompt=" ".join(each.prompt for each, _ in joined),
        max_score=len(joined),
        scheme=[Point(text=each.references[0]) for each, _ in joined],
    )
    for _ in range(ANSWERS_A_SCHEME):
        drawn = [chance.choice(answers) if chance.random() < ATTEMPTED else None for _, answers in joined]
        text = " ".join(answer.text for answer in drawn if answer)
        credits = (
            answer.gold_share(each) if answer else 0 for answer, (each, _) in zip(drawn, joined, strict=True)
        )
        yield Example(question, text, Origin.JOINED, tuple(credits))
