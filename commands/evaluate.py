"""`markalign evaluate`: measure a method against human marks."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from commands.helpers.method_options import Method, with_method
from commands.helpers.terminal import print_table, progress_bar
from exchange.loading.graded_sets import read_graded_set
from scoring.evaluation.agreement import MEASURES, Agreement
from scoring.evaluation.report import CONFIDENT, AgreementReport, AgreementRow, report
from scoring.evaluation.simulated_teacher import Order, Round, play_teacher
from scoring.evaluation.student_means import StudentAgreement

HEADINGS = ("Answers", "Spearman", "Pearson", "RMSE", "Kappa", "Accuracy", "Two-way")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def _plot_path(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Checked before scoring, which may take minutes."""
    if path is not None and path.suffix.lower() not in PLOT_SUFFIXES:
        raise click.BadParameter(f"the name must end in one of {', '.join(PLOT_SUFFIXES)}")
    if path is not None and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


PLOT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--marks", type=click.IntRange(0), default=0, metavar="K",
              help="Play a teacher who marks K answers a question; report on the rest.")  # fmt: skip
@click.option("--order", type=click.Choice(["priority", "random"]), default="priority", show_default=True,
              help="How that teacher picks the next answer.")  # fmt: skip
@click.option(
    "--seed", type=int, default=0, show_default=True, help="For random picks, and ties in priority."
)
@click.option("--scatter", type=PLOT, callback=_plot_path, help="Save a plot of scores against human marks.")
@click.option("--curve", type=PLOT, callback=_plot_path, help="Save a plot of agreement as the marks arrive.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
@with_method
def evaluate(
    folder: Path,
    marks: int,
    order: Order,
    seed: int,
    scatter: Path | None,
    curve: Path | None,
    form: str,
    method: Method,
) -> None:
    """Measure a method against human marks.

    FOLDER holds questions.jsonl and answers.jsonl. Each answer has the human mark in `gold`, and may list
    each grader's own mark in `graders`. Where answers name their `student`, each student's mean score is
    also correlated with their mean human mark.
    """
    if curve and not marks:
        raise click.UsageError("a learning curve needs --marks")
    questions, graded = read_graded_set(folder)
    answers = [answer.ungraded() for answer in graded]
    with progress_bar("Scoring", len(answers)) as advance:
        propose = method.proposer(questions, answers, advance)
    figures = report(
        questions, graded, _with_progress(play_teacher(propose, graded, marks, order, seed), marks)
    )
    if not figures.pairs:
        raise click.ClickException("the teacher has marked every answer, so none is left to report on")
    if form == "json":
        click.echo(figures.model_dump_json(indent=2).encode())
    else:
        _print_report(figures, method.name, order)
    if scatter or curve:
        from scoring.evaluation import plots

        _save(plots.save_scatter, figures, method.name, scatter)
        _save(plots.save_curve, figures, method.name, curve)


def _with_progress(rounds: Iterator[Round], marks: int) -> Iterable[Round]:
    yield next(rounds)
    if marks:
        with progress_bar("Marks a question", marks) as advance:
            for each in rounds:
                advance(1)
                yield each


def _save(
    plot: Callable[[AgreementReport, str, Path], None],
    figures: AgreementReport,
    method: str,
    path: Path | None,
) -> None:
    if path is not None:
        try:
            plot(figures, method, path)
        except OSError as error:
            raise click.FileError(str(path), error.strerror) from None


def _print_report(figures: AgreementReport, method: str, order: Order) -> None:
    """The totals come last, where they stay on the screen."""
    has_graders = figures.overall.graders is not None
    rows = [
        [name, *_cells(row.method), *_graders_cells(row) * has_graders]
        for name, row in figures.questions.items()
    ]
    header = ["Question", *HEADINGS, *["Graders' Spearman", "Graders' kappa"] * has_graders]
    print_table(header, rows, range(1, len(header)))
    totals = {
        f"{method}, overall": figures.overall.method,
        "graders, overall": figures.overall.graders,
        f"{method}, mean a question": figures.mean_a_question.method,
        "graders, mean a question": figures.mean_a_question.graders,
        f"confidence of {CONFIDENT} or more": figures.confident if figures.confident.answers else None,
        "overall, before the marks": figures.curve[0] if len(figures.curve) > 1 else None,
    }
    click.echo()
    print_table(
        ["", *HEADINGS], [[name, *_cells(each)] for name, each in totals.items() if each], range(1, 8)
    )
    click.echo(f"\nEach student's mean: {_student_figures(figures.student_means)}")
    click.echo(f"Flagged: {figures.flagged:.1%} of the proposals.")
    if given := len(figures.curve) - 1:
        how = "by priority" if order == "priority" else "at random"
        click.echo(f"Figures are for the answers left after {given} marks a question, picked {how}.")


def _student_figures(found: StudentAgreement) -> str:
    if found.note:
        return f"no figure. {found.note}"
    return (
        f"Spearman {_figure(found.spearman)}, Pearson {_figure(found.pearson)}, "
        f"R squared {_figure(found.r_squared)}, over {found.students:,} students."
    )


def _cells(agreement: Agreement) -> list[str]:
    return [str(agreement.answers), *(_figure(getattr(agreement, name)) for name in MEASURES)]


def _graders_cells(row: AgreementRow) -> list[str]:
    graders = row.graders or Agreement(answers=0)
    return [_figure(graders.spearman), _figure(graders.kappa)]


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
