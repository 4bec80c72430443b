"""A folder of questions, and of answers that people have marked, for measuring a method."""

from pathlib import Path

from exchange.errors import UnreadableFile
from exchange.loading.answer_validation import checked_against
from exchange.loading.single_file import read_questions, read_records
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Question


def read_graded_set(folder: Path) -> tuple[list[Question], list[GradedAnswer]]:
    questions_file, answers_file = folder / "questions.jsonl", folder / "answers.jsonl"
    for path in (questions_file, answers_file):
        if not path.is_file():
            raise UnreadableFile(f"it has no {path.name}", file=str(folder))
    questions = read_questions(questions_file)
    maximums = {question.id: question.max_score for question in questions}
    answers = read_records(answers_file, checked_against(GradedAnswer, maximums))
    if all(answer.gold is None for answer in answers):
        raise UnreadableFile("no answer has a human mark in `gold`", file=answers_file.name)
    return questions, answers
