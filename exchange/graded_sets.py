"""A folder of questions, and of answers that people have marked, for measuring a method."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from exchange.errors import UnreadableFile, quoted
from exchange.files import read_questions, read_records
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Question


def read_graded_set(folder: Path) -> tuple[list[Question], list[GradedAnswer]]:
    questions_file, answers_file = folder / "questions.jsonl", folder / "answers.jsonl"
    for path in (questions_file, answers_file):
        if not path.is_file():
            raise UnreadableFile(f"it has no {path.name}", file=str(folder))
    questions = read_questions(questions_file)
    maximum = {question.id: question.max_score for question in questions}

    # Checked as each record is read, so that the error names its row.
    class Checked(GradedAnswer):
        @model_validator(mode="after")
        def _fits_its_question(self) -> Self:
            if self.question not in maximum:
                raise ValueError(f"question {quoted(self.question)} is not in {questions_file.name}")
            for name, marks in (("gold", [self.gold]), ("mark", [self.mark]), ("graders", self.graders)):
                if any(mark is not None and not 0 <= mark <= maximum[self.question] for mark in marks):
                    raise ValueError(f"{name}: a mark must be from 0 to {maximum[self.question]}")
            return self

    answers: list[GradedAnswer] = list(read_records(answers_file, Checked))
    if all(answer.gold is None for answer in answers):
        raise UnreadableFile("no answer has a human mark in `gold`", file=answers_file.name)
    return questions, answers
