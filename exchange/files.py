"""Files on disk as the records that scoring takes, whatever kind of file they are."""

from decimal import Decimal
from pathlib import Path

from exchange.answer_checks import fitting
from exchange.answers.headings import question_number
from exchange.answers.moodle import STEER
from exchange.answers.recognise import recognise
from exchange.answers.responses import Response, Responses, read_responses
from exchange.errors import UnreadableFile, listed, quoted, reading
from exchange.formats.records import Model, field_name, is_json, json_items, validate
from exchange.formats.tables import as_table, open_file
from exchange.limits import MAX_BYTES
from exchange.pairing import match_questions
from exchange.questions.banks import as_bank, finished, is_bank
from exchange.questions.drafts import Bank
from exchange.questions.spreadsheet import holds_questions, read_question_sheet
from scoring.records import Answer, Question

_PLACES = 7
_ADD_A_SCHEME = (
    "Write it out with `markalign read FILE --format yaml`, add `references` or a `scheme`, and use that file"
)


def read_records(path: Path, model: type[Model]) -> list[Model]:
    with reading(path.name):
        content = _open(path)
        if isinstance(content, bytes):
            raise UnreadableFile("JSON Lines were expected, with one record on each line")
        return _records(content, model)


def read_file(path: Path, answer_model: type[Answer] = Answer) -> Bank | Responses | list[Answer]:
    """Questions, an export's answers, or answer records: whichever the file holds."""
    with reading(path.name):
        content = _open(path)
        if is_bank(content):
            return as_bank(path.name, content)
        if isinstance(content, str) and _holds_answer_records(content):
            return _answer_records(content, answer_model)
        table = as_table(path.name, content)
        del content  # A large file need not be held twice.
        if holds_questions(table):
            return finished(read_question_sheet(table), table.doubts)
        return read_responses(table, recognise(table))


def read_questions(path: Path) -> list[Question]:
    with reading(path.name):
        bank = as_bank(path.name, _open(path))
        if bare := [quoted(draft.name or draft.id) for draft in bank.drafts if not draft.markable]:
            raise _nothing_to_mark_against(bare)
        return [draft.question() for draft in bank.drafts]


def read_pair(questions: Path, answers: Path) -> tuple[list[Question], list[Answer], list[str]]:
    """Questions, the answers to them under those questions' ids, and notes for the person who asked."""
    with reading(questions.name):
        bank = as_bank(questions.name, _open(questions))
    found = _answers_in(answers, fitting(Answer, {draft.id: draft.max_score for draft in bank.drafts}))
    with reading(answers.name):
        records, notes = (found, []) if isinstance(found, list) else _paired(found, bank)
    with reading(questions.name):
        markable = {draft.id: draft.question() for draft in bank.drafts if draft.markable}
        answered = {answer.question for answer in records}
        bare = [quoted(d.name or d.id) for d in bank.drafts if d.id in answered and not d.markable]
        if bare and not answered & markable.keys():
            raise _nothing_to_mark_against(bare)
    with reading(answers.name):
        _check_credits(records, markable)
    if bare:
        notes.append(f"Not marked: {_nothing_to_mark_against(bare)}.")
    return list(markable.values()), [answer for answer in records if answer.question in markable], notes


def _open(path: Path) -> str | bytes:
    try:
        with path.open("rb") as file:
            # In pieces, so that neither a small file nor an endless one costs more than it must.
            pieces = [piece for _ in range((MAX_BYTES >> 20) + 1) if (piece := file.read(1 << 20))]
    except OSError as error:
        raise UnreadableFile(f"it cannot be opened ({error.strerror})") from None
    return open_file(b"".join(pieces))


def _records(text: str, model: type[Model]) -> list[Model]:
    return [validate(model, item, row) for row, item in json_items(text)]


def _answer_records(text: str, model: type[Answer]) -> list[Answer]:
    answers: dict[tuple[str, str], Answer] = {}
    for row, item in json_items(text):
        answer = validate(model, item, row)
        if answers.setdefault((answer.question, answer.id), answer) is not answer:
            raise UnreadableFile(f"the id {quoted(answer.id)} is used twice", row=row)
    return list(answers.values())


def _holds_answer_records(text: str) -> bool:
    if not is_json(text) or '"question' not in text[:200_000].lower() or text.lstrip().startswith("[["):
        return False
    first = next(json_items(text), (0, None))[1]
    fields = set(map(field_name, first)) if isinstance(first, dict) else set()
    return {"id", "question"} <= fields and ("text" in fields or not fields & {"answer", "response"})


def _answers_in(path: Path, model: type[Answer]) -> Responses | list[Answer]:
    found = read_file(path, model)
    if isinstance(found, Bank):
        raise UnreadableFile("it holds questions, not answers. The questions come first", file=path.name)
    return found


def _nothing_to_mark_against(names: list[str]) -> UnreadableFile:
    return UnreadableFile(f"there is no model answer or scheme for {listed(names)}. {_ADD_A_SCHEME}")


def _check_credits(answers: list[Answer], questions: dict[str, Question]) -> None:
    for answer in answers:
        if answer.credits is not None and answer.question in questions:
            points = len(questions[answer.question].points)
            if len(answer.credits) != points:
                raise UnreadableFile(f"answer {quoted(answer.id)} needs {points} credits, one for each point")


def _paired(found: Responses, bank: Bank) -> tuple[list[Answer], list[str]]:
    ids = match_questions(found.questions, bank.drafts, numbered=bank.in_quiz_order)
    notes = list(found.warnings)
    if unmatched := [quoted(asked.prompt or asked.key) for asked in found.questions if asked.key not in ids]:
        problem = f"no question can be matched for certain to the answers under {listed(unmatched)}"
        remedy = _how_to_match(found, bank)
        if not ids:
            raise UnreadableFile(f"{problem}. {remedy}")
        notes.append(f"Not marked: {problem}. {remedy}.")
    if found.superseded:
        notes.append(
            f"Each student's last finished attempt counts; earlier ones left out: {found.superseded:,}."
        )
    maximums = {draft.id: draft.max_score for draft in bank.drafts}
    answers = [answer for answer in found.answers if answer.question in ids]
    # A quiz may give a question other marks than its bank does.
    scales = {
        a.key: maximums[ids[a.key]] / (a.max_score or maximums[ids[a.key]])
        for a in found.questions
        if a.key in ids
    }
    for answer in answers:
        maximum = maximums[ids[answer.question]]
        if answer.mark and round(answer.mark * scales.get(answer.question, 0), _PLACES) > maximum:
            cause = f"the mark {answer.mark} is above the question's maximum of {maximum}"
            if found.layout.kind == "spreadsheet":
                raise UnreadableFile(cause, row=answer.row)
            question = quoted(ids[answer.question])
            notes.append(f"Existing marks for {question} are not used: in row {answer.row}, {cause}.")
            del scales[answer.question]
    return [_record(answer, ids[answer.question], scales.get(answer.question)) for answer in answers], notes


def _how_to_match(found: Responses, bank: Bank) -> str:
    ids = [
        quoted(draft.id, 40) for draft in bank.drafts if bank.in_quiz_order or not question_number(draft.id)
    ]
    if found.layout.kind == "moodle-quiz" and not any(asked.prompt for asked in found.questions):
        return STEER + (
            f". Or head each response column with its question's id ({listed(ids)})" if ids else ""
        )
    if found.layout.kind == "moodle-worksheet":
        return "A worksheet answers one question, so give a file that holds that question alone"
    return "Label the answers with their question's text" + (f" or id ({listed(ids)})" if ids else "")


def _record(answer: Response, question: str, scale: Decimal | None) -> Answer:
    mark = (
        None if answer.mark is None or scale is None else round(answer.mark * scale, _PLACES).normalize() + 0
    )
    return Answer(id=answer.id, question=question, text=answer.text, student=answer.student, mark=mark)
