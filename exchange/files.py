"""Files on disk as the records that scoring takes."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from exchange.errors import UnreadableFile, reading
from scoring.records import Answer, Question

__all__ = ["UnreadableFile", "read_answers", "read_pair", "read_questions", "read_records"]
Model = TypeVar("Model", bound=BaseModel)


def read_records(path: Path, model: type[Model]) -> list[Model]:
    records = []
    for row, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            with reading(path.name, row):
                records.append(model.model_validate_json(line))
    return records


def read_questions(path: Path) -> list[Question]:
    return read_records(path, Question)


def read_answers(path: Path) -> list[Answer]:
    return read_records(path, Answer)


def read_pair(questions: Path, answers: Path) -> tuple[list[Question], list[Answer], list[str]]:
    """Questions, the answers to them, and notes for the person who asked."""
    return read_questions(questions), read_answers(answers), []
