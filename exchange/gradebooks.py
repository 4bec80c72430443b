"""Files that an LMS takes back: Moodle's grading worksheet and Canvas's gradebook."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from exchange.answers.layout import Role
from exchange.answers.recognise import recognise
from exchange.answers.rows import data_rows
from exchange.answers.students import Student, group_by_student
from exchange.errors import UnreadableFile, listed, reading
from exchange.formats.tables import load_table
from exchange.formats.text import clean
from exchange.formats.values import is_number, read_mark
from exchange.sheets import Cell, write_csv


@dataclass(frozen=True)
class Grade:
    mark: Decimal
    out_of: Decimal
    feedback: str = ""


def fill_worksheet(file: str, data: bytes, grades: Mapping[str, Grade]) -> bytes:
    """Grades are keyed by `Student.key`, and scaled to the assignment's maximum.

    Only the graded rows and the columns that Moodle reads are written. Moodle stores whatever it is sent:
    an untouched row would round its grade and strip its comment. A backslash in an answer voids the upload.
    The time marked is copied, not renewed: it is how Moodle protects a grade that was changed since.
    """
    table = load_table(file, data)
    layout = recognise(table)
    with reading(file):
        if layout.kind != "moodle-worksheet":
            raise UnreadableFile("it is not a Moodle grading worksheet. Download one from the assignment")
        students = {s.key: rows[-1] for s, rows in group_by_student(data_rows(table, layout), layout).items()}
        if missing := [key for key in grades if key not in students]:
            raise UnreadableFile(f"it has no row for {listed(missing)}. Download the worksheet again")
    roles: list[Role] = ["participant", "name", "email", "mark", "marked_at"]
    if any(grade.feedback for grade in grades.values()):
        roles.append("feedback")
    columns = {role: index for role in roles if (index := layout.index(role)) is not None}
    filled = []
    for key, grade in grades.items():
        row = students[key]
        maximum = row.cell(layout.index("max_mark"))
        if not is_number(maximum):
            raise UnreadableFile(
                "the assignment must be graded in points, not on a scale", file=file, row=row.number
            )
        cells: dict[Role, Cell] = {role: row.cell(index).replace("\\", "") for role, index in columns.items()}
        cells["mark"] = _scaled(grade, read_mark(maximum)[0] or Decimal(0))
        # An empty cell would erase the comment that is there.
        cells["feedback"] = _as_html(grade.feedback or row.cell(layout.index("feedback")))
        filled.append([cells[role] for role in columns])
    return write_csv([layout.columns[index].heading for index in columns.values()], filled)


def _scaled(grade: Grade, maximum: Decimal) -> Decimal:
    """Moodle keeps five decimals, and silently skips a grade that is out of range."""
    if not 0 <= grade.mark <= grade.out_of:
        raise ValueError(f"a grade of {grade.mark} is not between 0 and {grade.out_of}")
    return (grade.mark * maximum / grade.out_of).quantize(Decimal("0.00001"), ROUND_HALF_UP)


def _as_html(feedback: str) -> str:
    escaped = html.escape(clean(feedback)).replace("\\", "&#92;").replace("\n", "<br>")
    return f"<p>{escaped}</p>" if escaped else ""


def canvas_gradebook(title: str, out_of: Decimal, marks: Iterable[tuple[Student, Decimal | None]]) -> bytes:
    """For Grades > Import. A `Student.id` must be Canvas's own or empty, because Canvas trusts it first.

    Students without a mark are left out, since an empty cell would clear a grade.
    """
    rows: list[list[Cell]] = [["    Points Possible", "", "", "", "", out_of]]
    rows += [[s.name, s.id, s.sis_id, s.email, "", mark] for s, mark in marks if mark is not None]
    return write_csv(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title], rows)
