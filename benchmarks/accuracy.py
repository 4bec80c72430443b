"""Measures `auto` against its accuracy targets, and the published methods against their papers."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import click

from commands.helpers.terminal import print_table, progress_bar
from exchange.loading.graded_sets import read_graded_set
from scoring.baselines.options import WORD_METHODS, Options
from scoring.evaluation.graded import GradedAnswer
from scoring.evaluation.report import CONFIDENT, AgreementReport, report
from scoring.evaluation.simulated_teacher import Order, play_teacher
from scoring.methods import METHODS, STAGES, proposer, without_scheme
from scoring.records import Question

# Adams, Roy and Krishnapuram (2016), Table 2, over all 87 questions.
TABLE_2 = {
    "vecalign-asym": 0.50, "vecalign": 0.49, "vector-sum": 0.32, "wmd": 0.42,
    "paragraph-vectors": 0.49, "lsa": 0.39,
}  # fmt: skip
TOLERANCE = 0.08

Questions = list[Question]
Graded = list[GradedAnswer]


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


def as_published(questions: Questions, graded: Graded) -> tuple[Questions, Graded]:
    return questions, graded


def without_schemes(questions: Questions, graded: Graded) -> tuple[Questions, Graded]:
    return [without_scheme(question) for question in questions], graded


def right_or_wrong(questions: Questions, graded: Graded) -> tuple[Questions, Graded]:
    """For sets out of 1: a step of 1, and no credit for a partly right answer."""
    whole = [answer.model_copy(update={"gold": answer.gold // 1}) for answer in graded]
    return [_changed(question, step=1) for question in questions], whole


def against_source(questions: Questions, graded: Graded) -> tuple[Questions, Graded]:
    """Without the reference translations. Each prompt is an instruction, a colon and the source text."""
    sources = [(question, question.prompt.partition(": ")[2]) for question in questions]
    return [_changed(q, references=(), source=text, source_language="ro") for q, text in sources], graded


def _changed(question: Question, **changes) -> Question:
    return Question.model_validate(question.model_dump() | changes)


@cache
def _read(folder: Path, method: str, options: Options, form: Callable):
    questions, graded = form(*read_graded_set(folder))
    with progress_bar(f"{folder.name}, {method}", len(graded)) as advance:
        return (
            questions,
            graded,
            proposer(method, options, questions, [a.ungraded() for a in graded], advance),
        )


def measure(
    folder: Path,
    method: str,
    marks: int = 0,
    order: Order = "priority",
    vectors: Path | None = None,
    form: Callable = as_published,
) -> AgreementReport:
    """What `markalign evaluate` reports. A set is read once for each method and form."""
    questions, graded, propose = _read(folder, method, Options(vectors=vectors), form)
    return report(questions, graded, play_teacher(propose, graded, marks, order, seed=0))


def mohler(folder: Path, method: str) -> Iterator[Figure]:
    cold = measure(folder, method)
    yield Figure("no marks: Spearman overall", cold.overall.method.spearman, 0.70)
    yield Figure("no marks: mean Spearman a question", cold.mean_a_question.method.spearman)
    yield from _graders(cold)
    for order, target in (("random", 0.82), ("priority", None)):
        rest = measure(folder, method, 10, order).overall.method
        yield Figure(f"the rest after 10 marks, in {order} order: Pearson", rest.pearson, target)
        yield Figure(f"the rest after 10 marks, in {order} order: RMSE", rest.rmse)


def semeval(target: float, folder: Path, method: str) -> Iterator[Figure]:
    for step, form in (("0.5", as_published), ("1", right_or_wrong)):
        cold = measure(folder, method, form=form)
        yield Figure(f"no marks, step {step}: two-way accuracy", cold.overall.method.two_way, target)
    yield from _confident(measure(folder, method, 10, form=right_or_wrong))


def powergrading(folder: Path, method: str) -> Iterator[Figure]:
    yield Figure("no marks: accuracy", measure(folder, method).overall.method.accuracy, 0.97)
    yield from _confident(measure(folder, method, 10))
    yield Figure(
        "the rest after 20 marks: accuracy", measure(folder, method, 20).overall.method.accuracy, 0.99
    )


def saf_en(folder: Path, method: str) -> Iterator[Figure]:
    mean = measure(folder, method).mean_a_question.method
    yield Figure("no marks: mean Spearman a question", mean.spearman, 0.57)


def other_language(folder: Path, method: str) -> Iterator[Figure]:
    cold = measure(folder, method)
    yield Figure("no marks: Spearman overall", cold.overall.method.spearman)
    yield Figure("no marks: mean Spearman a question", cold.mean_a_question.method.spearman)
    yield from _graders(cold)
    yield Figure("the rest after 10 marks: Pearson", measure(folder, method, 10).overall.method.pearson)


def translation(folder: Path, method: str) -> Iterator[Figure]:
    for against, form in (("the reference", as_published), ("the source alone", against_source)):
        overall = measure(folder, method, form=form).overall.method
        yield Figure(f"{method}, against {against}: Spearman", overall.spearman)
        yield Figure(f"{method}, against {against}: Pearson", overall.pearson)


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
    for form, how in ((as_published, "with"), (without_schemes, "without")):
        mean = measure(folder, "vecalign-asym", form=form).mean_a_question.method
        yield Figure(f"vecalign-asym {how} schemes: mean Spearman a question", mean.spearman)


def published_on_translations(folder: Path) -> Iterator[Figure]:
    for method in METHODS:
        if method not in (*STAGES, "lsa-nearest", "vecalign-asym"):
            overall = measure(folder, method).overall.method
            yield Figure(f"{method}: Spearman", overall.spearman)
            yield Figure(f"{method}: Pearson", overall.pearson)
    yield from translation(folder, "vecalign-asym")


def _graders(figures: AgreementReport) -> Iterator[Figure]:
    if figures.overall.graders:
        yield Figure("one grader and another: Spearman overall", figures.overall.graders.spearman)


def _confident(figures: AgreementReport) -> Iterator[Figure]:
    confident = figures.confident
    yield Figure("the rest after 10 marks: accuracy", figures.overall.method.accuracy)
    yield Figure(
        f"of those, with confidence {CONFIDENT} or more", confident.answers / len(figures.pairs), 0.5
    )
    yield Figure("of those, right", confident.accuracy, 0.97)


AUTO = {
    "mohler": mohler,
    "scientsbank-test": partial(semeval, 0.84),
    "beetle-test": partial(semeval, 0.77),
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
@click.option("--method", type=click.Choice(list(STAGES)), default="auto")
@click.option("--published", is_flag=True, help="Measure the published methods, and not auto.")
def main(data: Path, only: tuple[str, ...], method: str, published: bool) -> None:
    """DATA holds a folder for each graded set. Exits non-zero when a target is missed."""
    missed = False
    for name, part in (PUBLISHED if published else AUTO).items():
        if name in only or not only:
            figures = list(part(data / name) if published else part(data / name, method))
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
