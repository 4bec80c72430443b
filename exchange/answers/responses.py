"""A table and its layout give students, questions, the answers that count, and what to warn about."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from exchange.answers.attempts import Attempts
from exchange.answers.headings import question_number
from exchange.answers.layout import Layout
from exchange.answers.moodle import STEER
from exchange.answers.rows import data_rows
from exchange.answers.slots import Slot, slots_of
from exchange.answers.students import Student, group_by_student
from exchange.answers.wording import looks_cut, restore
from exchange.errors import UnreadableFile, listed, quoted, reading
from exchange.formats.tables import Row, Table
from exchange.formats.text import clean, fold
from exchange.formats.values import read_mark
from exchange.limits import MAX_ANSWERS, within
from scoring.records import Answer


@dataclass(frozen=True, slots=True)
class Asked:
    """A question, as far as the export describes it."""

    key: str
    prompt: str = ""
    max_score: Decimal | None = None
    reference: str = ""


@dataclass(frozen=True, slots=True)
class Response:
    id: str
    student: str
    question: str
    text: str  # Empty for a blank.
    mark: Decimal | None
    row: int
    cut: bool = False

    def record(self) -> Answer:
        return Answer(
            id=self.id, question=self.question, text=self.text, student=self.student, mark=self.mark
        )


@dataclass
class Responses:
    layout: Layout
    students: list[Student] = field(default_factory=list)
    questions: list[Asked] = field(default_factory=list)
    answers: list[Response] = field(default_factory=list)
    unfinished: list[Student] = field(default_factory=list)  # Listed in the file, with nothing submitted.
    superseded: int = 0  # Finished attempts that do not count.
    warnings: list[str] = field(default_factory=list)

    @property
    def blanks(self) -> int:
        return sum(not answer.text for answer in self.answers)


def read_responses(table: Table, layout: Layout) -> Responses:
    with reading(table.file):
        return _Reader(table, layout).read()


class _Reader:
    def __init__(self, table: Table, layout: Layout) -> None:
        self.table, self.layout = table, layout
        self.rows = data_rows(table, layout)
        self.slots = slots_of(layout, self.rows)
        self.attempts = Attempts(layout, self.rows)
        self.answer_id = layout.index("answer_id")
        self.flattened = layout.kind.startswith("moodle") and table.format != "html"
        self.may_be_cut = self.flattened and layout.kind == "moodle-quiz"
        self.found = Responses(layout)
        self.questions: dict[str, Asked] = {}
        self.unusable_marks: list[int] = []

    def read(self) -> Responses:
        if not self.slots:
            headings = listed([quoted(column.heading, 25) for column in self.layout.columns])
            raise UnreadableFile(
                f"none of its columns ({headings}) holds written answers", row=self.layout.header_row
            )
        if len(self.slots) > 1 and self.layout.index("question") is not None:
            raise UnreadableFile(
                "a column that names the question goes with one column of answers, not several"
            )
        if not self.rows:
            raise UnreadableFile("it has headings but no answers")
        within(len(self.rows) * len(self.slots), MAX_ANSWERS, "answers")
        for student, rows in group_by_student(self.rows, self.layout).items():
            finished = [row for row in rows if self.attempts.is_finished(row)]
            (self.found.students if finished else self.found.unfinished).append(student)
            for attempts in self._rivals(finished):
                self.found.superseded += len(attempts) - 1
                self._read_row(student, self.attempts.counted(attempts))
        self._refuse_repeats()
        self.found.questions = list(self.questions.values())
        self.found.warnings = self._warnings()
        return self.found

    def _rivals(self, rows: list[Row]) -> list[list[Row]]:
        """Rows compete if they are one student's attempts at the same thing."""
        slot = self.slots[0]
        if self.answer_id is not None and self.layout.index("attempt") is None:
            return [[row] for row in rows]
        if not slot.varies or len(self.slots) > 1 or self.layout.kind == "moodle-quiz":
            return [rows] if rows else []
        by_question = defaultdict(list)
        for row in rows:
            by_question[slot.key(row)].append(row)
        return list(by_question.values())

    def _read_row(self, student: Student, row: Row) -> None:
        for slot in self.slots:
            cell = row.cell(slot.answer)
            text = restore(cell, self.layout.kind, self.flattened)
            if not text and self.layout.kind == "canvas-classic" and slot.mark and not row.cell(slot.mark):
                continue  # Not drawn for this student: a real blank has a 0 beside it.
            key = slot.key(row)
            if key not in self.questions:
                self.questions[key] = self._asked(slot, key, row)
            own_id = clean(row.cell(self.answer_id)) if len(self.slots) == 1 else ""
            mark = self._mark(slot, row, self.questions[key]) if slot.mark is not None else None
            cut = self.may_be_cut and looks_cut(cell)
            answer = Response(own_id or f"{student.key}:{key}", student.key, key, text, mark, row.number, cut)
            self.found.answers.append(answer)

    def _asked(self, slot: Slot, key: str, row: Row) -> Asked:
        prompt, reference = (
            restore(row.cell(i), self.layout.kind, self.flattened) for i in (slot.prompt, slot.reference)
        )
        if not prompt and slot.question is not None and " " in key and not question_number(key):
            prompt = key
        max_score = (
            slot.column.max_score or self._number(row, slot.max_mark)[0] or self._number(row, slot.mark)[1]
        )
        return Asked(key, prompt or slot.column.prompt, max_score, reference)

    def _number(self, row: Row, index: int | None) -> tuple[Decimal | None, Decimal | None]:
        try:
            return read_mark(row.cell(index)) if index is not None else (None, None)
        except UnreadableFile as error:
            heading = self.layout.columns[index or 0].heading
            raise UnreadableFile(f"under {quoted(heading)}, {error.cause}", row=row.number) from None

    def _mark(self, slot: Slot, row: Row, asked: Asked) -> Decimal | None:
        mark = self._number(row, slot.mark)[0]
        if slot.mark_status is not None and fold(row.cell(slot.mark_status)) != "graded":
            return None
        # These also write 0 for an answer that nobody has marked yet.
        if mark is None or (mark == 0 and self.layout.kind in ("canvas-classic", "form")):
            return None
        if mark < 0 or (asked.max_score and mark > asked.max_score):
            self.unusable_marks.append(row.number)
            return None
        return mark

    def _refuse_repeats(self) -> None:
        if self.answer_id is not None:
            counts = Counter((answer.question, answer.id) for answer in self.found.answers)
            for answer in reversed(self.found.answers):
                if counts[answer.question, answer.id] > 1:
                    raise UnreadableFile(f"the id {quoted(answer.id)} is used twice", row=answer.row)

    def _warnings(self) -> list[str]:
        found, kind = self.found, self.layout.kind
        names = Counter(s.id or s.email or s.sis_id or s.name for s in found.students)
        cut = sorted({answer.row for answer in found.answers if answer.cut})
        zeros = kind in ("canvas-classic", "form") and any(answer.mark for answer in found.answers)
        warnings = {
            f"Moodle drops text after a < in this download. {STEER}, which keeps it.": self.may_be_cut,
            f"Answers look cut in rows: {listed(cut)}.": cut,
            "Moodle's downloads flatten superscripts: 10³ arrives as 103.": kind.startswith("moodle"),
            f"Left out, with nothing submitted: {listed([s.name or s.key for s in found.unfinished])}.": (
                found.unfinished
            ),
            "Rows that may or may not be one person are kept apart: "
            f"{listed([name for name, count in names.items() if name and count > 1])}.": (
                any(name and count > 1 for name, count in names.items())
            ),
            "No attempt number or readable time says which attempt counts, so the order of the rows decided: "
            f"{listed(self.attempts.unordered)}.": self.attempts.unordered,
            f"Marks below 0 or above the maximum are left out, in rows: {listed(self.unusable_marks)}.": (
                self.unusable_marks
            ),
            "In this language, drafts cannot be told from submitted work, so they are included.": (
                kind == "moodle-worksheet" and self.layout.index("status") is None
            ),
            "A mark of 0 is read as not yet marked, because this export writes both alike.": zeros,
            f"Only the sheet {quoted(self.table.sheet)} was read, not {listed(self.table.other_sheets)}.": (
                self.table.other_sheets
            ),
        }
        return [*self.table.doubts, *(warning for warning, applies in warnings.items() if applies)]
