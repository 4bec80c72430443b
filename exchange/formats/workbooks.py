"""Reads xlsx, xls and ods in a process of its own, under a cap on memory.

Calamine allocates the whole rectangle that a sheet claims, and aborts the process when it cannot. A file of
two kilobytes can claim three gigabytes of cells, so it must never run inside the server.
"""

import contextlib
import io
import marshal
import re
import resource
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.parsers import expat

from exchange import limits
from exchange.errors import UnreadableFile
from exchange.formats.archives import is_archive, open_archive, unpack

Sheets = dict[str, list[list[str]]]
_BARE_FORMULA = re.compile(rb'<c (r="\w+")[^<>]*><f>([^<]*)</f>(?:<v ?/>|<v>(?:#NAME\?)?</v>)?</c>')
_CHARACTERS_A_CELL = 64
_ADVICE = "Look for a stray cell far from the rest, or save it as CSV"
_TOO_LARGE = f"it is past the limit on memory or time for opening a workbook. {_ADVICE}"
_DAMAGED = f"it is damaged, or claims more than the limit of {limits.MAX_CELLS:,} cells. {_ADVICE}"


def read_workbook(data: bytes, most_cells: int) -> Sheets:
    """The cells of each visible sheet, as text."""
    try:
        child = subprocess.run(
            [sys.executable, "-m", __name__, str(most_cells)],
            input=data,
            capture_output=True,
            cwd=Path(__file__).parents[2],
            timeout=limits.WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UnreadableFile(_TOO_LARGE) from None
    if child.returncode:
        out_of_memory = child.returncode < 0 or b"MemoryError" in child.stderr
        raise UnreadableFile(_TOO_LARGE if out_of_memory else _DAMAGED)
    result: Sheets | str = marshal.loads(child.stdout)
    if isinstance(result, str):
        raise UnreadableFile(result)
    return result


def _read_sheets(data: bytes, most_cells: int) -> Sheets:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_mended(data) if is_archive(data) else data))
    except PasswordError:
        raise UnreadableFile("it is locked by a password. Save a copy without one") from None
    sheets, cells, characters = {}, 0, 0
    for index, about in enumerate(book.sheets_metadata):
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_index(index, load_merged_cells=False)
            height, width = (last + 1 for last in sheet.end or (-1, -1))
            cells += height * width
            limits.within(height, limits.MAX_ROWS, "rows")
            limits.within(width, limits.MAX_COLUMNS, "columns")
            limits.within(cells, most_cells, "cells")
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[about.name] = texts = [[_as_text(cell) for cell in row] for row in rows]
            characters += sum(sum(map(len, row)) for row in texts)
            limits.within(characters, most_cells * _CHARACTERS_A_CELL, "characters")
    return sheets


def _mended(data: bytes) -> bytes:
    """Moodle writes an answer that starts with = as a formula, which calamine would silently lose.

    In xlsx the formula has no value, and is turned back into text. In ods it leaves the XML broken, and the
    student's later answers would slide one question to the left.
    """
    with open_archive(data) as archive:
        parts = {entry.filename: unpack(archive, entry) for entry in archive.infolist()}
    try:
        checker = expat.ParserCreate()
        checker.DefaultHandler = len  # Setting any default handler stops entities from expanding.
        checker.Parse(parts.get("content.xml", b"<none/>"), True)
    except expat.ExpatError:
        raise UnreadableFile(
            "it is damaged, as Moodle's ods files are when an answer starts with =. "
            "Download it again as “HTML table”"
        ) from None
    if not any(b"<f>" in part for part in parts.values()):
        return data
    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, _BARE_FORMULA.sub(rb'<c \1 t="inlineStr"><is><t>=\2</t></is></c>', part))
    return mended.getvalue()


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The digits that a spreadsheet shows: 4101, not 4101.0.
    return str(getattr(cell, "value", cell))  # An error cell's value is its text, such as #NAME?.


def _main() -> None:
    data = sys.stdin.buffer.read()
    # A small file has no honest need of the whole allowance.
    memory = min(limits.WORKBOOK_MEMORY, 384 * limits.MEGABYTE + 100 * len(data))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # A lower cap is already in force, or this is macOS.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        sys.stdout.buffer.write(marshal.dumps(_read_sheets(data, int(sys.argv[1]))))
    except UnreadableFile as refusal:
        sys.stdout.buffer.write(marshal.dumps(refusal.cause))


if __name__ == "__main__":
    _main()
