"""Pretend language models: functions from a request to a reply, and a loopback server for them."""

import json
from random import Random

from werkzeug import Response

from scoring.language_model.check import labelled_answers
from scoring.language_model.request import VERDICTS
from scoring.language_model.standing import Standing
from scoring.records import Point, Question
from tests.lti.stub import Stub

PATH = "/v1/chat/completions"
NAMES = {value: name for name, value in VERDICTS.items()}
TRUSTED = Standing(say=0.9, credit=(0.3, 0.3, 7), whole=(-0.5, 0.3, 7))


def task_in(request):
    return json.loads(request["messages"][-1]["content"])


def model(decide):
    """Gives the verdicts that `decide` returns for the task, quoting the whole answer."""

    def ask(request):
        task = task_in(request)
        ask.answers.append(task["answer"])
        verdicts = zip(task["points"], decide(task), strict=False)
        return json.dumps({n: {"quotation": task["answer"], "verdict": NAMES[v]} for n, v in verdicts})

    ask.answers = []
    return ask


def saying(*verdicts):
    return model(lambda task: verdicts)


def knowing(others=None, change=lambda label: label):
    """Knows the check's labels, and those in `others`. Any other answer makes no point."""
    labels = {answer.text: answer.labels for answer in labelled_answers()} | (others or {})
    return model(lambda task: map(change, labels.get(task["answer"], [0] * len(task["points"]))))


def guessing(seed):
    random = Random(seed)
    return model(lambda task: [random.choice(list(NAMES)) for _ in task["points"]])


class ModelServer(Stub):
    def serve(self, ask):
        def complete(request):
            return Response(json.dumps({"choices": [{"message": {"content": ask(request.json)}}]}))

        self.routes[PATH] = complete
        return ask

    @property
    def settings(self):
        return {"language_model_url": f"{self.url}/v1", "language_model_name": "pretend"}

    @property
    def environment(self):
        return {f"MARKALIGN_{name.upper()}": value for name, value in self.settings.items()}


CRITERION = Question(
    id="birds",
    prompt="Sam says that every bird can fly. Is Sam right?",
    max_score=1,
    step=1,
    scheme=[Point(text="Gives a valid counterexample")],
)
PENGUINS = "No, penguins only swim and waddle."
