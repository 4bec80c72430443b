"""Reads our own invented, model-labelled answers, which have a label for each point."""

from scoring.evaluation.graded import GradedAnswer, GradedQuestion
from scoring.records import Point, Question

CREDITS = {"0": 0, "h": 0.5, "1": 1}


def labelled_question(name: str, written: dict) -> GradedQuestion:
    """A point is a wording or a list of them. An answer is its labels and its text."""
    wordings = [[each] if isinstance(each, str) else each for each in written["points"]]
    scheme = [Point(text=first, alternatives=others) for first, *others in wordings]
    penalties = [Point(text=text, weight=-1) for text in written.get("misconceptions", ())]
    question = Question(id=name, prompt=written["prompt"], max_score=len(scheme), scheme=scheme + penalties)
    return question, [
        GradedAnswer(id=str(number), question=name, text=text, credits=[CREDITS[label] for label in labels])
        for number, (labels, text) in enumerate(written["answers"])
    ]
