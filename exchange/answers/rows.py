"""Which rows of a table are data."""

from exchange.answers.layout import Layout
from exchange.errors import UnreadableFile
from exchange.formats.marks_and_dates import is_number
from exchange.formats.tables import Table, TableRow
from exchange.formats.text import fold, folded

_SUMMARIES = folded("total, totals, grand total, sum, average, mean, overall average, points possible")


def data_rows(table: Table, layout: Layout) -> list[TableRow]:
    """The rows under the header, without totals and repeats of the header. A ragged row is refused."""
    width = len(layout.columns)
    needed = max((at + 1 for at, column in enumerate(layout.columns) if column.role == "answer"), default=0)
    header = next((row.cells for row in table.rows if row.number == layout.header_row), None)
    rows = []
    for row in table.rows:
        if row.number <= layout.header_row or row.cells == header or _is_summary(row, layout):
            continue
        if any(cell.strip() for cell in row.cells[width:]):
            cause = f"it has {len(row.cells)} cells under {width} headings"
            raise UnreadableFile(f"{cause}. Put quotes around text that holds the separator", row=row.number)
        if len(row.cells) < needed and layout.kind != "spreadsheet":
            raise UnreadableFile("the row is cut short. Download the file again", row=row.number)
        rows.append(row)
    return rows


def _is_summary(row: TableRow, layout: Layout) -> bool:
    at, label = next(((at, cell) for at, cell in enumerate(row.cells) if cell.strip()), (0, ""))
    if len(label) > 20 or fold(label) not in _SUMMARIES or at == layout.index("answer"):
        return False
    return all(is_number(cell) or not fold(cell) for cell in row.cells[at + 1 :])
