"""Backup, restore and erasure, each stopped after every one of its steps."""

import itertools
import signal

import pytest
from sqlalchemy import select

from coursework.tables import Answer, Erasure, ErasureState, Member
from tests.commands.interrupting import interrupted
from tests.commands.operating import on_disk, run
from tests.world import HALF, RIGHT

SECRET = "Zebras quietly xylophone"
SQLITES_OWN = {"markalign.db", "queue.db"}
each_signal = pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)


def texts(world):
    world.refresh()
    found = world.session.scalars(select(Answer.text).order_by(Answer.id)).all()
    world.refresh()
    return found


def names_in(folder):
    return {path.name.partition("-")[0] or path.name for path in folder.iterdir()}


@each_signal
@pytest.mark.parametrize("earlier", [b"", b"last night's"], ids=["a new file", "replacing one"])
def test_a_backup_is_whole_or_absent(world, settings, tmp_path, number, earlier):
    world.submit(world.activity(), HALF)
    (folder := tmp_path / "backups").mkdir()
    file, written = folder / "night.db", set()
    for step in itertools.count():
        file.write_bytes(earlier) if earlier else file.unlink(missing_ok=True)
        if not interrupted(settings, ["backup", file, "--replace"], number, step):
            break
        # Replacing takes two calls, and nothing can catch a SIGKILL between them. The next backup clears up.
        passing = {".night.db.new"} if earlier and number == signal.SIGKILL else set()
        assert names_in(folder) <= {"night.db", *passing}
        written |= {path.read_bytes() for path in folder.iterdir()}
    assert step > 3
    assert names_in(folder) == {"night.db"}
    assert {len(each) for each in written - {earlier}} == {file.stat().st_size}
    assert run(settings, "restore", file, "--replace")[0] == 0
    assert texts(world) == [HALF]


@each_signal
def test_a_restore_happens_wholly_or_not_at_all_and_leaves_no_copy(world, settings, tmp_path, number):
    activity, file, outcomes = world.activity(), tmp_path / "night.db", set()
    world.submit(activity, HALF)
    world.submit(activity, SECRET, student=world.member(activity.course, email="ana@example.edu"))
    run(settings, "backup", file)
    assert run(settings, "privacy", "erase", "--person", "ana@example.edu", "--yes")[0] == 0
    for step in itertools.count():
        if texts(world) == [HALF]:
            world.submit(activity, RIGHT)
        if not interrupted(settings, ["restore", file, "--replace"], number, step):
            break
        outcomes.add(tuple(texts(world)))
        assert names_in(settings.data_dir) <= SQLITES_OWN
        assert SECRET.encode() not in on_disk(settings.data_dir)
    assert outcomes == {(HALF, RIGHT), (HALF,)}
    assert texts(world) == [HALF]


def test_a_restore_that_dies_in_the_middle_of_writing_changes_nothing(world, settings, tmp_path):
    if settings.database_url:
        pytest.skip("PostgreSQL's server does the writing")
    activity, file = world.activity(), tmp_path / "night.db"
    world.submit(activity, HALF)
    run(settings, "backup", file)
    world.submit(activity, RIGHT)
    # The copy just fits. The log, which has a header for every page, does not.
    for most in (file.stat().st_size // 2, file.stat().st_size):
        assert interrupted(settings, ["restore", file, "--replace"], signal.SIGXFSZ, most)
        assert (texts(world), names_in(settings.data_dir)) == ([HALF, RIGHT], SQLITES_OWN)


@each_signal
def test_an_erasure_that_has_begun_is_finished_by_a_worker(world, settings, number):
    school = world.school()
    activities = [world.activity(world.course(school)) for _ in range(2)]
    world.submit(activities[0], HALF)
    for step in itertools.count():
        for activity in activities if texts(world) == [HALF] else ():
            world.submit(activity, SECRET, student=world.member(activity.course, sub="ana"))
        was_stopped = interrupted(settings, ["privacy", "erase", "--person", "ana", "--yes"], number, step)
        world.worker.follow_erasures(world.session)
        if was_stopped and not world.session.scalar(select(Erasure.key)):
            assert texts(world) == [HALF, SECRET, SECRET], "it had not begun"
            continue
        assert texts(world) == [HALF]
        assert SECRET.encode() not in on_disk(settings.data_dir)
        assert set(world.session.scalars(select(Erasure.state))) == {ErasureState.FINISHED}
        assert not world.session.scalar(select(Member).filter_by(sub="ana"))
        if not was_stopped:
            break
    assert step > 6
