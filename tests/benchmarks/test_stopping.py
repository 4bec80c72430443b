"""The drills' check of SIGTERM must notice a process that does not stop cleanly."""

import subprocess
import sys

import psutil
import pytest

from benchmarks.drills.install import Install

WAITS = "print(flush=True); time.sleep(60)"


@pytest.mark.parametrize(
    ("handler", "breaches"),
    [
        ("lambda *_: sys.exit(0)", []),
        ("lambda *_: sys.exit(3)", ["SIGTERM gave exit status 3"]),
        ("signal.SIG_IGN", ["SIGTERM left 1 processes running"]),
    ],
)
def test_a_process_must_end_cleanly(tmp_path, monkeypatch, handler, breaches):
    if "IGN" in handler:
        monkeypatch.setattr("benchmarks.drills.install.STOP_SECONDS", 0)
    install = Install(tmp_path, tmp_path / "log", subprocess.DEVNULL, None, None)
    script = f"import signal, sys, time; signal.signal(signal.SIGTERM, {handler}); {WAITS}"
    with psutil.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert install.terminate(process) == breaches
    install.stop()
