import subprocess
import sys

SCORE_ONE_ANSWER = """
import sys
from scoring.methods import score_answers
from scoring.baselines.options import Options
from scoring.records import Answer, Question

question = Question(id="q", max_score=1, references=["Ice is less dense than water."])
answer = Answer(id="a", question="q", text="It is less dense.")
list(score_answers("auto", Options(), [question], [answer], lambda count: None))
print(*sys.modules)
"""


def test_auto_loads_no_library_that_only_a_plot_or_a_baseline_needs():
    loaded = set(subprocess.check_output([sys.executable, "-c", SCORE_ONE_ANSWER], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"gensim", "matplotlib", "ot", "scoring.training"}
