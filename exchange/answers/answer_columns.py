"""A column of answers with the columns that belong to it, and which question each of its cells answers."""

import hashlib
import unicodedata
from collections import defaultdict

from exchange.answers.layout import ColumnRole, Layout, LayoutColumn
from exchange.errors import UnreadableFile
from exchange.formats.tables import TableRow
from exchange.formats.text import clean


class AnswerColumn:
    def __init__(self, column: LayoutColumn, places: dict[ColumnRole, int], rows: list[TableRow]) -> None:
        self.described, self.answer = column, places["answer"]
        self.question, self.prompt, self.reference, self.mark, self.max_mark, self.mark_status = (
            places.get(role)
            for role in ("question", "prompt", "reference", "mark", "max_mark", "mark_status")
        )
        self._keys: dict[str, str] = {}
        if self.question is not None:
            spellings: dict[str, str] = {}  # "q1" and "Q1" are one question, under its first spelling.
            for cell in dict.fromkeys(row.cell(self.question) for row in rows):
                self._keys[cell] = spellings.setdefault(_comparable(cell), clean(cell))
        elif self.prompt is not None:
            for cell in {row.cell(self.prompt) for row in rows}:
                digest = hashlib.sha256(_comparable(cell).encode()).hexdigest()
                self._keys[cell] = f"q-{digest[:8]}" if _comparable(cell) not in ("", "-") else ""
        self.questions = set(self._keys.values()) - {""}
        self.varies = self.question is not None or len(self.questions) > 1

    def key(self, row: TableRow) -> str:
        if not self.varies:
            return self.described.question
        if key := self._keys[row.cell(self.prompt if self.question is None else self.question)]:
            return key
        raise UnreadableFile("it does not say which question it answers", row=row.number)


def answer_columns(layout: Layout, rows: list[TableRow]) -> list[AnswerColumn]:
    """A random question may be in any column, beside other questions, so it is named by its text."""
    places: dict[str, dict[ColumnRole, int]] = defaultdict(dict)
    for index, column in enumerate(layout.columns):
        places[column.question].setdefault(column.role, index)
    asking = layout.index("question")
    shared: dict[ColumnRole, int] = {} if asking is None else {"question": asking}
    found = [
        AnswerColumn(column, places[column.question] | shared | {"answer": index}, rows)
        for index, column in enumerate(layout.columns)
        if column.role == "answer"
    ]
    drawn = {question for each in found if each.varies for question in each.questions}
    for each in found:
        each.varies = each.varies or not drawn.isdisjoint(each.questions)
    return found


def _comparable(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", clean(cell)).casefold().split()).removesuffix(".")
