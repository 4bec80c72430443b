"""The real command, in processes of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest
import requests

from app import main
from commands import SUMMARIES
from runtime import heartbeats
from tests.commands.operating import environment_of, run, until
from tests.views.test_health import TOKEN, read_metrics
from tests.world import HALF

MARKALIGN = Path(sys.executable).with_name("markalign")


@pytest.fixture
def port():
    """Bound but not listening, so that the server can have it and no other test is given it meanwhile."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def server(settings, scorer, tmp_path, port):
    with (tmp_path / "log").open("w") as log:
        process = subprocess.Popen(
            [MARKALIGN, "serve", f"--port={port}"],
            env=os.environ | environment_of(settings, metrics_token=TOKEN),
            stderr=log,
            start_new_session=True,
        )
    process.url, process.port = f"http://127.0.0.1:{port}", port
    try:
        until(lambda: process.poll() is not None or requests.get(f"{process.url}/ready").ok)
        assert process.poll() is None, (tmp_path / "log").read_text()
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def has_members(group):
    with suppress(ProcessLookupError):
        os.killpg(group, 0)
        return True


def worker_ids(world):
    world.refresh()
    return {int(each.worker.rpartition(":")[2]) for each in heartbeats.living(world.session)}


def test_serve_scores_counts_and_logs_and_replaces_its_worker(server, world, tmp_path):
    for _ in range(20):
        requests.get(
            f"{server.url}/lti/register?invitation=zqprivate", headers={"Authorization": "zqprivate"}
        )
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"GET /?zqprivate\r\n\r\n")
        assert b"400" in connection.recv(100)
    metrics = read_metrics(
        requests.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    )
    assert metrics["markalign_request_seconds_count", "registration.register"] == 20

    (first,) = until(lambda: worker_ids(world))
    os.kill(first, signal.SIGKILL)
    answer = world.submit(world.activity(), HALF).answers[0]
    until(lambda: world.refresh() or answer.proposal)

    server.terminate()
    assert server.wait(90) == 0
    assert worker_ids(world) <= {first}, "the second worker signed off"
    until(lambda: not has_members(server.pid), patience=45)
    log = (tmp_path / "log").read_text()
    assert "zqprivate" not in log
    assert sum(json.loads(line).get("page") == "registration.register" for line in log.splitlines()) == 20


def test_the_worker_leaves_when_serve_is_killed(server, world):
    until(lambda: worker_ids(world))
    server.kill()
    until(lambda: not worker_ids(world), patience=45)


def test_a_restore_is_refused_beside_a_server_but_not_once_it_is_killed(server, world, settings, tmp_path):
    until(lambda: worker_ids(world))
    assert run(settings, "backup", tmp_path / "backup.db")[0] == 0
    restore = ("restore", tmp_path / "backup.db", "--replace")
    assert "Markalign is running" in run(settings, *restore)[1]
    os.killpg(server.pid, signal.SIGKILL)
    until(lambda: run(settings, *restore)[0] == 0, patience=45)


def test_missing_models_stop_serve_with_advice(settings, tmp_path):
    status, said = run(settings, "serve", models_dir=tmp_path)
    assert (status, "markalign models --into" in said) == (1, True)


def imported_by(code, settings):
    script = f"import sys, app\n{code}\nprint(*sys.modules)"
    environment = os.environ | environment_of(settings)
    return set(subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split())


def test_a_web_process_loads_no_model(settings):
    loaded = imported_by("import commands.serve; app.create_app()", settings)
    assert "views.desk" in loaded
    assert not loaded & {"onnxruntime", "tokenizers", "gensim", "scoring.scorer", "huggingface_hub"}
    assert not loaded & {"pint", "sympy", "lark"}


def test_help_lists_every_command_and_loads_none(settings):
    loaded = imported_by("app.main(['--help'], standalone_mode=False)", settings)
    assert loaded >= set(SUMMARIES)
    assert not loaded & {"flask", "numpy", "pydantic", "sqlalchemy"}


@pytest.mark.parametrize("name", SUMMARIES)
def test_a_commands_summary_is_the_first_sentence_of_its_own_help(name):
    assert main.get_command(click.Context(main), name).get_short_help_str(limit=120) == SUMMARIES[name]
