from random import Random

from benchmarks.desk import Sitting
from coursework.answering.submissions import fingerprint
from scoring.evaluation.graded import GradedAnswer
from scoring.records import Question

GAS = Question(id="q", prompt="Which gas do plants give off?", references=["oxygen"], max_score=1, step=1)


def played(scorer, *graded):
    answers = [
        GradedAnswer(id=n, question="q", text=text, gold=gold) for n, (text, gold) in enumerate(graded)
    ]
    sitting = Sitting(GAS, answers, scorer.read(GAS, [answer.text for answer in answers]), [], Random(0))
    sitting.play(samples=True)
    return sitting


def test_a_correction_costs_an_action_on_top_of_opening_and_accepting(scorer):
    assert (played(scorer, ("oxygen", 1)).actions, played(scorer, ("oxygen", 0)).actions) == (2, 3)


def test_the_teacher_knows_gold_only_for_the_answer_shown(scorer):
    sitting = played(scorer, ("oxygen", 1), ("oxygen", 0), ("oxygen", 0))
    assert (sitting.read, sitting.marks) == (1, {fingerprint("oxygen"): 1})
