"""A drill's options, its figures and its verdict."""

import math
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from benchmarks.drills.client import FailedError
from benchmarks.drills.install import DATABASES
from benchmarks.drills.waiting import GaveUpError

BREACHES_SHOWN = 25


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank. With nothing measured it is infinite, so that no limit is met by default."""
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else math.inf


class Report:
    def __init__(self) -> None:
        self.breaches: list[str] = []

    def figure(self, name: str, value: object) -> None:
        click.echo(f"  {name:<44} {value}")

    def timings(self, name: str, seconds: Sequence[float]) -> None:
        median, most, worst = (1000 * percentile(seconds, share) for share in (0.5, 0.95, 1))
        self.figure(
            name, f"median {median:.0f} ms, p95 {most:.0f}, worst {worst:.0f} ({len(seconds):,} times)"
        )

    def require(self, kept: bool, breach: str) -> None:
        if not kept:
            self.breaches.append(breach)


def drill(run: Callable[..., None]) -> click.Command:
    """Make a command that calls `run(report, database, ...)` for each database, and fails on a breach."""

    @click.command(help=run.__doc__, context_settings={"show_default": True})
    @click.option("--database", "databases", type=click.Choice(DATABASES), multiple=True, default=DATABASES)
    @click.option("--seed", default=0, help="Chooses the answers, the timetable and any faults.")
    @click.option("--log", type=click.Path(dir_okay=False, path_type=Path), help="Keep the servers' logs.")
    def command(databases: Sequence[str], **options: Any) -> None:
        # So that being terminated also stops the servers and removes their files.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            kept = [_run_once(run, database, options) for database in databases]
        finally:
            signal.signal(signal.SIGTERM, previous)
        sys.exit(0 if all(kept) else 1)

    command.params += reversed(getattr(run, "__click_params__", []))
    return command


def _run_once(run: Callable[..., None], database: str, options: dict[str, Any]) -> bool:
    click.echo(f"{database}: {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} at the start")
    report = Report()
    try:
        run(report, database, **options)
    except (GaveUpError, FailedError) as error:
        report.breaches.append(f"the drill stopped: {error}")
    for breach, times in list(Counter(report.breaches).items())[:BREACHES_SHOWN]:
        click.echo(f"  BREACH {breach}" + (f" ({times} times)" if times > 1 else ""))
    click.echo(f"{database}: {f'FAILED, {len(report.breaches)} breaches' if report.breaches else 'passed'}\n")
    return not report.breaches
