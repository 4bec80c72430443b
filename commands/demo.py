"""`markalign demo`: the tool, a worker and a practice LMS with a class already in it."""

import contextlib
import logging
import secrets
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import click
from flask import Flask
from pydantic import SecretStr
from werkzeug.serving import make_server

import sandbox
from commands.helpers.demo_course import Class, seed_course
from commands.helpers.scoring_option import scoring_option
from commands.helpers.terminal import one_line_errors
from exchange.errors import UnreadableFile
from jobs.services import Services
from jobs.worker import Worker
from runtime.schema import upgrade
from runtime.settings import Settings
from scoring.methods import STAGES
from scoring.models.pretrained import ModelError, download

SAMPLE = Path(sandbox.__file__).parent / "sample"


@click.command()
@click.option(
    "--course",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with questions.jsonl and answers.jsonl, in place of the invented sample.",
)
@click.option(
    "--lms",
    "platforms",
    type=click.Choice(["moodle", "canvas"]),
    multiple=True,
    help="Which LMS to imitate. The default is both for the sample, and Moodle for a folder.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The address's port. The default is a free one."
)
@scoring_option
@click.pass_obj
def demo(
    create_app: Callable[[Settings], Flask],
    folder: Path | None,
    platforms: tuple[str, ...],
    port: int,
    scoring: Literal["auto", "quick"],
) -> None:
    """Try Markalign in a practice LMS. Nothing is kept when it stops."""
    with one_line_errors(UnreadableFile, ModelError, OSError):
        group = Class.read(folder or SAMPLE, title=folder.resolve().name if folder else "Foundation year")
        download({question.models_language for question in group.questions}, last_stage=STAGES[scoring])
        lms = sandbox.PracticeLMS(port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), lms, _running_tool(create_app, scoring) as services:
        for platform in dict.fromkeys(platforms or (("moodle",) if folder else ("moodle", "canvas"))):
            seed_course(services, lms.add_site(platform), group)
        click.echo("Markalign is running in a practice LMS. Ctrl+C stops it. Open:", err=True)
        click.echo(lms.url)
        threading.Event().wait()


@contextlib.contextmanager
def _running_tool(
    create_app: Callable[[Settings], Flask], scoring: Literal["auto", "quick"]
) -> Iterator[Services]:
    """On localhost, another site than the LMS's 127.0.0.1, so its frame is third-party as in a school."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with (
        TemporaryDirectory(prefix="markalign-demo-") as data,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        # Every storage setting is given, so that a real install's, left in the environment, is not touched.
        settings = Settings(
            public_url=f"http://localhost:{listener.getsockname()[1]}",
            secret_key=SecretStr(secrets.token_urlsafe(32)),
            data_dir=Path(data),
            database_url=None,
            language_model_url=None,
            scoring=scoring,
        )
        services = Services(settings)
        upgrade(services.database)
        server = make_server("127.0.0.1", 0, create_app(settings), threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        worker = Worker(services)
        worker.start()
        try:
            yield services
        finally:
            worker.stop()
            server.shutdown()
            server.server_close()
