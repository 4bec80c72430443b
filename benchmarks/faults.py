"""`make faults`: classes answer and teachers mark while the server and the LMS go wrong around them."""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import click

from benchmarks.drills import checks
from benchmarks.drills.client import server_errors
from benchmarks.drills.install import Install, running
from benchmarks.drills.lms_faults import LmsFaults
from benchmarks.drills.machine_faults import MachineFaults
from benchmarks.drills.people import Crowd, Story, Student, Teacher
from benchmarks.drills.report import Report, drill
from benchmarks.drills.restoring import restore_after_more_work
from benchmarks.drills.school import Classroom, connect, open_classroom
from benchmarks.drills.stored import read_stored, undelivered, unsettled
from benchmarks.drills.waiting import GaveUpError, sleep_until, wait_until
from coursework.tables import Passback
from sandbox import PracticeLMS

# How many of each there are to every 200 asked for. They add up to more, as some find nothing to strike.
ON_THE_MACHINE = {
    "kill_web_process": 14,
    "kill_web_server": 2,
    "kill_worker": 4,
    "stop_server": 2,
    "stop_worker": 2,
    "kill_model_process": 6,
    "kill_posting_worker": 5,
    "restart_database": 3,
    "fill_disk": 3,
    "corrupt_model": 2,
}
IN_THE_LMS = {
    "timeout": 18,
    "throttle": 16,
    "throttle_403": 8,
    "error": 26,
    "drop_reply": 40,
    "rotate_keys": 14,
    "expire_tokens": 28,
    "lock_grade": 18,
    "unenrol": 18,
}
# Each class's LMS, and whether that lets the tool give the column the activity's total.
SCHOOLS = (("canvas", False), ("moodle", True), ("moodle", False), ("canvas", True))
LONG_ANSWERS = 0.04
CLASS_SIZE = 12
QUESTIONS = 2
SECONDS_BETWEEN_CHANGES = 0.3
PATIENCE_SECONDS = 300
SETTLING_SECONDS = 900


@drill
@click.option("--faults", type=click.IntRange(1), default=200, help="The fewest that must strike.")
@click.option("--students", type=click.IntRange(2 * CLASS_SIZE), default=384)
@click.option("--seconds", type=click.IntRange(10), default=120, help="The time over which they arrive.")
def faults(
    report: Report, database: str, seed: int, log: Path | None, faults: int, students: int, seconds: int
) -> None:
    """Break things during a rush of answering and marking, and then check every promise."""
    chance, crowd = random.Random(seed), Crowd(PATIENCE_SECONDS)
    with running(database, 2, log, own_models=True) as install, PracticeLMS(seed=seed) as lms:
        sites = [connect(install, lms, *school) for school in SCHOOLS[: students // CLASS_SIZE]]
        kinds = [(site, passback) for passback in (Passback.PROVISIONAL, Passback.HOLD) for site in sites]
        teachers: dict[Classroom, Teacher] = {}
        for number in range(students // CLASS_SIZE):
            site, passback = kinds[number % len(kinds)]
            room = open_classroom(install, site, CLASS_SIZE, QUESTIONS, passback, attempts=2)
            teachers[room] = Teacher(crowd, room, _fork(chance))
            teachers[room].launch()
        stories = [Story(room, person) for room in teachers for person in room.students]
        wait_until(
            lambda: not undelivered(install.services, stories), PATIENCE_SECONDS, "the columns' maxima"
        )
        at_length = chance.sample(stories, math.ceil(LONG_ANSWERS * len(stories)))
        machine = MachineFaults(install, crowd, sites, _fork(chance))
        in_lms = LmsFaults(sites, stories, _fork(chance))
        timetable = [
            (
                chance.uniform(0, seconds),
                partial(live, Student(crowd, story, _fork(chance), story in at_length), teachers[story.room]),
            )
            for story in stories
        ]
        plans = [plan(shares, faults, chance) for shares in (ON_THE_MACHINE, IN_THE_LMS)]
        with ThreadPoolExecutor() as pool:
            try:
                storms = [
                    pool.submit(carry_out, crowd, own, strike, seconds)
                    for own, strike in zip(plans, (machine.strike, in_lms.strike), strict=True)
                ]
                crowd.arrive(timetable)
                # On a slow machine some faults are still to come, and they need work to strike.
                marked = [story for story in stories if story.notes]
                while marked and wait(storms, SECONDS_BETWEEN_CHANGES).not_done:
                    story = chance.choice(marked)
                    teachers[story.room].mark(story, "approved")
                for storm in storms:
                    storm.result()
            except BaseException:
                crowd.leaving.set()
                raise
        in_lms.end()
        judge_faults(report, machine.struck + in_lms.struck, faults)
        settle(report, install, stories, teachers, chance)
        describe(report, crowd, stories)
        report.require(set(server_errors(crowd.statuses)) <= {503}, "a fault gave an error other than 503")
        report.breaches += crowd.gave_up + machine.breaches + machine.misread()
        report.breaches += judge(install, stories, teachers)
        restore_after_more_work(report, install, stories, teachers, chance)
        catch_up(report, install, stories)
        report.breaches += [f"after the restore, {breach}" for breach in judge(install, stories, teachers)]


def judge(install: Install, stories: Sequence[Story], teachers: Mapping[Classroom, Teacher]) -> list[str]:
    stored = read_stored(install.services, stories)
    return checks.breaches(stored, page_of=lambda story: teachers[story.room].read(story))


def _fork(chance: random.Random) -> random.Random:
    """Each thread draws from its own sequence, so the seed settles its choices whatever the timing."""
    return random.Random(chance.random())


def live(student: Student, teacher: Teacher) -> None:
    """One student's work, and then what the teacher does with it."""
    story, chance = student.story, student.chance
    attempts = chance.choices((0, 1, 2), (1, 8, 2))[0]
    student.sit(attempts)
    steps: list[Callable[[], None]] = []
    for _ in range(chance.choices((0, 1, 2, 3), (1, 4, 3, 2))[0]):
        steps.append(partial(teacher.mark, story, chance.choice(("approved", "marked"))))
    if chance.random() < 0.2:
        steps.insert(chance.randint(0, len(steps)), partial(teacher.type_in_lms, story))
    for step in steps if attempts else ():
        # Now at once, so that a grade is overtaken on its way; now after the last one has landed.
        time.sleep(chance.choice((0.2, 1, 3, 5)))
        step()


def plan(shares: Mapping[str, int], faults: int, chance: random.Random) -> list[str]:
    kinds = [kind for kind, share in shares.items() for _ in range(math.ceil(share * faults / 200))]
    chance.shuffle(kinds)
    return kinds


def carry_out(crowd: Crowd, kinds: Sequence[str], strike: Callable[[str], bool], seconds: int) -> None:
    """Spread the faults over the work. One that finds nothing to strike is tried again, for a while."""
    began, waiting = time.monotonic() + 5, list(kinds)
    while waiting and not crowd.leaving.is_set():
        sleep_until(began + seconds * (1 - len(waiting) / len(kinds)))
        if not strike(kind := waiting.pop(0)) and time.monotonic() < began + 4 * seconds:
            waiting.append(kind)
            time.sleep(0.05)


def catch_up(report: Report, install: Install, stories: Sequence[Story]) -> None:
    def idle() -> bool:
        return not unsettled(install.services) and not undelivered(install.services, stories)

    try:
        wait_until(idle, SETTLING_SECONDS, "answers to be scored and grades sent", pause=1)
    except GaveUpError as error:
        report.breaches.append(str(error))


def settle(
    report: Report,
    install: Install,
    stories: Sequence[Story],
    teachers: Mapping[Classroom, Teacher],
    chance: random.Random,
) -> None:
    """Let the tool recover unaided. Then teachers look at their gradebooks, and rule on some conflicts."""
    began = time.monotonic()
    catch_up(report, install, stories)
    report.figure("recovered unaided", f"{time.monotonic() - began:.0f} s after the last fault")
    for teacher in teachers.values():
        teacher.launch()
        teacher.check_gradebook()
    catch_up(report, install, stories)
    for story in stories:
        if story.typed_in_lms is not None and (choice := chance.choice(("keep", "replace", None))):
            teachers[story.room].settle(story, choice)
    catch_up(report, install, stories)


def judge_faults(report: Report, struck: Counter[str], wanted: int) -> None:
    report.figure("faults that struck", struck.total())
    for kind in (*ON_THE_MACHINE, *IN_THE_LMS):
        report.figure(f"  {kind.replace('_', ' ')}", struck[kind])
        report.require(struck[kind] > 0, f"{kind} never struck")
    report.require(struck.total() >= wanted, f"only {struck.total()} faults struck")


def describe(report: Report, crowd: Crowd, stories: Sequence[Story]) -> None:
    approved = [story for story in stories if story.approved is not None]
    differing = sum(
        not checks.equal(story.cell.score, story.room.scaled(story.approved)) for story in approved
    )
    for name, value in {
        "answers acknowledged": sum(len(texts) for story in stories for texts in story.handed_in),
        "  the longest, in characters": max(
            (len(t) for s in stories for each in s.handed_in for t in each.values()), default=0
        ),
        "drafts left unsent": sum(bool(story.draft) for story in stories),
        "steps that people had to try again": len(crowd.retried),
        "server errors by status": dict(server_errors(crowd.statuses)),
        "approvals, and changes to them": sum(story.notes for story in stories),
        "grades typed into the LMS": sum(story.typed_in_lms is not None for story in stories),
        "  between a reading and its post, so lost": sum(map(checks.raced, stories)),
        "posts to the gradebooks": sum(len(room.lms_activity.posts) for room in {s.room for s in stories}),
        "approved marks in the gradebook": f"{len(approved) - differing} of {len(approved)}",
    }.items():
        report.figure(name, value)


if __name__ == "__main__":
    faults()
