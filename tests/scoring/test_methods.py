import subprocess
import sys

from scoring.baselines.options import Options
from scoring.methods import proposer
from scoring.records import Answer, Question

SCORE_ONE_ANSWER = """
import sys
from scoring.methods import proposer
from scoring.baselines.options import Options
from scoring.records import Answer, Question

question = Question(id="q", max_score=1, references=["Ice is less dense than water."])
answer = Answer(id="a", question="q", text="It is less dense.")
list(proposer("quick", Options(), [question], [answer], lambda count: None)([answer]))
print(*sys.modules)
"""


def test_the_scorer_loads_no_library_that_only_a_plot_or_a_baseline_needs():
    loaded = set(subprocess.check_output([sys.executable, "-c", SCORE_ONE_ANSWER], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"gensim", "matplotlib", "ot", "scoring.training"}


def test_strictness_carries_over_from_credits_alone_in_both_commands(scorer):
    questions = [
        Question(id="ice", max_score=1, references=["Ice is less dense than water."]),
        Question(id="heart", max_score=1, references=["The heart pumps blood to the lungs."]),
    ]
    texts = {"ice": ["It is lighter than water.", "Its density is lower."], "heart": ["It moves blood."]}
    plain = [Answer(id=text, question=name, text=text) for name, own in texts.items() for text in own]
    taught = [*(answer.model_copy(update={"credits": (0,)}) for answer in plain[:2]), plain[2]]
    propose = proposer("quick", Options(), questions, plain, lambda _count: None)
    before, after = list(propose(plain)), list(propose(taught))
    assert after[2].score < before[2].score
    assert after == list(scorer.score(questions, taught))
