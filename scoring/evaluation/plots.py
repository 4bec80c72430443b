"""A scatter plot of a method's marks against human ones, and a learning curve."""

from collections import Counter
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from scoring.evaluation.report import AgreementReport

CURVES = {"spearman": "Spearman", "pearson": "Pearson", "kappa": "Weighted kappa", "accuracy": "Accuracy"}


def save_scatter(report: AgreementReport, method: str, path: Path) -> None:
    """Marks are shares of the maximum, and a dot's area is the number of answers under it."""
    dots = Counter(
        (round(pair.second / pair.max_score, 2), round(pair.first / pair.max_score * 50) / 50)
        for pair in report.pairs
    )
    human, scores = zip(*dots, strict=True)
    area = min(30, 600 / max(dots.values()))
    figure = Figure(figsize=(6, 6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1)
    axes.scatter(human, scores, s=[max(4, area * n) for n in dots.values()], alpha=0.5, linewidths=0)
    axes.set(xlabel="Human mark", ylabel="Score", title=f"{method}: {len(report.pairs):,} answers")
    if means := report.student_means.means.values():
        label = f"Each student's mean ({len(means):,})"
        axes.scatter(
            [m.gold for m in means], [m.score for m in means], marker="x", color="black", label=label
        )
        axes.legend(loc="upper left")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    figure.savefig(path, dpi=150)


def save_curve(report: AgreementReport, method: str, path: Path) -> None:
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    figure.suptitle(f"{method}: the {len(report.pairs):,} answers left unmarked")
    likeness, error = figure.subplots(1, 2)
    for (measure, label), marker in zip(CURVES.items(), "os^D", strict=True):
        likeness.plot([getattr(point, measure) for point in report.curve], marker=marker, label=label)
    likeness.legend()
    error.plot([point.rmse for point in report.curve], marker="o")
    error.set_ylim(bottom=0)
    for axes, label in ((likeness, "Agreement"), (error, "RMSE, in marks")):
        axes.set(xlabel="Marks given to each question", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.savefig(path, dpi=150)
