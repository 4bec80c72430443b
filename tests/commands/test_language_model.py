import json

import pytest
from click.testing import CliRunner

from app import main
from tests.commands.operating import run
from tests.commands.test_score import write_records
from tests.language_models import CRITERION, PATH, PENGUINS, knowing, saying


@pytest.fixture
def score(tmp_path, model_server):
    def score(*options, environment=model_server.environment):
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


def test_score_uses_the_model_only_when_asked_to(score, model_server):
    model_server.serve(knowing({PENGUINS: [1]}))
    assert (json.loads(score().stdout)["proposed"], model_server.requests) == (0, [])
    outcome = score("--language-model")
    assert json.loads(outcome.stdout)["proposed"] == 1
    assert "of its full say" in outcome.stderr
    assert not any(b"Lopez" in request.data for request in model_server.requests)


def test_a_model_that_fails_its_check_is_sent_no_answer(score, model_server):
    ask = model_server.serve(saying(1, 1))
    outcome = score("--language-model")
    assert outcome.stdout == score().stdout
    assert "earned no say" in outcome.stderr
    assert PENGUINS not in ask.answers


def test_score_says_why_it_cannot_use_the_model(score, model_server):
    model_server.say(PATH, "", 503)
    for outcome, reason in (
        (score("--language-model"), "answered 503"),
        (score("--language-model", environment={}), "No language model is connected"),
        (score("--language-model", "--method", "lsa"), "works with --method auto or quick"),
    ):
        assert outcome.exit_code and reason in outcome.stderr and not outcome.stdout


def test_doctor_reports_the_models_state_and_the_command_checks_it(settings, model_server, tmp_path):
    def doctor():
        return run(settings, "doctor", models_dir=tmp_path, **model_server.settings)[1]

    model_server.say(PATH, "", 401)
    assert "FAULT Language model pretend The language model's server answered 401" in doctor()
    status, said = run(settings, "language-model", **model_server.settings)
    assert status == 1 and "answered 401" in said
    model_server.serve(knowing())
    assert "no say until a worker has checked it" in doctor()
    status, said = run(settings, "language-model", **model_server.settings)
    assert status == 0 and "of its full say" in said
    assert "ok Language model pretend, which starts with" in doctor()
