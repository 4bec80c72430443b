"""Who wrote each row. Rows are joined into one student only where the file leaves no doubt."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from exchange.answers.headings import ABOUT_STUDENT, is_email
from exchange.answers.layout import Layout
from exchange.formats.tables import TableRow
from exchange.formats.text import clean, fold


@dataclass(frozen=True, slots=True)
class FileStudent:
    key: str  # Unique in the file, and the same in a later download wherever there is an id or email.
    id: str = ""
    sis_id: str = ""
    email: str = ""
    name: str = ""


def group_by_student(rows: list[TableRow], layout: Layout) -> dict[FileStudent, list[TableRow]]:
    """In the file's order."""
    indexes = [layout.index("participant"), *map(layout.index, ABOUT_STUDENT)]
    described: dict[tuple[str, ...], FileStudent] = {}
    people = []
    for row in rows:
        cells = tuple(row.cell(index) for index in indexes)
        if cells not in described:
            described[cells] = _student(layout, *(_filled(cell) for cell in cells))
        people.append(described[cells])
    first: dict[str, FileStudent] = {}
    grouped: dict[FileStudent, list[TableRow]] = defaultdict(list)
    for row, student, key in zip(rows, people, _distinct_keys(rows, people, layout), strict=True):
        if key not in first:
            first[key] = replace(student, key=key)
        grouped[first[key]].append(row)
    return grouped


def _filled(cell: str) -> str:
    text = " ".join(clean(cell).split())
    return "" if text.casefold() in ("-", "'-", "anonymous", "n/a", "#n/a", "null", "none") else text


def _student(layout: Layout, *cells: str) -> FileStudent:
    participant, own_id, sis_id, email, name, first_name, last_name = cells
    name = f"{first_name} {last_name or name}".strip() if first_name else name or last_name
    email = email.removeprefix("mailto:").casefold()
    email = email if is_email(email) else ""
    own_id = own_id.removesuffix(".0") if own_id[:-2].isdigit() else own_id
    key = own_id or email or sis_id or participant or name
    if layout.kind in ("moodle-quiz", "moodle-worksheet", "form"):
        key = email or key  # The one column that such downloads nearly always share.
    return FileStudent(key, own_id, sis_id, email, name)


def _distinct_keys(rows: list[TableRow], people: list[FileStudent], layout: Layout) -> list[str]:
    """A shared address, or a name alone, may be two people. They stay apart for the teacher to settle."""
    names = defaultdict(set)
    for student in set(people):
        names[student.key].add(fold(student.name))
    question = (
        layout.index("question") if layout.index("question") is not None else layout.index("prompt", "1")
    )
    same_sitting = [layout.index("attempt"), None if layout.kind == "moodle-quiz" else question]
    seen: Counter[tuple[str, ...]] = Counter()
    keys = []
    for row, student in zip(rows, people, strict=True):
        key = student.key or f"row {row.number}"
        if len(names[student.key] - {""}) > 1:
            key = f"{key} ({student.name})"
        elif key == student.name:
            sitting = (key, *map(row.cell, same_sitting))
            seen[sitting] += 1
            key = key if seen[sitting] == 1 else f"{key} ({seen[sitting]})"
        keys.append(key)
    return keys
