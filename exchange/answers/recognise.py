"""Finds a table's header, and tells which kind of export it is."""

from collections.abc import Callable

from exchange.answers import canvas, moodle, plain
from exchange.answers.headings import Sample
from exchange.answers.layout import Column, Kind, Layout
from exchange.errors import UnreadableFile, reading
from exchange.formats.tables import Table

_TITLE_ROWS = 20
_SAMPLE_ROWS = 200
_EXPORTS: dict[Kind, Callable[[Sample], list[Column] | None]] = {
    "canvas-new": canvas.new_quizzes_columns,
    "canvas-classic": canvas.classic_columns,
    "moodle-worksheet": moodle.worksheet_columns,
    "moodle-quiz": moodle.quiz_columns,
}


def recognise(table: Table) -> Layout:
    """The layout may have no column of answers: the teacher can then say which one it is."""
    with reading(table.file):
        sample = find_header(table)
        if table.format == "json" and "" in sample.headings:
            # Moodle strips JSON keys to ASCII, so in other scripts its columns overwrite one another.
            raise UnreadableFile(f"Moodle's JSON loses columns in this language. {moodle.STEER}")
        for kind, recogniser in _EXPORTS.items():
            if columns := recogniser(sample):
                return Layout(kind=kind, header_row=sample.header.number, columns=tuple(columns)).remap({})
        kind = "form" if plain.is_form(sample) else "spreadsheet"
        columns = plain.plain_columns(sample)
        return Layout(kind=kind, header_row=sample.header.number, columns=tuple(columns)).remap({})


def find_header(table: Table) -> Sample:
    """Titles and notes above the header are narrower than it, or have fewer headings that we know."""
    top = table.rows[: 1 if table.format == "json" else _TITLE_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in top]
    samples = [Sample(row, table.rows[at + 1 : at + 1 + _SAMPLE_ROWS]) for at, row in enumerate(top)]
    last = filled.index(max(filled))
    if max(filled) <= 2:  # As wide as a note such as "Teacher:, Ms Rao", so the rows after it are rivals too.
        last = max(
            (at + 1 for at, row in enumerate(top[:6]) if row.cells[0].strip().endswith(":")), default=last
        )

    def merit(at: int) -> tuple[bool, bool, int, int]:
        known = sum(role is not None for role in samples[at].named)
        return filled[at] > max(filled) / 2, not samples[at].headings[0].endswith(":"), known, -at

    return samples[max(range(min(last + 1, len(top))), key=merit)]
