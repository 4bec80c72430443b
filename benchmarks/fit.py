"""Fits scoring/weights.json on the two SemEval-2013 training sets, and on nothing else.

    python -m benchmarks.fit DATA

It prints cross-validated figures. A fold holds whole topics, so they are for unseen questions.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.special import expit

from benchmarks import gamed
from benchmarks.examples import Example, examples, scheme_examples, topic
from benchmarks.fit_learning import fit_learning
from commands.terminal import progress_bar
from exchange.loading.graded_sets import read_graded_set
from scoring.classes import by_question
from scoring.encoder import in_parallel
from scoring.entailment import Verdict
from scoring.examiner import Examiner
from scoring.features import CREDIT_FEATURES, alignment_features, order_features, verdict_features
from scoring.parts import PART_FEATURES, part_features
from scoring.scorer import Scorer
from scoring.toolkit import Toolkit
from scoring.weights import WEIGHTS_FILE, Judges, Logistic, Weights

FIT_SETS = ("scientsbank-train", "beetle-train")
CREDIT = "Fitted on the SemEval-2013 Task 7 training sets (Dzikovska et al. 2013, CC BY-SA 3.0)."
FOLDS = 6
# A point's own words and its shared ones move together, and a heavy penalty blurs them.
NAMED_PENALTIES = {"credit": 100, "made": 3, "jumbled": 100}
PROBE_PENALTIES = (1000, 3000)
JUMBLE_PENALTIES = (30, 100)
# Beetle has few questions and many answers to each. No question counts for more answers than this.
ANSWERS_A_QUESTION = 40


class Row(NamedTuple):
    example: Example
    features: dict[str, float]
    order: dict[str, float]
    verdict: Verdict | None


class Table(NamedTuple):
    target: str
    names: list[str]
    values: np.ndarray
    """The named features, then any hidden vector."""
    targets: np.ndarray
    shares: np.ndarray
    folds: np.ndarray


def measure(made: Sequence[Example], toolkit: Toolkit) -> Iterator[Row]:
    def row(example: Example) -> Row | None:
        rivals = Examiner(example.question, toolkit).align(example.text)
        alignment = rivals.pop(example.point)
        if alignment is None or alignment.is_verbatim:
            return None
        measured = alignment_features(alignment) | part_features(alignment, rivals)
        verdict = toolkit.verdict(alignment)
        return Row(
            example,
            {name: measured[name] for name in (PART_FEATURES if rivals else CREDIT_FEATURES)},
            order_features(alignment),
            verdict and verdict._replace(features=verdict_features(alignment, verdict)),
        )

    with progress_bar("Reading", len(made)) as advance:
        for start in range(0, len(made), 100):
            yield from filter(None, in_parallel(row, made[start : start + 100], None))
            advance(len(made[start : start + 100]))


def tabulate(rows: list[Row], target: str, inputs: Callable[[Row], tuple], folds: dict[str, int]) -> Table:
    rows = [row for row in rows if getattr(row.example, target) is not None]
    groups = [(row.example.question.id, row.example.kind) for row in rows]
    sizes = Counter(groups)
    return Table(
        target=target,
        names=list(inputs(rows[0])[0]),
        values=np.array([np.r_[list(named.values()), hidden] for named, hidden in map(inputs, rows)]),
        targets=np.array([float(getattr(row.example, target)) for row in rows]),
        shares=np.array([min(1, ANSWERS_A_QUESTION / sizes[group]) for group in groups]),
        folds=np.array([folds[topic(question)] for question, _ in groups]),
    )


def regress(table: Table, keep: np.ndarray, probe_penalty: float) -> Logistic:
    """Ridge logistic regression on standardised features, by Newton's method."""
    values, targets, shares = table.values[keep], table.targets[keep], table.shares[keep]
    centre, spread = values.mean(axis=0), values.std(axis=0) + 1e-9
    design = np.c_[(values - centre) / spread, np.ones(len(values))].astype(np.float32)
    named = len(table.names)
    penalty = np.r_[[NAMED_PENALTIES[table.target]] * named, [probe_penalty] * (values.shape[1] - named), 0]
    weights = np.zeros(design.shape[1])
    for _ in range(20):
        chances = expit(design @ weights.astype(np.float32))
        scaled = design * np.sqrt(shares * chances * (1 - chances)).astype(np.float32)[:, None]
        slope = (shares * (chances - targets)).astype(np.float32) @ design + penalty * weights
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalty), slope)
        weights -= step
        if np.abs(step).max() < 1e-3:
            break
    raw = weights[:-1] / spread
    rounded = [float(f"{weight:.4g}") for weight in raw]
    bias = round(float(weights[-1] - raw @ centre), 4)
    return Logistic(bias=bias, named=dict(zip(table.names, rounded, strict=False)), probe=rounded[named:])


def fit(label: str, table: Table, penalties: Sequence[float] = (0,)) -> list[Logistic]:
    """With the penalty that cross-validates best: a model without each fold, then one on everything."""
    attempts = []
    for penalty in penalties:
        models = [regress(table, table.folds != fold, penalty) for fold in range(FOLDS)]
        odds = [table.values @ np.r_[list(m.named.values()), m.probe] + m.bias for m in models]
        squares = (expit(np.choose(table.folds, odds)) - table.targets) ** 2
        click.echo(f"{label}, penalty {penalty}: RMSE {np.sqrt(squares.mean()):.4f}")
        attempts.append((np.average(squares, weights=table.shares), penalty, models))
    _, penalty, models = min(attempts, key=lambda attempt: attempt[0])
    return [*models, regress(table, table.folds >= 0, penalty)]


def together(*fitted: list[Logistic]) -> list[Judges]:
    return [
        Judges(credit=credit, part=part, jumble=jumble) for credit, part, jumble in zip(*fitted, strict=True)
    ]


def fit_alignment(label: str, rows: list[Row], folds: dict[str, int]) -> list[Judges]:
    return together(
        fit(f"{label} credit", tabulate(rows, "credit", lambda row: (row.features, []), folds)),
        fit(f"{label} part", tabulate(rows, "made", lambda row: (row.features, []), folds)),
        fit(f"{label} jumble", tabulate(rows, "jumbled", lambda row: (row.order, []), folds)),
    )


def fit_entailment(rows: list[Row], folds: dict[str, int]) -> list[Judges]:
    credit = tabulate(
        rows, "credit", lambda row: (row.features | row.verdict.features, row.verdict.meaning), folds
    )
    part = tabulate(rows, "made", lambda row: (row.features | row.verdict.features, []), folds)
    jumble = tabulate(rows, "jumbled", lambda row: (row.order, row.verdict.grammar), folds)
    return together(
        fit("Entailment credit", credit, PROBE_PENALTIES),
        fit("Entailment part", part),
        fit("Entailment jumble", jumble, JUMBLE_PENALTIES),
    )


def fit_judges(classes: list, scorer: Scorer, folds: dict[str, int]) -> list[dict[str, Judges]]:
    sources = gamed.sources(classes)
    made = [
        example for each, source in zip(classes, sources, strict=True) for example in examples(*each, source)
    ]
    made += scheme_examples(classes, scorer)
    # There is no fit set in another language, so the multilingual encoder is fitted on English.
    multilingual = fit_alignment("Multilingual", list(measure(made, scorer.toolkit("de"))), folds)
    rows = list(measure(made, scorer.toolkit("en")))
    fitted = zip(
        fit_alignment("English", rows, folds), fit_entailment(rows, folds), multilingual, strict=True
    )
    return [
        dict(zip(("english", "english_entailment", "multilingual"), each, strict=True)) for each in fitted
    ]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS_FILE)
def main(data: Path, output: Path) -> None:
    """DATA holds the folders scientsbank-train and beetle-train."""
    classes = [each for name in FIT_SETS for each in by_question(*read_graded_set(data / name))]
    topics = Counter(topic(question.id) for question, _ in classes)
    folds = {name: place % FOLDS for place, (name, _) in enumerate(topics.most_common())}
    scorer = Scorer()
    *held_out, final = (Weights(credit=CREDIT, **judges) for judges in fit_judges(classes, scorer, folds))
    read = []
    for question, answers in classes:
        examiner, weights = Examiner(question, scorer.toolkit("en")), held_out[folds[topic(question.id)]]
        read.append((question, answers, [examiner.read(answer.text, weights) for answer in answers]))
    weights = final.model_copy(update={"learning": fit_learning(read)})
    output.write_text(weights.model_dump_json() + "\n")


if __name__ == "__main__":
    main()
