"""`markalign score`: propose marks for a file of answers."""

import shutil
import sys
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

import click

from commands.method_options import FILE, Method, with_method
from commands.terminal import one_line, print_table, progress_bar
from exchange.files import read_pair
from exchange.sheets import Cell, write_csv
from scoring.methods import score_answers
from scoring.records import Answer, Question, Result

CSV_HEADER = (
    "id", "question", "student", "score", "proposed", "max_score", "confidence", "flags", "priority",
    "points", "text",
)  # fmt: skip


@click.command()
@click.argument("questions_file", metavar="QUESTIONS", type=FILE)
@click.argument("answers_file", metavar="ANSWERS", type=FILE)
@click.option(
    "--format", "form", type=click.Choice(["table", "csv", "jsonl"]), default="table", show_default=True
)
@with_method
def score(questions_file: Path, answers_file: Path, form: str, method: Method) -> None:
    """Propose a mark for every answer.

    QUESTIONS is a file of Question records or a question bank. ANSWERS is a file of Answer records or an
    export from Moodle or Canvas. Answers that carry a teacher's `mark` are learnt from.
    """
    questions, answers, notes = read_pair(questions_file, answers_file)
    for note in notes:
        click.echo(one_line(note), err=True)
    with progress_bar("Scoring", len(answers)) as advance:
        results = score_answers(method.name, method.options, method.view_of(questions), answers, advance)
    asked = {question.id: question for question in questions}
    if form == "jsonl":
        sys.stdout.buffer.writelines(f"{result.model_dump_json()}\n".encode() for result in results)
    elif form == "csv":
        rows = (_csv_row(asked[a.question], a, result) for a, result in zip(answers, results, strict=True))
        click.echo(write_csv(CSV_HEADER, rows, bom=False), nl=False)
    else:
        _print_results(asked, answers, results)


def _csv_row(question: Question, answer: Answer, result: Result) -> list[Cell]:
    points = "; ".join(f"{p.text} ({_plain(p.awarded)} of {_plain(p.weight)})" for p in result.points)
    return [
        result.id, result.question, answer.student, result.score, result.proposed, question.max_score,
        result.confidence, " ".join(result.flags), result.priority, points, answer.text,
    ]  # fmt: skip


def _print_results(asked: dict[str, Question], answers: Sequence[Answer], results: Sequence[Result]) -> None:
    columns = {
        "Id": [result.id for result in results],
        "Question": [result.question for result in results],
        "Student": [answer.student or "" for answer in answers],
        "Mark": [f"{_plain(r.proposed)} / {_plain(asked[r.question].max_score)}" for r in results],
        "Points": [_sum_shown(result) for result in results],
        "Confidence": [f"{result.confidence:.0%}" if result.confidence else "" for result in results],
        "Flags": [", ".join(result.flags) for result in results],
        "Answer": [answer.text or " " for answer in answers],
    }
    shown = {name: cells for name, cells in columns.items() if any(cells) or not results}
    numbers = [index for index, name in enumerate(shown) if name in ("Mark", "Confidence")]
    width = shutil.get_terminal_size(fallback=(160, 24)).columns
    print_table(list(shown), list(zip(*shown.values(), strict=True)), numbers, width)


def _sum_shown(result: Result) -> str:
    if len(result.points) < 2:
        return ""
    return " + ".join(_plain(point.awarded) for point in result.points).replace("+ -", "- ")


def _plain(amount: Decimal) -> str:
    return f"{amount.normalize():f}"
