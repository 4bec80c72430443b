"""A throwaway PostgreSQL cluster on loopback, made with the installed binaries and their default settings."""

import os
import shutil
import subprocess
from pathlib import Path

import click
import psutil

from benchmarks.drills.waiting import free_port, wait_until

# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None
# The signals that `pg_ctl stop` sends for each mode. An immediate stop leaves the log to be replayed.
FAST, IMMEDIATE = 2, 3


def _binaries() -> Path:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        raise click.ClickException("Install PostgreSQL's server, or choose --database sqlite.")
    return Path(found).resolve().parent


class Cluster:
    def __init__(self, folder: Path, log: int) -> None:
        self._folder, self._log, self._port = folder, log, str(free_port())
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        self.process: psutil.Popen | None = None
        folder.mkdir(mode=0o700)
        if OWNER:
            shutil.chown(folder, OWNER)
        if self._run("initdb", "-D", ".", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync").wait():
            raise click.ClickException("initdb failed.")

    def start(self) -> None:
        self.process = self._run("postgres", "-D", ".", "-p", self._port, "-h", "127.0.0.1", "-k", "")
        ready = [_binaries() / "pg_isready", "-q", "-h", "127.0.0.1", "-p", self._port, "-U", "postgres"]
        wait_until(lambda: subprocess.call(ready) == 0, 120, "PostgreSQL to start", pause=0.3)

    def stop(self, mode: int = IMMEDIATE) -> None:
        if self.process and self.process.poll() is None:
            self.process.send_signal(mode)
            self.process.wait(120)

    def limit_files(self, processes: list[psutil.Process], size: int) -> None:
        """Only their own user may set a limit on the server's processes. Some will have ended meanwhile."""
        for process in processes:
            limit = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:"]
            subprocess.call(limit, user=OWNER, stderr=self._log)

    def _run(self, program: str, *arguments: str) -> psutil.Popen:
        output = {"stdout": self._log, "stderr": self._log}
        return psutil.Popen([_binaries() / program, *arguments], cwd=self._folder, user=OWNER, **output)
