"""Word vectors small enough to work with by hand."""

import pytest

from scoring.baselines.options import Options
from scoring.methods import proposer
from scoring.records import Answer, Question

# cos(cat, kitten) = 0.8, cos(mouse, kitten) = 0.6 and cos(cat, mouse) = 0. "the" has one, to be dropped.
VECTORS = {
    "cat": (2, 0, 0),
    "kitten": (0.8, 0.6, 0),
    "mouse": (0, 1, 0),
    "milk": (0, 0, 1),
    "the": (1, 1, 1),
}
GLOVE = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items())


def vector_file(folder):
    path = folder / "vectors.txt"
    path.write_text(GLOVE)
    return path


def question(**fields):
    return Question(**{"id": "q", "max_score": 1, "step": "0.01"} | fields)


def results(method, asked, texts, marks=None, **options):
    answers = [
        Answer(id=str(number), question=asked.id, text=text, mark=(marks or {}).get(text))
        for number, text in enumerate(texts)
    ]
    return list(proposer(method, Options(**options), [asked], answers, lambda _count: None)(answers))


def scores(*arguments, **options):
    return [result.score for result in results(*arguments, **options)]


def near(expected):
    return pytest.approx(expected, abs=1e-5)
