"""Running a command that is sent a signal after one of its steps: any call that changes what is on disk."""

import itertools
import multiprocessing
import os
import resource
import signal
import sqlite3
import sys
from contextlib import suppress
from io import IOBase
from types import ModuleType

from app import main
from runtime.use_lock import InUseError, UseLock
from tests.commands.operating import environment_of, until

STEPS = {"backup", "fsync", "link", "replace", "truncate", "unlink"}
WRITERS = (ModuleType, sqlite3.Connection, IOBase)
# Each run is a fork of one process, which has done the slow imports and has no database open.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "commands.backup", "commands.privacy", "commands.restore"])


def interrupted(settings, arguments, number, step):
    """False if the command had fewer steps, and so ran to its end."""
    process = PROCESSES.Process(target=_run, args=(environment_of(settings), arguments, number, step))
    process.start()
    process.join()
    assert process.exitcode in (0, -number), "it failed of its own accord"
    # PostgreSQL takes a moment to notice that a process has gone.
    until(lambda: _is_free(settings))
    return process.exitcode != 0


def _is_free(settings):
    with suppress(InUseError):
        UseLock(settings, alone=True).release()
        return True


def _run(environment, arguments, number, step):
    os.environ.update(environment)
    steps, sent = itertools.count(), []

    def count(frame, event, called):
        if event == "c_return":
            is_step = called.__name__ in STEPS and isinstance(called.__self__, WRITERS)
        else:
            is_step = event == "return" and frame.f_code.co_name == "do_commit"
        if is_step and next(steps) == step:
            sent.append(number)
            os.kill(os.getpid(), number)

    if number == signal.SIGXFSZ:
        # This one comes in the middle of a write, once any file passes `step` bytes.
        signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (step, step))
    else:
        sys.setprofile(count)
    try:
        main([*map(str, arguments)], standalone_mode=False)
    finally:
        if sent:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.kill(os.getpid(), number)
