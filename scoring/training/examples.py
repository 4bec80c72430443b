"""What the scorer is fitted on: the fit sets' marked answers, and schemes and jumbles made from them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from random import Random
from statistics import fmean
from typing import NamedTuple

from scoring.evaluation.graded import GradedAnswer, GradedQuestion
from scoring.records import Point, Question
from scoring.scorer import Scorer
from scoring.training.made_up_answers import JUMBLES, AnswerSource, denied, word_chain

JUMBLES_OF_A_KIND = 3
POINTS_A_SCHEME = 3
ANSWERS_A_SCHEME = 12
ATTEMPTED = 0.65
# Model answers that align better than this may be one point, so that answering one answers the other.
SAME_POINT = 0.7


class Example(NamedTuple):
    question: Question
    text: str
    kind: str
    credit: float | None = None
    jumbled: bool | None = None
    point: int = 0
    made: bool | None = None
    """Whether the answer makes that point of a scheme."""


def topic(question_id: str) -> str:
    return question_id.split("_")[0]


def examples(question: Question, answers: list[GradedAnswer], source: AnswerSource) -> Iterator[Example]:
    """Credit is learnt from real answers alone: made-up wrong ones spoilt the ranking of the real."""
    golds = defaultdict(list)
    for answer in answers:
        golds[answer.text].append(answer.gold_share(question))
    for text, marks in golds.items():
        yield Example(question, text, "real", fmean(marks), jumbled=False)
    for make in [*JUMBLES.values(), word_chain] * JUMBLES_OF_A_KIND:
        if jumble := make(source):
            yield Example(question, jumble, "made", jumbled=True)
    # Sound sentences in the teacher's own words, so that borrowing words is not what marks a jumble.
    for text in (denied(source), question.prompt):
        yield Example(question, text, "made", jumbled=False)


def scheme_examples(graded: list[GradedQuestion], scorer: Scorer) -> Iterator[Example]:
    """The fit sets have no schemes, so neighbouring questions on one topic are joined into one.

    Each model answer becomes a point. An answer is real answers to some of them, end to end, and makes
    the points for which those were marked right. Partly right answers are left out, as neither.
    """
    chance = Random(0)
    ordered = sorted((each for each in graded if len(each[0].references) == 1), key=lambda each: each[0].id)
    for start, (first, _) in enumerate(ordered):
        joined: list[GradedQuestion] = []
        for each in ordered[start : start + POINTS_A_SCHEME]:
            if topic(each[0].id) == topic(first.id) and all(_differ(each[0], q, scorer) for q, _ in joined):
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
    pools = [[answer for answer in answers if answer.gold in (0, each.max_score)] for each, answers in joined]
    for _ in range(ANSWERS_A_SCHEME):
        drawn = [chance.choice(pool) if chance.random() < ATTEMPTED else None for pool in pools]
        text = " ".join(answer.text for answer in drawn if answer)
        for point, answer in enumerate(drawn):
            yield Example(question, text, "joined", point=point, made=bool(answer and answer.gold))
