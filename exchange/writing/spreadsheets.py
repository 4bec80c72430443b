"""Tables out, as CSV and xlsx. Text stays text, whatever it starts with, and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal

Cell = str | int | float | Decimal | datetime | None
Rows = Iterable[Sequence[Cell]]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def write_csv(header: Sequence[str], rows: Rows, *, bom: bool = True) -> bytes:
    """Excel needs the byte order mark to see UTF-8; leave it out for a pipe."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue().encode("utf-8-sig" if bom else "utf-8")


def _csv_cell(cell: Cell) -> str:
    """CSV has no types, so an apostrophe is the only way to keep a spreadsheet from running `=cmd()`."""
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) and cell != "-" else cell
    if isinstance(cell, Decimal):
        return f"{cell.normalize():f}"
    if isinstance(cell, datetime):
        return cell.isoformat(sep=" ", timespec="seconds")
    return "" if cell is None else str(cell)


def write_xlsx(header: Sequence[str], rows: Rows, *, title: str = "Marks") -> bytes:
    """Times with a zone are written in UTC."""
    import xlsxwriter  # Only this function pays for the import.

    out = io.BytesIO()
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm", "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(out, options) as book:
        sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(header):
            sheet.set_column(column, column, min(max(len(heading) + 2, 18), 50))
            sheet.write_string(0, column, heading, bold)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell)
                elif isinstance(cell, datetime):
                    utc = cell.astimezone(UTC) if cell.tzinfo else cell
                    sheet.write_datetime(number, column, utc.replace(tzinfo=None))
                elif cell is not None:
                    sheet.write_number(number, column, float(cell))
    return out.getvalue()
