from decimal import Decimal
from random import Random

import pytest

from benchmarks.desk import Sitting
from coursework.answering.submissions import fingerprint
from coursework.desk.blind_sample_rules import first_size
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


class SureOfEverything(Sitting):
    def _learn(self):
        for each in self.unmarked:
            each.awards, each.mark, each.confidence = [{"made": 1.0, "evidence": []}], Decimal(1), 0.99


@pytest.mark.parametrize(("gold", "read"), [(1, 8 + first_size(120)), (0, 128)])
def test_the_rest_go_unread_only_after_a_sample_that_passes(gold, read):
    answers = [GradedAnswer(id=n, question="q", text=f"oxygen {n}", gold=gold) for n in range(128)]
    sitting = SureOfEverything(GAS, answers, [], [], Random(0))
    sitting.play(samples=True)
    assert (sitting.read, set(sitting.marks.values())) == (read, {gold})
