"""What the scorer is fitted on: the marked answers of the fit sets, and jumbles made from them."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from benchmarks import gamed
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Question

JUMBLES_OF_A_KIND = 3


class Example(NamedTuple):
    question: Question
    text: str
    kind: str
    credit: float | None = None
    jumbled: bool | None = None


def examples(question: Question, answers: list[GradedAnswer], source: gamed.Source) -> Iterator[Example]:
    """Credit is learnt from real answers alone: made-up wrong ones spoilt the ranking of the real."""
    golds = defaultdict(list)
    for answer in answers:
        golds[answer.text].append(float(answer.gold / question.max_score))
    for text, marks in golds.items():
        yield Example(question, text, "real", fmean(marks), jumbled=False)
    for make in [*gamed.JUMBLES.values(), gamed.KINDS["word n-grams of the class"]] * JUMBLES_OF_A_KIND:
        if text := make(source):
            yield Example(question, text, "made", jumbled=True)
    # Sound sentences in the teacher's own words, so that borrowing words is not what marks a jumble.
    for text in (gamed.denied(source), question.prompt):
        yield Example(question, text, "made", jumbled=False)
