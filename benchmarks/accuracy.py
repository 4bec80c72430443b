"""Measures `auto` against its accuracy targets, and the published methods against their papers."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import click

from commands.helpers.terminal import print_table, progress_bar
from exchange.loading.graded_sets import read_graded_set
from scoring.baselines.options import WORD_METHODS, Options
from scoring.evaluation.report import CONFIDENT, AgreementReport, report
from scoring.evaluation.simulated_teacher import Order, play_teacher
from scoring.methods import METHODS, proposer, without_scheme
from scoring.records import Question

# Adams, Roy and Krishnapuram (2016), Table 2, over all 87 questions.
TABLE_2 = {
    "vecalign-asym": 0.50, "vecalign": 0.49, "vector-sum": 0.32, "wmd": 0.42,
    "paragraph-vectors": 0.49, "lsa": 0.39,
}  # fmt: skip
TOLERANCE = 0.08


class Figure(NamedTuple):
    what: str
    value: float | None
    at_least: float | None = None
    at_most: float | None = None

    @property
    def target(self) -> str:
        bounds = (("≥", self.at_least), ("≤", self.at_most))
        return ", ".join(f"{sign} {bound:.3g}" for sign, bound in bounds if bound is not None)

    @property
    def outcome(self) -> str:
        if not self.target:
            return ""
        if self.value is None:
            return "MISSED"
        too_low = self.at_least is not None and self.value < self.at_least
        return "MISSED" if too_low or (self.at_most is not None and self.value > self.at_most) else "met"


@cache
def _read(folder: Path, method: str, options: Options, scheme: bool):
    questions, graded = read_graded_set(folder)
    seen = questions if scheme else [without_scheme(question) for question in questions]
    with progress_bar(f"{folder.name}, {method}", len(graded)) as advance:
        return questions, graded, proposer(method, options, seen, [a.ungraded() for a in graded], advance)


def measure(
    folder: Path,
    method: str = "auto",
    marks: int = 0,
    order: Order = "priority",
    vectors: Path | None = None,
    scheme: bool = True,
) -> AgreementReport:
    """What `markalign evaluate` reports. A set is read once for each method."""
    questions, graded, propose = _read(folder, method, Options(vectors=vectors), scheme)
    return report(questions, graded, play_teacher(propose, graded, marks, order, seed=0))


def mohler(folder: Path) -> Iterator[Figure]:
    cold = measure(folder)
    yield Figure("no marks: Spearman overall", cold.overall.method.spearman, 0.68)
    yield Figure("no marks: mean Spearman a question", cold.mean_a_question.method.spearman, 0.64)
    yield from _graders(cold)
    rest = measure(folder, marks=10).overall.method
    yield Figure("the rest after 10 marks by priority: Pearson", rest.pearson, 0.80)
    yield Figure("the rest after 10 marks by priority: RMSE", rest.rmse, at_most=0.65)
    rest = measure(folder, marks=10, order="random").overall.method
    yield Figure("the rest after 10 marks at random: Pearson", rest.pearson)
    yield Figure("the rest after 10 marks at random: RMSE", rest.rmse)


def semeval(folder: Path) -> Iterator[Figure]:
    cold = measure(folder)
    yield Figure("no marks: two-way accuracy", cold.overall.method.two_way, 0.80)
    yield from _confident(cold)


def powergrading(folder: Path) -> Iterator[Figure]:
    cold = measure(folder)
    yield Figure("no marks: accuracy", cold.overall.method.accuracy, 0.965)
    yield from _confident(cold)
    rest = measure(folder, marks=20).overall.method
    yield Figure("the rest after 20 marks by priority: accuracy", rest.accuracy, 0.988)


def saf_en(folder: Path) -> Iterator[Figure]:
    yield Figure("no marks: mean Spearman a question", measure(folder).mean_a_question.method.spearman, 0.55)


def other_language(folder: Path) -> Iterator[Figure]:
    cold = measure(folder)
    yield Figure("no marks: Spearman overall", cold.overall.method.spearman)
    yield Figure("no marks: mean Spearman a question", cold.mean_a_question.method.spearman)
    yield from _graders(cold)
    yield Figure(
        "the rest after 10 marks by priority: Pearson", measure(folder, marks=10).overall.method.pearson
    )


def translation(folder: Path) -> Iterator[Figure]:
    cold = measure(folder)
    yield Figure("no marks: Spearman", cold.overall.method.spearman)
    yield Figure("no marks: Pearson", cold.overall.method.pearson)
    yield from _graders(cold)
    yield from against_source(folder)


def against_source(folder: Path, method: str = "auto") -> Iterator[Figure]:
    """Without the reference translations. Each prompt is an instruction, a colon and the source text."""
    questions, graded = read_graded_set(folder)
    changes = {"references": (), "source_language": "ro"}
    questions = [
        Question.model_validate(q.model_dump() | changes | {"source": q.prompt.partition(": ")[2]})
        for q in questions
    ]
    with progress_bar(f"{folder.name}, {method}, against the source", len(graded)) as advance:
        propose = proposer(method, Options(), questions, [a.ungraded() for a in graded], advance)
    figures = report(questions, graded, play_teacher(propose, graded, 0, "priority", seed=0))
    yield Figure(f"{method} against the source alone: Spearman", figures.overall.method.spearman)
    yield Figure(f"{method} against the source alone: Pearson", figures.overall.method.pearson)
    yield Figure(f"{method} against the source alone: share flagged", figures.flagged)


def published_on_mohler(folder: Path) -> Iterator[Figure]:
    for method, paper in TABLE_2.items():
        spearman = measure(folder, method, vectors=folder / "word2vec.bin").overall.method.spearman
        bounds = (paper - TOLERANCE, paper + TOLERANCE) if method in WORD_METHODS else ()
        yield Figure(f"{method}: Spearman (the paper has {paper:.2f})", spearman, *bounds)
    for method in WORD_METHODS:
        yield Figure(
            f"{method}, encoder's vectors: Spearman", measure(folder, method).overall.method.spearman
        )
    rest = measure(folder, "lsa-nearest", marks=10).overall.method
    yield Figure("lsa-nearest, the rest after 10 marks: Pearson", rest.pearson)
    yield Figure("lsa-nearest, the rest after 10 marks: RMSE", rest.rmse)


def published_on_schemes(folder: Path) -> Iterator[Figure]:
    for scheme, how in ((True, "with"), (False, "without")):
        mean = measure(folder, "vecalign-asym", scheme=scheme).mean_a_question.method
        yield Figure(f"vecalign-asym {how} schemes: mean Spearman a question", mean.spearman)


def published_on_translations(folder: Path) -> Iterator[Figure]:
    for method in METHODS:
        if method not in ("auto", "lsa-nearest"):
            overall = measure(folder, method).overall.method
            yield Figure(f"{method}: Spearman", overall.spearman)
            yield Figure(f"{method}: Pearson", overall.pearson)
    yield from against_source(folder, "vecalign-asym")


def _graders(figures: AgreementReport) -> Iterator[Figure]:
    if figures.overall.graders:
        yield Figure("one grader and another: Spearman overall", figures.overall.graders.spearman)


def _confident(figures: AgreementReport) -> Iterator[Figure]:
    confident = figures.confident
    yield Figure(f"confidence of {CONFIDENT} or more: share", confident.answers / len(figures.pairs))
    # With no such proposal, none is wrong: the share above says so.
    if confident.answers:
        yield Figure(f"confidence of {CONFIDENT} or more: match the human mark", confident.accuracy, 0.95)


AUTO = {
    "mohler": mohler,
    "scientsbank-test": semeval,
    "beetle-test": semeval,
    "powergrading": powergrading,
    "saf-en": saf_en,
    "saf-de": other_language,
    "ar-asag": other_language,
    "translation-ro-en": translation,
}
PUBLISHED = {
    "mohler": published_on_mohler,
    "saf-en": published_on_schemes,
    "translation-ro-en": published_on_translations,
}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(list(AUTO)), multiple=True, help="Measure these sets alone.")
@click.option("--published", is_flag=True, help="Measure the published methods, and not auto.")
def main(data: Path, only: tuple[str, ...], published: bool) -> None:
    """DATA holds a folder for each graded set. Exits non-zero when a target is missed."""
    missed = False
    for name, part in (PUBLISHED if published else AUTO).items():
        if name in only or not only:
            figures = list(part(data / name))
            _read.cache_clear()
            rows = [
                [f.what, "-" if f.value is None else f"{f.value:.3f}", f.target, f.outcome] for f in figures
            ]
            print_table([name, "Measured", "Target", ""], rows, [1])
            click.echo()
            missed |= any(figure.outcome == "MISSED" for figure in figures)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
