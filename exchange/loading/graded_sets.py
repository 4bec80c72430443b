"""A folder of questions, and of answers that people have marked, for measuring a method."""

from pathlib import Path

from exchange.errors import UnreadableFile, errors_at
from exchange.formats.json_records import json_items, validate
from exchange.loading.single_file import check_answer, open_path, read_questions
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Question


def read_graded_set(folder: Path) -> tuple[list[Question], list[GradedAnswer]]:
    questions_file, answers_file = folder / "questions.jsonl", folder / "answers.jsonl"
    for path in (questions_file, answers_file):
        if not path.is_file():
            raise UnreadableFile(f"it has no {path.name}", file=str(folder))
    questions = read_questions(questions_file)
    maximums = {question.id: question.max_score for question in questions}
    answers = []
    with errors_at(answers_file.name):
        content = open_path(answers_file)
        if isinstance(content, bytes):
            raise UnreadableFile("JSON Lines were expected, with one record on each line")
        for row, item in json_items(content):
            answers.append(validate(GradedAnswer, item, row))
            check_answer(answers[-1], maximums, row)
        if all(answer.gold is None for answer in answers):
            raise UnreadableFile("no answer has a human mark in `gold`")
    return questions, answers
