"""`make load`: a deadline rush, and then a huge import beside another course's practice."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.drills import checks, importing
from benchmarks.drills.client import server_errors
from benchmarks.drills.install import Install, cpu_seconds, family, peak_megabytes, running
from benchmarks.drills.people import TYPING_SECONDS, Crowd, Story, Student
from benchmarks.drills.report import Report, drill, percentile
from benchmarks.drills.school import PLATFORMS, connect, open_classroom
from benchmarks.drills.stored import count_answers, read_stored, undelivered, unscored, unsettled
from benchmarks.drills.waiting import wait_until
from coursework.tables import Answer, Passback
from sandbox import PracticeLMS
from sandbox.site import Site

QUESTIONS = 5
SUBMIT_P95_SECONDS = 0.3
# The last student to arrive has this long, beyond their typing, to be served.
SLACK_SECONDS = 2.5
DRAIN_SECONDS = 3_600
IMPORTED_QUESTIONS = 10
PRACTICE_TRIES = 5
HELD_UP_SECONDS = 5


@drill
@click.option("--students", type=click.IntRange(2), default=1_000)
@click.option("--seconds", type=click.IntRange(11), default=60, help="The time in which all must hand in.")
@click.option("--imported", type=click.IntRange(0), default=50_000, help="Answers in the imported file.")
def load(
    report: Report, database: str, seed: int, log: Path | None, students: int, seconds: int, imported: int
) -> None:
    """Have a crowd launch, autosave and hand in while a worker scores and sends grades."""
    with running(database, 1, log) as install, PracticeLMS(seed=seed) as lms:
        sites = [connect(install, lms, platform) for platform in PLATFORMS]
        practice = open_classroom(install, sites[0], 1, 1, Passback.PRACTICE)
        practising = Student(
            Crowd(), Story(practice, practice.students[0]), random.Random(f"{seed} practice")
        )
        with practising.client:
            # The first try also has the worker load its models, as it would have long before a deadline.
            practising.launch()
            alone = [importing.practise(practising) for _ in range(1 + PRACTICE_TRIES)][1:]
        rush(report, install, sites, seed, students, seconds)
        if imported:
            report.timings("practice feedback, with nothing else to do", alone)
            # The second file meets a worker that is busy scoring the first.
            for site in sites:
                import_beside_practice(report, install, site, practising, imported)
            report.figure("worker's peak memory, with the import", _megabytes(install))


def rush(report: Report, install: Install, sites: list[Site], seed: int, students: int, seconds: int) -> None:
    sizes = (students // 2, students - students // 2)
    rooms = [
        open_classroom(install, *pair, QUESTIONS, Passback.PROVISIONAL)
        for pair in zip(sites, sizes, strict=True)
    ]
    stories = [Story(room, person) for room in rooms for person in room.students]
    crowd, chance = Crowd(), random.Random(seed)
    last_arrival = seconds - QUESTIONS * TYPING_SECONDS - SLACK_SECONDS
    timetable = [
        (chance.uniform(0, last_arrival), Student(crowd, story, random.Random(chance.random())).sit)
        for story in stories
    ]
    cpu_before, began = _cpu(install), time.monotonic()
    crowd.arrive(timetable)
    ended, left = time.monotonic(), unscored(install.services)
    handed_in = sum(bool(story.handed_in) for story in stories)
    report.figure("students who handed in", f"{handed_in:,} of {students:,}, in {ended - began:.1f} s")
    report.figure("load average over that time", f"{os.getloadavg()[0]:.1f}")
    judge_service(report, crowd)
    report.require(ended - began <= seconds, f"the last student was not served within {seconds} s")
    report.figure("CPU seconds in the rush", _spent(install, cpu_before))
    report.figure("answers waiting when it ended", f"{left:,} of {handed_in * QUESTIONS:,}")
    wait_until(lambda: not unscored(install.services), DRAIN_SECONDS, "scoring", pause=1)
    scored = time.monotonic()
    wait_until(lambda: not unsettled(install.services), DRAIN_SECONDS, "the close reading", pause=1)
    report.figure("close reading done", f"{time.monotonic() - ended:.0f} s later")
    wait_until(lambda: not undelivered(install.services, stories), DRAIN_SECONDS, "grades", pause=1)
    report.figure(
        "queue drained", f"scored {scored - ended:.0f} s later, sent {time.monotonic() - ended:.0f} s"
    )
    report.figure("CPU seconds until then", _spent(install, cpu_before))
    report.figure("posts to the gradebooks", f"{sum(len(room.lms_activity.posts) for room in rooms):,}")
    report.figure("worker's peak memory", _megabytes(install))
    report.figure("a web process's peak memory", f"{max(map(peak_megabytes, install.web_processes)):.0f} MB")
    report.breaches += checks.breaches(read_stored(install.services, stories), page_of=lambda _story: "")


def judge_service(report: Report, crowd: Crowd) -> None:
    for step in ("launch", "autosave", "submit", "receipt"):
        report.timings(step, crowd.seconds[step])
    errors, p95 = server_errors(crowd.statuses), percentile(crowd.seconds["submit"], 0.95)
    report.figure("requests", f"{len(crowd.statuses):,}, of which {errors.total()} got a 5xx")
    report.require(not errors, f"server errors: {dict(errors)}")
    report.require(p95 < SUBMIT_P95_SECONDS, f"submitting has a p95 of {1000 * p95:.0f} ms")
    report.breaches += crowd.gave_up


def import_beside_practice(report: Report, install: Install, site: Site, student: Student, size: int) -> None:
    students = max(1, size // IMPORTED_QUESTIONS)
    room = open_classroom(install, site, students, IMPORTED_QUESTIONS, Passback.HOLD)
    data, waiting = importing.export_of(room, student.chance), unscored(install.services)
    with ThreadPoolExecutor(1) as pool, student.client:
        future = pool.submit(importing.import_file, room, data, student.crowd.statuses)
        seconds = importing.practise_during(student, future, PRACTICE_TRIES)
    stored = count_answers(install.services, Answer.question_id.in_(room.questions))
    outcome = f"{stored:,} answers, {len(data) / 1e6:.1f} MB, stored in {future.result():.0f} s"
    report.figure(f"import, with {waiting:,} answers to score", outcome)
    report.timings("  practice feedback meanwhile", seconds)
    report.require(stored == students * IMPORTED_QUESTIONS, "the import lost answers")
    report.require(max(seconds) < HELD_UP_SECONDS, f"the import held up practice for {max(seconds):.1f} s")


def _cpu(install: Install) -> dict[str, float]:
    worker = install.workers[0]
    spent = {"web": cpu_seconds(install.web_processes), "worker": sum(worker.cpu_times()[:2])}
    spent["its model processes"] = cpu_seconds(family(worker)) - spent["worker"]
    spent |= {"PostgreSQL": cpu_seconds(family(install.cluster.process))} if install.cluster else {}
    return spent | {"students and LMS": time.process_time()}


def _spent(install: Install, before: dict[str, float]) -> str:
    return ", ".join(f"{name} {seconds - before[name]:.1f}" for name, seconds in _cpu(install).items())


def _megabytes(install: Install) -> str:
    return f"{sum(map(peak_megabytes, family(install.workers[0]))):.0f} MB"


if __name__ == "__main__":
    load()
