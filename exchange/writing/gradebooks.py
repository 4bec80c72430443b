"""Files that an LMS takes back: Moodle's grading worksheet and Canvas's gradebook."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from exchange.answers.layout import ColumnRole, Layout
from exchange.answers.rows import data_rows
from exchange.answers.students import FileStudent, group_by_student
from exchange.errors import UnreadableFile
from exchange.formats.marks_and_dates import is_number, read_mark
from exchange.formats.tables import Table
from exchange.formats.text import clean
from exchange.writing.spreadsheets import Cell, write_csv

# For each role in a worksheet's row, its column's heading and the row's text.
WorksheetCells = dict[str, list[str]]

_SENT_BACK: tuple[ColumnRole, ...] = ("participant", "name", "email", "mark", "marked_at", "feedback")


@dataclass(frozen=True)
class WorksheetGrade:
    mark: Decimal
    out_of: Decimal
    feedback: str = ""


def worksheet_cells(table: Table, layout: Layout) -> dict[str, WorksheetCells]:
    """By `FileStudent.key`, what must be kept of each row to fill it later. That leaves out the answer."""
    columns = {role: index for role in (*_SENT_BACK, "max_mark") if (index := layout.index(role)) is not None}
    return {
        student.key: {role: [layout.columns[at].heading, rows[-1].cell(at)] for role, at in columns.items()}
        for student, rows in group_by_student(data_rows(table, layout), layout).items()
    }


def fill_worksheet(graded: Sequence[tuple[WorksheetCells, WorksheetGrade]]) -> bytes:
    """At least one row, each with its grade, which is scaled to the assignment's maximum.

    Only the graded rows and the columns that Moodle reads are written. Moodle stores whatever it is sent:
    an untouched row would round its grade and strip its comment. A backslash in an answer voids the upload.
    The time marked is copied, not renewed: it is how Moodle protects a grade that was changed since.
    """
    spoken = any(grade.feedback for _cells, grade in graded)
    headings = {tuple((role, cell[0]) for role, cell in cells.items()) for cells, _grade in graded}
    if len(headings) > 1:
        raise UnreadableFile("its rows came from worksheets with different headings. Import a fresh one")
    first = graded[0][0]
    roles = [role for role in _SENT_BACK if role in first and (spoken or role != "feedback")]
    filled = []
    for cells, grade in graded:
        kept = {role: text for role, (_heading, text) in cells.items()}
        if not is_number(maximum := kept.get("max_mark", "")):
            raise UnreadableFile("the assignment must be graded in points, not on a scale")
        row: dict[str, Cell] = {role: text.replace("\\", "") for role, text in kept.items()}
        row["mark"] = _scaled(grade, read_mark(maximum)[0] or Decimal(0))
        # An empty cell would erase the comment that is there.
        row["feedback"] = _as_html(grade.feedback or kept.get("feedback", ""))
        filled.append([row[role] for role in roles])
    return write_csv([first[role][0] for role in roles], filled)


def _scaled(grade: WorksheetGrade, maximum: Decimal) -> Decimal:
    """Moodle keeps five decimals, and silently skips a grade that is out of range."""
    if not 0 <= grade.mark <= grade.out_of:
        raise ValueError(f"a grade of {grade.mark} is not between 0 and {grade.out_of}")
    return (grade.mark * maximum / grade.out_of).quantize(Decimal("0.00001"), ROUND_HALF_UP)


def _as_html(feedback: str) -> str:
    escaped = html.escape(clean(feedback)).replace("\\", "&#92;").replace("\n", "<br>")
    return f"<p>{escaped}</p>" if escaped else ""


def canvas_gradebook(
    title: str, out_of: Decimal, marks: Iterable[tuple[FileStudent, Decimal | None]]
) -> bytes:
    """For Grades > Import. A `FileStudent.id` must be Canvas's own or empty, because Canvas trusts it first.

    Students without a mark are left out, since an empty cell would clear a grade.
    """
    rows: list[list[Cell]] = [["    Points Possible", "", "", "", "", out_of]]
    rows += [[s.name, s.id, s.sis_id, s.email, "", mark] for s, mark in marks if mark is not None]
    return write_csv(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title], rows)
