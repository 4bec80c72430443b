import pytest

from scoring.evaluation.graded import GradedAnswer
from scoring.evaluation.report import report
from scoring.evaluation.simulated_teacher import play_teacher
from scoring.records import Question, Result

QUESTIONS = [Question(id=name, max_score=5, references=["x"]) for name in "ab"]
GRADED = [
    GradedAnswer(id=f"{name}{gold}", question=name, text=str(gold), gold=gold, graders=[gold, 5 - gold])
    for name in "ab"
    for gold in range(6)
]


def propose(answers):
    """Proposes the number of marks that it has seen, and asks for the highest answer next."""
    assert not any(hasattr(answer, "gold") for answer in answers)
    seen = sum(answer.mark is not None for answer in answers) / 2
    return [
        Result(id=a.id, question=a.question, score=seen, proposed=seen, confidence=0, priority=int(a.text))
        for a in answers
    ]


def marked(order, marks=2, seed=0):
    *_, last = play_teacher(propose, GRADED, marks, order, seed)
    return {answer.id: answer.mark for answer in last.answers if answer.mark is not None}


def test_the_teacher_follows_priority_and_gives_the_human_mark():
    assert marked("priority") == {"a5": 5, "a4": 4, "b5": 5, "b4": 4}


def test_random_picks_follow_the_seed():
    assert marked("random") == marked("random") != marked("random", seed=1)
    assert sorted(name[0] for name in marked("random")) == ["a", "a", "b", "b"]


def test_the_teacher_stops_when_no_answer_is_left():
    assert len(marked("priority", marks=10**9)) == len(GRADED)


def test_the_report_and_its_curve_cover_only_the_unmarked_rest():
    figures = report(QUESTIONS, GRADED, play_teacher(propose, GRADED, 2, "priority", 0))
    assert [point.answers for point in figures.curve] == [8, 8, 8]
    assert [point.rmse**2 for point in figures.curve] == pytest.approx([3.5, 1.5, 1.5])
    assert figures.questions["a"].method.answers == 4
    assert figures.overall.graders.spearman == pytest.approx(-1)
    assert figures.mean_a_question.method.accuracy == 0.25
