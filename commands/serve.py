"""`markalign serve`: the production server."""

import gc
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
from flask import Flask
from sqlalchemy.orm import configure_mappers

from commands.helpers.startup import start_up, use_lock
from runtime.database import switch_threads_sooner
from runtime.logs import start_logging
from runtime.server import Server, WorkerProcess
from runtime.settings import Settings

# Memory, where there is such a folder: a full disk must not stop web processes from reporting that they live.
SHARED_MEMORY = Path("/dev/shm")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The port.")
@click.option("--worker/--no-worker", default=True, help="Also score and send grades (the default).")
@click.pass_obj
def serve(create_app: Callable[[Settings], Flask], host: str, port: int, worker: bool) -> None:
    """Run the web server and, by default, a worker."""
    settings = start_up(needs_models=worker)
    master = os.getpid()
    command = [sys.executable, "-P", "-c", "from app import main; main()", "worker", f"--parent={master}"]
    scratch = tempfile.mkdtemp(prefix="markalign-", dir=SHARED_MEMORY if SHARED_MEMORY.is_dir() else None)
    # prometheus_client reads this as it is imported, and then adds up every web process's counts.
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = scratch
    try:
        app = _warm_up(create_app(settings))
        start_logging(settings.log_level)
        switch_threads_sooner()
        Server(
            app,
            WorkerProcess(command) if worker else None,
            use_lock(),
            bind=f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            workers=settings.web_processes,
            threads=settings.web_threads,
            worker_tmp_dir=scratch,
        ).run()
    finally:
        # Web processes are forks, and leave by this way too.
        if os.getpid() == master:
            shutil.rmtree(scratch)


def _warm_up(app: Flask) -> Flask:
    """Once, before forking: web processes then share the memory, and a new one is at once up to speed."""
    configure_mappers()
    # Otherwise every thread that meets the start of a rush compiles the same pages.
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    # Otherwise each full collection walks every module, and all of a process's requests wait for it.
    gc.freeze()
    # A request makes thousands of objects that end with it, and need not be walked several times before.
    gc.set_threshold(20_000)
    return app
