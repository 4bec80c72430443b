"""Times `markalign backup` and `markalign restore` at two sizes, ten times apart."""

import os
import random
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil

from benchmarks.drills import filling
from benchmarks.drills.install import Install, peak_megabytes, running
from benchmarks.drills.report import Report, drill
from benchmarks.drills.school import connect, open_classroom
from benchmarks.drills.stored import count_answers
from coursework.tables import Passback
from sandbox import PracticeLMS

STUDENTS, QUESTIONS = 200, 10
MOST_GROWTH = 1.25


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@drill
@click.option(
    "--stored", type=click.IntRange(20_000, 10**7), default=500_000, help="Answers, the second time."
)
def backups(report: Report, database: str, seed: int, log: Path | None, stored: int) -> None:
    """Back up and restore a school's answers. Time may grow in step with them, and memory not at all."""
    costs = [_measure(report, database, seed, log, answers) for answers in (stored // 10, stored)]
    for name, small, large in zip(("backup", "restore"), *costs, strict=True):
        report.require(
            large.megabytes < MOST_GROWTH * small.megabytes, f"{name}'s memory grew: {small} to {large}"
        )
        report.require(large.seconds < 10 * MOST_GROWTH * small.seconds, f"{name} slowed: {small} to {large}")


def _measure(report: Report, database: str, seed: int, log: Path | None, answers: int) -> list[Cost]:
    with running(database, 0, log) as install, PracticeLMS(seed=seed) as lms:
        room = open_classroom(install, connect(install, lms, "moodle"), STUDENTS, QUESTIONS, Passback.HOLD)
        filling.fill_class(install.services, room, random.Random(seed))
        filling.copy_course(install.services, answers // (STUDENTS * QUESTIONS) - 1)
        before, file = count_answers(install.services), install.folder / "backup.db"
        report.figure("answers stored", f"{before:,}")
        costs = [_time(report, install, "backup", str(file))]
        report.figure("  the file", f"{file.stat().st_size / 1e6:,.0f} MB")
        install.pull_plug(install.everything())
        costs.append(_time(report, install, "restore", str(file), "--replace"))
        report.require(count_answers(install.services) == before, "the restore lost answers")
    return costs


def _time(report: Report, install: Install, name: str, *arguments: str) -> Cost:
    began, before, peak = time.monotonic(), os.times(), 0.0
    process = install.run(name, *arguments)
    while process.poll() is None:
        # A process that has just ended has no memory to report.
        with suppress(IndexError, OSError, psutil.Error):
            peak = peak_megabytes(process)
        time.sleep(0.05)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    report.figure(f"  {name}", f"{time.monotonic() - began:.1f} s (its own CPU {cpu:.1f} s), {peak:.0f} MB")
    report.require(process.returncode == 0, f"{name} failed")
    return Cost(round(time.monotonic() - began, 1), round(peak))


if __name__ == "__main__":
    backups()
