"""From graded answers to weights. A fold holds whole topics, so its figures are for unseen questions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scoring.answer_reader import AnswerReader
from scoring.arrays import Floats
from scoring.evaluation.graded import GradedQuestion
from scoring.judges.entailment import entailment_of
from scoring.judges.features import measure_points
from scoring.models.entailment import Inference
from scoring.models.loaded import LoadedModels
from scoring.scorer import Scorer
from scoring.threads import in_parallel
from scoring.training.examples import Example, examples, scheme_examples, topic
from scoring.training.fit_learning import fit_learning
from scoring.training.made_up_answers import sources
from scoring.training.regression import FOLDS, FeatureTable, cross_validate
from scoring.weights import Logistic, Regressions, Weights

# The few that carry over from one subject to another.
CREDIT_FEATURES = ("recall", "new_recall", "best_new", "new_precision", "new_cosine", "shortfall")
PART_FEATURES = ("recall", "own_recall", "new_cosine")
EXAMPLES_BETWEEN_REPORTS = 1_000
# Beetle has few questions and many answers to each. No question counts for more answers than this.
ANSWERS_A_QUESTION = 40


class _Target(NamedTuple):
    label: str
    """The field of `Example` to predict."""
    named_penalty: float
    probe: str | None = None
    """The field of `Inference` whose hidden vector is fitted too."""
    probe_penalties: tuple[float, ...] = (0,)


# One for each field of `Regressions`.
_TARGETS = {
    "credit": _Target("credit", 100, "meaning", (1000, 3000)),
    # A point's own words and its shared ones move together, and a heavy penalty blurs them.
    "part": _Target("made", 3),
    "jumble": _Target("jumbled", 100, "grammar", (30, 100)),
}


class _Measured(NamedTuple):
    example: Example
    similarity: dict[str, float]
    word_order: dict[str, float]
    inference: Inference | None


def fit_weights(graded: list[GradedQuestion], credit: str, report: Callable[[str], None]) -> Weights:
    """`credit` says whose answers these are. `report` is given lines of progress and of figures."""
    topics = Counter(topic(question.id) for question, _ in graded)
    folds = {name: place % FOLDS for place, (name, _) in enumerate(topics.most_common())}
    scorer = Scorer()
    made = [
        example
        for each, source in zip(graded, sources(graded), strict=True)
        for example in examples(*each, source)
    ]
    made += scheme_examples(graded, scorer)
    # There is no fit set in another language, so the multilingual encoder is fitted on English.
    multilingual = _fit("Multilingual", list(_measure(made, scorer.models_for("de"), report)), folds, report)
    models = scorer.models_for("en")
    rows = list(_measure(made, models, report))
    english = _fit("English", [row._replace(inference=None) for row in rows], folds, report)
    entailment = _fit("Entailment", rows, folds, report)
    *held_out, final = (
        Weights(credit=credit, english=plain, english_entailment=entailed, multilingual=other)
        for plain, entailed, other in zip(english, entailment, multilingual, strict=True)
    )
    read = []
    for question, answers in graded:
        reader, weights = AnswerReader(question, models), held_out[folds[topic(question.id)]]
        read.append((question, answers, [reader.read(answer.text, weights) for answer in answers]))
    return final.model_copy(update={"learning": fit_learning(read, report)})


def _measure(
    made: Sequence[Example], models: LoadedModels, report: Callable[[str], None]
) -> Iterator[_Measured]:
    def measure(example: Example) -> _Measured | None:
        alignments = AnswerReader(example.question, models).align(example.text)
        found = measure_points(example.question.points, alignments)[example.point]
        if found is None or found.alignment.is_verbatim:
            return None
        names = PART_FEATURES if found.has_other_points else CREDIT_FEATURES
        similarity = {name: found.similarity[name] for name in names}
        return _Measured(example, similarity, found.word_order, entailment_of(found.alignment, models))

    for start in range(0, len(made), EXAMPLES_BETWEEN_REPORTS):
        batch = made[start : start + EXAMPLES_BETWEEN_REPORTS]
        yield from filter(None, in_parallel(measure, batch, None))
        report(f"Reading: {start + len(batch):,} of {len(made):,}")


def _fit(
    title: str, rows: list[_Measured], folds: dict[str, int], report: Callable[[str], None]
) -> list[Regressions]:
    """Fitted without each fold in turn, and then on everything."""

    def fit(name: str) -> list[Logistic]:
        target = _TARGETS[name]
        penalties = target.probe_penalties if rows[0].inference else (0,)
        return cross_validate(
            _tabulate(rows, target, folds), penalties, lambda line: report(f"{title} {name}, {line}")
        )

    fitted = zip(fit("credit"), fit("part"), fit("jumble"), strict=True)
    return [Regressions(credit=credit, part=part, jumble=jumble) for credit, part, jumble in fitted]


def _tabulate(rows: list[_Measured], target: _Target, folds: dict[str, int]) -> FeatureTable:
    rows = [row for row in rows if getattr(row.example, target.label) is not None]
    inputs = [_inputs(row, target) for row in rows]
    origins = [(row.example.question.id, row.example.kind) for row in rows]
    sizes = Counter(origins)
    return FeatureTable(
        names=list(inputs[0][0]),
        values=np.array([np.r_[list(named.values()), hidden] for named, hidden in inputs]),
        targets=np.array([float(getattr(row.example, target.label)) for row in rows]),
        shares=np.array([min(1, ANSWERS_A_QUESTION / sizes[origin]) for origin in origins]),
        folds=np.array([folds[topic(question)] for question, _ in origins]),
        named_penalty=target.named_penalty,
    )


def _inputs(row: _Measured, target: _Target) -> tuple[dict[str, float], Floats]:
    """The named features, and any hidden vector."""
    hidden = (
        getattr(row.inference, target.probe) if row.inference and target.probe else np.empty(0, np.float32)
    )
    if target.label == "jumbled":
        return row.word_order, hidden
    return row.similarity | (row.inference.features if row.inference else {}), hidden
