"""What the scorer is fitted on: the marked answers of the fit sets, and examples made from them.

The fit sets hold only one-sentence answers to whole model answers. Teachers also write schemes of
clauses and ask for a word or two, so examples of those are cut from the same material.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from benchmarks import gamed
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Point, Question

_CLAUSE_BREAK = re.compile(r"[.;] |,? (?:because|so|but|which|while|when) |, and ")
_ASIDE = re.compile(r"\s*\([^)]*\)")


class Example(NamedTuple):
    question: Question
    text: str
    kind: str
    credit: float | None = None
    jumbled: bool | None = None


def examples(question: Question, answers: list[GradedAnswer], source: gamed.Source) -> Iterator[Example]:
    golds = defaultdict(list)
    for answer in answers:
        golds[answer.text].append(float(answer.gold / question.max_score))
    marked = {text: fmean(marks) for text, marks in golds.items()}
    yield from (Example(question, text, "real", credit, jumbled=False) for text, credit in marked.items())
    right = [text for text, credit in marked.items() if credit == 1]
    wrong = [text for text, credit in marked.items() if credit == 0]
    yield from _spoilt(question, source)
    yield from _clauses(question, right, source)
    yield from _key_phrases(question, right, wrong, source)


def _spoilt(question: Question, source: gamed.Source) -> Iterator[Example]:
    for make in (*gamed.JUMBLES.values(), gamed.KINDS["word n-grams of the class"]):
        for _ in range(2):
            if text := make(source):
                yield Example(question, text, "jumble", jumbled=True)
    for text in (gamed.negated(source), gamed.denied(source), gamed.swapped(source), question.prompt):
        if text:
            yield Example(question, text, "spoilt", credit=0, jumbled=False)
    yield Example(question, source.chance.choice(source.elsewhere), "spoilt", credit=0)


def _asking_for(question: Question, *points: str) -> Question:
    """An example is about the first point."""
    return Question(
        id=question.id, prompt=question.prompt, max_score=1, scheme=[Point(text=text) for text in points]
    )


def _some(texts: list[str], count: int, source: gamed.Source) -> list[str]:
    return source.chance.sample(texts, min(count, len(texts)))


def _clauses(question: Question, right: list[str], source: gamed.Source) -> Iterator[Example]:
    """A right answer makes every clause of the model answer; one clause does not make another."""
    clauses = [c for c in _CLAUSE_BREAK.split(_ASIDE.sub("", source.reference)) if len(c.split()) >= 3]
    if len(clauses) < 2 or len(question.references) > 1:
        return
    for clause in _some(clauses, 2, source):
        rest = ". ".join(other for other in clauses if other != clause)
        asked = _asking_for(question, clause, rest)
        yield Example(asked, source.reference, "clause", credit=1)
        yield Example(asked, rest, "clause", credit=0)
        for texts, credit in ((right, 1), (source.wrong, 0)):
            for text in _some(texts, 3, source):
                padding = _some([*source.elsewhere], source.chance.randrange(2), source)
                yield Example(asked, " ".join([text, *padding]), "clause", credit=credit)


def _key_phrases(
    question: Question, right: list[str], wrong: list[str], source: gamed.Source
) -> Iterator[Example]:
    """The point is a phrase of the model answer, and the answers are a few words long."""
    asked_words = set(source.words([question.prompt]))
    runs = re.split(r"[^\w' ]", source.reference.lower())
    marked = " | ".join(
        " ".join("|" if word in gamed.ENGLISH.glue else word for word in run.split()) for run in runs
    )
    phrases = [words for part in marked.split("|") if 1 <= len(words := part.split()) <= 3]
    phrases = [" ".join(words) for words in phrases if not asked_words & set(words)]
    for phrase in _some(phrases, 1, source):
        asked = _asking_for(question, phrase)
        holding = [
            text.lower() for text in (source.reference, *right) if f" {phrase} " in f" {text.lower()[:-1]} "
        ]
        for text in _some(holding, 3, source):
            before, _, after = text.partition(phrase)
            reach = source.chance.randint(1, 3)
            yield Example(
                asked, " ".join([*before.split()[-reach:], phrase, *after.split()[: reach - 1]]), "phrase", 1
            )
        stems = {gamed.ENGLISH.stem(word) for word in phrase.split()}
        for text in _some(
            [t for t in wrong if not stems & set(map(gamed.ENGLISH.stem, source.words([t])))], 3, source
        ):
            yield Example(asked, " ".join(text.split()[-source.chance.randint(1, 5) :]), "phrase", 0)
