import re
from pathlib import Path

import click
import pytest

from commands.helpers.startup import load_settings
from runtime.settings import Settings


@pytest.fixture
def environment(monkeypatch):
    for name in Settings.model_fields:
        monkeypatch.delenv(f"MARKALIGN_{name.upper()}", raising=False)
    return monkeypatch


def test_the_manual_lists_exactly_the_settings_that_exist():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    listed = re.findall(r"^\| `MARKALIGN_(\w+)`", manual, re.MULTILINE)
    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


def test_there_is_no_default_secret(environment):
    environment.setenv("MARKALIGN_PUBLIC_URL", "https://marks.example.edu")
    with pytest.raises(click.ClickException, match=r"MARKALIGN_SECRET_KEY: not set.*openssl rand"):
        load_settings()


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("PUBLIC_URL", "http://marks.example.edu", "use https"),
        ("SECRET_KEY", "hunter2", "at least 32"),
        ("DATABASE_URL", "mysql://me:hunter2@db/marks", "give postgresql://"),
        ("WEB_PROCESSES", "0", "greater than"),
    ],
)
def test_a_bad_setting_is_named_and_not_repeated(environment, name, value, advice):
    environment.setenv(f"MARKALIGN_{name}", value)
    with pytest.raises(click.ClickException, match=f"MARKALIGN_{name}: .*{advice}") as caught:
        load_settings()
    assert "hunter2" not in caught.value.message
