from collections import Counter
from importlib.resources import files

from scoring.records import Answer, Question


def read(name, record):
    lines = (files("sandbox") / "sample" / name).read_text(encoding="utf-8").splitlines()
    return [record.model_validate_json(line) for line in lines]


def test_every_student_has_one_unmarked_answer_to_every_question():
    questions, answers = read("questions.jsonl", Question), read("answers.jsonl", Answer)
    assert Counter(answer.question for answer in answers) == {question.id: 30 for question in questions}
    assert len({(answer.student, answer.question) for answer in answers}) == len(answers)
    assert all(answer.mark is None for answer in answers)
