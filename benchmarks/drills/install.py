"""A throwaway install: `markalign serve`, workers and a database, as real processes on loopback."""

import os
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.drills.client import Client, FailedError
from benchmarks.drills.postgres import Cluster
from benchmarks.drills.waiting import GaveUpError, free_port, wait_until
from coursework.proposals.stages import last_stage
from jobs.services import Services
from runtime.settings import Settings
from scoring.models import pretrained

DATABASES = ("sqlite", "postgresql")
MARKALIGN = (sys.executable, "-P", "-c", "from app import main; main()")
# `serve` allows its web processes half a minute, and then its worker as long.
STOP_SECONDS = 70
COMMAND_SECONDS = 600


def family(process: psutil.Process | None) -> list[psutil.Process]:
    """A process that the drill started, and then its descendants."""
    with suppress(psutil.NoSuchProcess):
        if process and (
            process.poll() is None if isinstance(process, psutil.Popen) else process.is_running()
        ):
            return [process, *process.children(recursive=True)]
    return []


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for member in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


class Install:
    def __init__(
        self, folder: Path, log: Path, pipe: int, cluster: Cluster | None, models_dir: Path | None
    ) -> None:
        self.folder, self.cluster, self.models_dir = folder, cluster, models_dir
        self._log, self._pipe = log, pipe
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.metrics_token = secrets.token_hex(16)
        values = {
            "public_url": self.url,
            "secret_key": secrets.token_hex(32),
            "metrics_token": self.metrics_token,
            "data_dir": folder / "data",
            "database_url": cluster and cluster.url,
            "models_dir": models_dir,
        }
        # Each is given even when empty, so that a real install's settings can never be inherited.
        self._environment = os.environ | {f"MARKALIGN_{k.upper()}": str(v or "") for k, v in values.items()}
        # Under a file-size limit, Python would leave half-written bytecode beside the source.
        self._environment["PYTHONDONTWRITEBYTECODE"] = "1"
        self._environment["XDG_STATE_HOME"] = str(folder / "state")
        self.services = Services(Settings(**values))
        self.web: psutil.Popen | None = None
        self._extra_workers: list[psutil.Popen] = []
        self._serve_options: tuple[str, ...] = ()
        self._starting = threading.Lock()

    @property
    def workers(self) -> list[psutil.Process]:
        """The one that `serve` runs, unless it is between two of them, and then any others."""
        own = []
        for process in family(self.web):
            with suppress(psutil.NoSuchProcess):
                own += [process] * ("worker" in process.cmdline())
        return own[:1] + self._extra_workers

    @property
    def web_processes(self) -> list[psutil.Process]:
        """`serve` itself, and then those that answer requests."""
        working = {member for worker in self.workers for member in family(worker)}
        return [process for process in family(self.web) if process not in working]

    def start(self, workers: int) -> None:
        """Plain `serve`, which has one of the `workers` if there are any."""
        self._serve_options = () if workers else ("--no-worker",)
        self.web = self._serve()
        wait_until(lambda: self.is_ready() or not family(self.web), 120, "the web server to start")
        if not family(self.web):
            raise FailedError(f"the web server ended: {self._log.read_text()[-500:]}")
        self._extra_workers = [self.run("worker") for _ in range(workers - 1)]

    def revive(self) -> None:
        """Start again whatever has ended, as systemd would."""
        with self._starting:
            if not family(self.web):
                self.web = self._serve()
            self._extra_workers = [
                each if family(each) else self.run("worker") for each in self._extra_workers
            ]

    def is_ready(self) -> bool:
        with suppress(FailedError), Client() as client:
            return client.get(f"{self.url}/ready").status == 200
        return False

    def times_logged(self, words: bytes) -> int:
        return self._log.read_bytes().count(words)

    def everything(self) -> list[psutil.Process]:
        return [member for process in (self.web, *self._extra_workers) for member in family(process)]

    def pull_plug(self, processes: list[psutil.Process]) -> None:
        """Kill them all at once, and remove the folder of metrics that a killed `serve` cannot."""
        folders = set()
        for process in processes if self.web in processes else ():
            with suppress(psutil.NoSuchProcess):
                folders |= {
                    Path(file.path).parent for file in process.open_files() if "/counter_" in file.path
                }
        kill(processes)
        psutil.wait_procs([each for each in processes if isinstance(each, psutil.Popen)], timeout=30)
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)

    def terminate(self, process: psutil.Process) -> list[str]:
        """Send SIGTERM, as systemd does. It is a breach not to end cleanly, or to leave a process."""
        members = family(process)
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        with suppress(GaveUpError):
            wait_until(lambda: not any(map(_is_alive, members)), STOP_SECONDS, "it to stop")
        if left := list(filter(_is_alive, members)):
            self.pull_plug(left)
            return [f"SIGTERM left {len(left)} processes running"]
        status = process.wait() if isinstance(process, psutil.Popen) else 0
        # One that is still starting has no handler yet, and nothing to finish.
        return [] if status in (0, -signal.SIGTERM) else [f"SIGTERM gave exit status {status}"]

    def terminate_all(self) -> list[str]:
        return [
            breach for each in (self.web, *self._extra_workers) if each for breach in self.terminate(each)
        ]

    def command(self, *arguments: str) -> None:
        """Run one to its end."""
        process = self.run(*arguments)
        try:
            wait_until(lambda: process.poll() is not None, COMMAND_SECONDS, f"`{arguments[0]}`")
        finally:
            kill(family(process))
        if process.returncode:
            raise FailedError(f"`{arguments[0]}` failed: {self._log.read_text()[-500:]}")

    def stop(self) -> None:
        self.pull_plug(self.everything())
        self.services.close()

    def _serve(self) -> psutil.Popen:
        return self.run("serve", *self._serve_options, f"--port={self.port}")

    def run(self, *arguments: str) -> psutil.Popen:
        output = {"stdout": self._pipe, "stderr": self._pipe}
        return psutil.Popen([*MARKALIGN, *arguments], env=self._environment, cwd=self.folder, **output)


@contextmanager
def running(database: str, workers: int, log: Path | None, own_models: bool = False) -> Iterator[Install]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="markalign-drill-")))
        folder.chmod(0o711)  # The cluster's folder inside it may be another user's.
        log = log or folder / "log"
        pipe = stack.enter_context(_piped_to(log))
        cluster = None
        if database == "postgresql":
            cluster = Cluster(folder / "postgresql", pipe)
            stack.callback(cluster.stop)
            cluster.start()
        install = Install(folder, log, pipe, cluster, folder / "models" if own_models else None)
        stack.callback(install.stop)
        # MARKALIGN_SCORING is inherited, so that a drill can be run either way.
        for model in pretrained.needed(["en"], last_stage(install.services.settings)):
            source = pretrained.locate(model)
            if own_models:
                shutil.copytree(source, folder / "models" / model.name)
        install.start(workers)
        yield install


@contextmanager
def _piped_to(log: Path) -> Iterator[int]:
    """Through a pipe, so that a process whose disk is full can still say so."""
    reading, writing = os.pipe()

    def copy() -> None:
        with os.fdopen(reading, "rb", 0) as source, log.open("ab", 0) as target:
            shutil.copyfileobj(source, target)

    threading.Thread(target=copy, daemon=True).start()
    try:
        yield writing
    finally:
        os.close(writing)
