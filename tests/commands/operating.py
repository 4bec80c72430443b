"""Running `markalign` as an operator would, against a test's own install."""

import subprocess
import time
from contextlib import suppress

import requests
from click.testing import CliRunner
from pydantic import SecretStr

from app import main


def environment_of(settings, **changes):
    values = dict(settings) | changes
    plain = {
        name: value.get_secret_value() if isinstance(value, SecretStr) else value
        for name, value in values.items()
    }
    return {f"MARKALIGN_{name.upper()}": str(value) for name, value in plain.items() if value is not None}


def run(settings, *arguments, typed=None, **changes):
    result = CliRunner().invoke(
        main, [*map(str, arguments)], typed, environment_of(settings, **changes), catch_exceptions=False
    )
    return result.exit_code, " ".join(result.output.split())


def on_disk(folder):
    """Read by another process: closing a database's file here would drop this one's locks on it."""
    return subprocess.check_output(["find", folder, "-type", "f", "-exec", "cat", "{}", "+"])


def until(condition, patience=120):
    ends = time.monotonic() + patience
    while time.monotonic() < ends:
        with suppress(requests.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise AssertionError("it never happened")
