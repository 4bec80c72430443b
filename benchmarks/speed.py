"""Times the product beside its peers, and exits non-zero when a target is missed. Run by `make bench`."""

import math
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks import timed_runs, workloads
from benchmarks.workloads import Workload

SETS = ("mohler", "saf-en")
# Answers in a default run. The peers would need over half an hour for every answer and point of saf-en.
ENCODED = {"mohler": 2500, "saf-en": 900}
SCORED = {"quick": {"mohler": 1200, "saf-en": 120}, "auto": {"mohler": 300, "saf-en": 30}}
STUDENTS = 300
CLASS = 1000
SMALL_FILE = 10_000
DISTINCT_SHARE = 0.05


class Measurement(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool = True


@dataclass(frozen=True)
class Run:
    data: Path
    share: float
    full: bool

    def count(self, usual: int) -> int:
        return math.ceil(usual * self.share)

    def sample(self, name: str, usual: int | None = None) -> Workload:
        workload = workloads.load(self.data / name)
        return workloads.sample(
            workload, self.count(len(workload.answers) if self.full or not usual else usual)
        )


def in_new_process(work: Callable, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def ratio(what: str, workload: Workload, ours: float, peer: float, target: int | None) -> Measurement:
    count = len(workload.answers)
    rates = f"{count / ours:,.1f} against {count / peer:,.1f} answers a second, on {count:,}"
    measured = f"{peer / ours:.2f}x ({rates})"
    return (
        Measurement(what, measured, f"{target}x", peer / ours >= target)
        if target
        else Measurement(what, measured)
    )


def encoding(run: Run) -> Iterator[Measurement]:
    for name in SETS:
        workload = run.sample(name, ENCODED[name])
        seconds = [
            in_new_process(side, workload) for side in (timed_runs.our_alignment, timed_runs.peer_encoding)
        ]
        yield ratio(f"{name}: encoding and alignment, to sentence-transformers", workload, *seconds, 2)


def scoring(method: str, target: int, run: Run) -> Iterator[Measurement]:
    for name in SETS:
        workload = run.sample(name, SCORED[method][name])
        sides = (timed_runs.our_scoring, timed_runs.peer_scoring)
        seconds = [in_new_process(side, workload, method) for side in sides]
        yield ratio(f"{name}: all of {method}, to sentence-transformers", workload, *seconds, target)


def one_class(run: Run) -> Iterator[Measurement]:
    workload = workloads.class_of(run.count(STUDENTS))
    seconds, megabytes = score_file(workload, "auto")
    what = f"{run.count(STUDENTS)} students' five answers, with three points each"
    yield Measurement(what, f"{seconds:.0f} s, in {megabytes:.0f} MB", "300 s", seconds <= 300)
    tries = in_new_process(timed_runs.our_single_answers, workloads.class_of(4))
    measured = f"median {statistics.median(tries):.2f} s, longest {max(tries):.2f} s"
    yield Measurement("one such answer by itself, as in practice", measured, "2 s", max(tries) <= 2)


def vecalign(run: Run) -> Iterator[Measurement]:
    for name in SETS:
        workload, file = run.sample(name, ENCODED[name]), run.data / name / "word2vec.bin"
        sides = (timed_runs.our_vecalign, timed_runs.our_vecalign_results, timed_runs.peer_wmd)
        ours, whole, peer = (
            in_new_process(side, workload, file if file.exists() else None) for side in sides
        )
        yield ratio(f"{name}: word-vector Vecalign-asym, to wmdistance", workload, ours, peer, 10)
        yield ratio(f"{name}: the same with evidence and marks", workload, whole, peer, None)


def marking(run: Run) -> Iterator[Measurement]:
    size = run.count(CLASS)
    for name in SETS:
        workload = workloads.spliced(workloads.largest_class(workloads.load(run.data / name)), size, size)
        seconds, again = in_new_process(timed_runs.after_a_mark_and_an_edit, workload)
        what = f"{name}: {size:,} new proposals after a mark"
        yield Measurement(what, f"{seconds * 1000:.0f} ms", "under 100 ms", seconds < 0.1)
        yield Measurement(f"{name}: answers re-encoded after editing a point", str(again), "none", not again)


def scale(run: Run) -> Iterator[Measurement]:
    source, size = workloads.load(run.data / "mohler"), run.count(SMALL_FILE)
    distinct = size if run.full else math.ceil(size * DISTINCT_SHARE)
    (small, _), (large, peak) = (
        score_file(workloads.spliced(source, size * times, distinct * times)) for times in (1, 10)
    )
    what = f"mohler, quick: {size * 10:,} answers to {size:,}, {distinct / size:.0%} of each distinct"
    yield Measurement(
        what, f"{large / small:.2f}x ({large:.0f} s, {small:.0f} s)", "10x at most", large <= 10 * small
    )
    long_answers = run.sample("saf-en", SCORED["quick"]["saf-en"])
    for what, megabytes in (
        (f"mohler: peak memory for {size * 10:,} answers", peak),
        (f"saf-en: peak memory for {len(long_answers.answers):,} answers", score_file(long_answers)[1]),
    ):
        yield Measurement(what, f"{megabytes:.0f} MB", "under 1 GB", megabytes < 1000)


def score_file(workload: Workload, method: str = "quick") -> tuple[float, float]:
    """Seconds and peak megabytes for `markalign score`, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "questions.jsonl"), Path(folder, "answers.jsonl")]
        for file, records in zip(files, workload, strict=True):
            file.write_text("".join(f"{record.model_dump_json()}\n" for record in records), encoding="utf-8")
        command = [Path(sys.executable).with_name("markalign"), "score", *files, "--format", "jsonl"]
        command += ["--method", method]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise click.ClickException("markalign score failed")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


PARTS = {part.__name__: part for part in (encoding, one_class, vecalign, marking, scale)}
PARTS |= {"quick": partial(scoring, "quick", 2), "auto": partial(scoring, "auto", 4)}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--sample", type=click.FloatRange(0, 1, min_open=True), default=1.0, help="Scale every part down."
)
@click.option("--full", is_flag=True, help="Every answer of both sets, and no repeats in the large files.")
@click.option("--only", type=click.Choice(list(PARTS)), multiple=True, help="Run these parts alone.")
def main(data: Path, sample: float, full: bool, only: tuple[str, ...]) -> None:
    """DATA holds the graded sets mohler and saf-en. Run this on an otherwise idle machine."""
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    click.echo(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    missed = 0
    for name in only or PARTS:
        for measurement in PARTS[name](Run(data, sample, full)):
            outcome = "" if not measurement.target else "met" if measurement.met else "MISSED"
            click.echo(f"{outcome:7}{measurement.what:62}{measurement.target:14}{measurement.measured}")
            missed += not measurement.met
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
