import json

import pytest
from click.testing import CliRunner

from app import main
from tests.commands.test_score import write_records
from tests.language_models import CRITERION, PATH, PENGUINS, ModelServer, knowing, saying


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def score(tmp_path, server):
    def score(*options, environment=server.environment):
        answer = {"id": "a", "question": CRITERION.id, "text": PENGUINS, "student": "Ana Lopez"}
        questions = write_records(tmp_path / "q.jsonl", [CRITERION.model_dump_json()])
        arguments = [questions, write_records(tmp_path / "a.jsonl", [answer]), "--format", "jsonl"]
        return CliRunner().invoke(
            main,
            ["score", *arguments, "--method", "quick", *options],
            env=environment,
            catch_exceptions=False,
        )

    return score


def test_score_uses_the_model_only_when_asked_to(score, server):
    server.serve(knowing({PENGUINS: [1]}))
    assert (json.loads(score().stdout)["proposed"], server.requests) == (0, [])
    run = score("--language-model")
    assert json.loads(run.stdout)["proposed"] == 1
    assert "of its full say" in run.stderr
    assert not any(b"Lopez" in request.data for request in server.requests)


def test_a_model_that_fails_its_check_is_sent_no_answer(score, server):
    ask = server.serve(saying(1, 1))
    run = score("--language-model")
    assert run.stdout == score().stdout
    assert "earned no say" in run.stderr
    assert PENGUINS not in ask.answers


def test_score_says_why_it_cannot_use_the_model(score, server):
    server.say(PATH, "", 503)
    for run, reason in (
        (score("--language-model"), "answered 503"),
        (score("--language-model", environment={}), "No language model is connected"),
        (score("--language-model", "--method", "lsa"), "works with --method auto or quick"),
    ):
        assert run.exit_code and reason in run.stderr and not run.stdout
