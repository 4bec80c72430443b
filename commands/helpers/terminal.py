"""Tables, progress and errors at the terminal. What users wrote is never read as markup or control codes."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import click
import regex
from rich.cells import cell_len, set_cell_size

# Escape sequences, and the marks that reverse the direction of whatever is printed after them.
CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]")
WIDEST_COLUMN = 60


def one_line(text: str) -> str:
    return CONTROLS.sub("\ufffd", " ".join(text.split()))


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], numbers: Collection[int], width: int | None = None
) -> None:
    """Columns in `numbers` are set to the right. Given a `width`, the last column is cut short to fit it.

    Rich's own tables take over a millisecond a row, which would be longer than some methods take to score.
    """
    lines = [[one_line(cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(cell_len, column)), WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    if width is not None:
        widths[-1] = max(width - sum(widths[:-1]) - 2 * len(widths), 24)
    text = [
        "  ".join(_fitted(cell, widths[i], i in numbers) for i, cell in enumerate(line)).rstrip()
        for line in lines
    ]
    click.secho(text[0], bold=True)
    click.echo("".join(f"{line}\n" for line in text[1:]), nl=False)


def _fitted(cell: str, width: int, to_the_right: bool) -> str:
    room = width - cell_len(cell)
    if room < 0:
        return f"{set_cell_size(cell, width - 1)}…"
    return " " * room + cell if to_the_right else cell + " " * room


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """On standard error: a bar at a terminal, and a line for each quarter in a log."""
    if sys.stderr.isatty():
        with click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr) as bar:
            yield bar.update
        return
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        before, done = done, done + count
        if count and 4 * done // total > 4 * before // total:
            click.echo(f"{label}: {done:,} of {total:,}", err=True)

    yield advance


@contextmanager
def one_line_errors(*expected: type[Exception]) -> Iterator[None]:
    try:
        yield
    except expected as error:
        raise click.ClickException(one_line(str(error))) from None
