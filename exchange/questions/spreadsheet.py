"""Questions in a spreadsheet: a row for each question, or for each point of its scheme."""

import re
from collections import defaultdict
from typing import Any

from exchange.answers.headings import TableHead, question_number
from exchange.answers.layout import Layout, LayoutColumn
from exchange.answers.recognise import find_header
from exchange.answers.rows import data_rows
from exchange.errors import UnreadableFile, errors_at
from exchange.formats.json_records import validate
from exchange.formats.marks_and_dates import read_mark
from exchange.formats.tables import Table
from exchange.formats.text import clean, fold, folded
from exchange.limits import MAX_BANK_QUESTIONS, within
from exchange.questions.draft_questions import Bank, Quota, from_notes, refuse_large_question
from scoring.records import Point, reachable_marks

_WORDS = {
    "id": "id, question id, number, no, question number, question no, qid, q",
    "name": "name, title, question name",
    "prompt": "prompt, question, question text, frage, pregunta",
    "max_score": "max score, marks, mark, points, max, max mark, max marks, maximum, maximum mark, "
    "max points, maximum marks, out of, points possible, total marks, punkte",
    "reference": "reference, references, reference answer, model answer, model answers, right answer, "
    "answer, correct answer, sample answer, expected answer, musterlösung",
    "notes": "scheme, mark scheme, marking scheme, marking notes, notes, rubric, grader information, "
    "criteria",
    "text": "point, marking point, scheme point, criterion, key point",
    "weight": "weight, point weight, point marks",
    "alternatives": "alternatives, also accept, accept",
    "group": "group",
    "needed": "any, any of, needed",
    "feedback": "feedback",
    "hint": "hint",
    "step": "step",
    "language": "language, target language",
    "source": "source, source text, text to translate",
    "source_language": "source language",
}
_FIELDS = {word: name for name, words in _WORDS.items() for word in folded(words)}
CellsByField = dict[str, list[str]]


def _fields(head: TableHead) -> list[str]:
    return [_FIELDS.get(re.sub(r"[0-9]+$", "", fold(heading)), "") for heading in head.headings]


def holds_questions(table: Table) -> bool:
    """Whether a sheet is plainly questions, and not students' answers."""
    head = find_header(table)
    fields = set(_fields(head))
    about_students = {"answer", "email", "first_name", "last_name", "submitted"} & set(head.named)
    return (
        "prompt" in fields
        and bool(fields & {"max_score", "reference", "notes", "text", "source_language"})
        and not about_students
    )


def read_question_sheet(table: Table, quota: Quota) -> Bank:
    within(len(table.rows), MAX_BANK_QUESTIONS + 1, "rows in a sheet of questions")
    head = find_header(table)
    fields = _fields(head)
    if "prompt" not in fields and not (
        "id" in fields and {"reference", "notes", "text", "source"} & set(fields)
    ):
        raise UnreadableFile(
            "no questions were found. A spreadsheet of questions needs the headings Question, Marks, and "
            "Model answer or Marking notes",
            row=head.header.number,
        )
    if {"email", "last_name"} & set(head.named) or "student" in map(fold, head.headings):
        raise UnreadableFile("it holds students' answers, not questions")
    columns = tuple(LayoutColumn(heading=heading) for heading in head.headings)
    questions: dict[str, list[tuple[int, CellsByField]]] = defaultdict(list)
    key = above = ""
    for row in data_rows(table, Layout(kind="spreadsheet", header_row=head.header.number, columns=columns)):
        cells: CellsByField = defaultdict(list)
        for name, text in zip(fields, map(clean, row.cells), strict=False):
            cells[name] += [text] if text else []
        own_id, prompt = _first(cells, "id"), _first(cells, "prompt")
        if "source_language" in fields and not own_id:
            # Texts to translate often share one instruction, and a text's further rows may repeat it.
            if source := _first(cells, "source"):
                cells["prompt"] = cells["prompt"] or [above]
                key = _first(cells, "prompt") + source
            elif prompt not in ("", above):
                key = prompt
        else:
            # A row that names no question carries on the one above, as merged cells do.
            key = own_id or prompt or key
        above = prompt or above
        questions[key].append((row.number, cells))
    # Without ids, questions are numbered by their rows, which says nothing of a quiz's order.
    numbered = "id" in fields or all(map(question_number, questions))
    bank = Bank("Spreadsheet of questions", quota, in_quiz_order=numbered)
    for number, rows in enumerate(bank.taking(questions.values()), 1):
        with errors_at(row=rows[0][0]):
            refuse_large_question(text for _, cells in rows for texts in cells.values() for text in texts)
            bank.add(_question(number, rows, marks_are_weights="text" in fields and "weight" not in fields))
    return bank


def _first(cells: CellsByField, name: str) -> str:
    return next(iter(cells[name]), "")


def _question(number: int, rows: list[tuple[int, CellsByField]], marks_are_weights: bool) -> dict[str, Any]:
    whole: CellsByField = defaultdict(list)
    points, groups = [], {}
    for row, cells in rows:
        if marks_are_weights:
            cells["weight"] = cells.pop("max_score", [])
        with errors_at(row=row):
            points += [_point(cells)] if cells["text"] else []
            if cells["group"] and cells["needed"]:
                groups[cells["group"][0]] = int(read_mark(cells["needed"][0])[0] or 0)
        for name, texts in cells.items():
            whole[name] += texts
    prompt = _first(whole, "prompt")
    if len({_first(cells, "prompt") for _, cells in rows} - {""}) > 1 or (
        whole["source_language"] and len(set(whole["source"])) > 1
    ):
        raise UnreadableFile("two different questions have this id", row=rows[-1][0])
    max_score = read_mark(_first(whole, "max_score"))[0]
    fields = from_notes("\n".join(dict.fromkeys(whole["notes"])), max_score)
    fields["scheme"], fields["groups"] = (*points, *fields["scheme"]), groups | fields["groups"]
    return fields | {
        "id": _first(whole, "id")
        or (prompt if question_number(prompt) else "")
        or _first(whole, "name")
        or str(number),
        "name": _first(whole, "name"),
        "prompt": "" if question_number(prompt) else whole["prompt"][-1] if prompt else "",
        "max_score": max_score
        if max_score is not None
        else reachable_marks(fields["scheme"], fields["groups"]) or 1,
        "references": (*dict.fromkeys(whole["reference"]), *fields["references"]),
        "step": read_mark(_first(whole, "step"))[0],
        "language": _first(whole, "language") or None,
        "source": _first(whole, "source"),
        "source_language": _first(whole, "source_language"),
        "feedback": "" if points else _first(whole, "feedback"),
    }


def _point(cells: CellsByField) -> Point:
    if len(cells["text"]) > 1:
        raise UnreadableFile("give each point a row of its own, or put them all under Marking notes")
    wordings = (part.strip() for text in cells["alternatives"] for part in re.split(r"[\n|;]", text))
    fields: dict[str, Any] = {
        name: _first(cells, name) or None for name in ("text", "group", "feedback", "hint")
    }
    weight = read_mark(_first(cells, "weight"))[0]
    return validate(Point, fields | {"weight": weight, "alternatives": tuple(filter(None, wordings))})
