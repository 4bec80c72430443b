"""An install that has only the quick stage's models."""

import click
import pytest

from commands.helpers.startup import start_up
from scoring.findings import Stage
from scoring.models import pretrained
from tests.commands.operating import environment_of, run
from tests.commands.test_doctor import faulty


@pytest.fixture
def small(tmp_path, scorer):
    for model in pretrained.needed(["en"], Stage.QUICK):
        (link := tmp_path / "models" / model.name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(pretrained.find(model))
    return tmp_path / "models"


@pytest.mark.parametrize(("scoring", "is_missed"), [("quick", False), ("auto", True)])
def test_only_auto_misses_the_large_model_and_it_still_starts(
    settings, small, scoring, is_missed, monkeypatch, capsys
):
    assert ("Models" in faulty(run(settings, "doctor", models_dir=small, scoring=scoring)[1])) is is_missed
    assert run(settings, "models", models_dir=small, scoring=scoring)[0] == is_missed
    for name, value in environment_of(settings, models_dir=small, scoring=scoring).items():
        monkeypatch.setenv(name, value)
    with click.Context(click.Command("serve")):
        assert start_up(needs_models=True).scoring == scoring
    assert ("The close reading cannot start" in capsys.readouterr().err) is is_missed
