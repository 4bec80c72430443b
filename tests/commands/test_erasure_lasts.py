"""Nothing brings back what has been erased: not a restore, and not SQLite's log."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from commands import privacy
from coursework.tables import Answer, Erasure, Question
from runtime.database import now
from tests.commands.operating import on_disk, run
from tests.commands.test_interruptions import SECRET, texts
from tests.world import HALF, RIGHT

ANA = {"sub": "ana-7", "name": "Ana Quetzal", "email": "quetzal@example.edu"}


@pytest.fixture
def activity(world):
    activity = world.activity()
    world.submit(activity, HALF)
    return activity


@pytest.fixture
def do(world, settings, tmp_path):
    def do(command, subject):
        world.refresh()
        words = {
            "backup": ["backup", tmp_path / str(subject)],
            "restore": ["restore", tmp_path / str(subject), "--replace"],
            "erase": [
                "privacy",
                "erase",
                "--yes",
                "--course" if isinstance(subject, int) else "--person",
                subject,
            ],
        }
        status, said = run(settings, *words[command])
        assert status == 0, said

    return do


def test_a_restore_leaves_out_a_person_each_time_but_not_their_later_work(world, settings, activity, do):
    do("backup", "before she joined")
    world.submit(activity, SECRET, student=world.member(activity.course, **ANA))
    do("backup", "monday")
    do("erase", "ana-7")
    world.submit(activity, RIGHT, student=world.member(activity.course, **ANA))
    do("backup", "tuesday")
    for name in ("before she joined", "monday", "monday"):
        do("restore", name)
        assert texts(world) == [HALF]
        assert not any(word.encode() in on_disk(settings.data_dir) for word in (SECRET, *ANA.values()))
    do("restore", "tuesday")
    assert texts(world) == [HALF, RIGHT]


def test_the_record_of_an_erasure_names_nobody(world, activity, do):
    world.member(activity.course, **ANA)
    do("erase", "ana-7")
    (record,) = world.session.execute(select(Erasure.__table__)).all()
    assert not any(word in repr(record) for word in ANA.values())


def test_work_that_had_no_link_in_the_backup_is_left_out_too(world, activity, do):
    ana = world.member(activity.course, **ANA | {"sub": None})
    world.submit(activity, SECRET, student=ana)
    do("backup", "monday")
    world.set(ana, sub="ana-7")
    do("erase", "ana-7")
    do("restore", "monday")
    assert texts(world) == [HALF]


def test_a_namesake_and_the_same_id_at_another_school_stay(world, activity, do):
    first, second = (world.member(activity.course, **ANA | {"sub": None, "email": ""}) for _ in range(2))
    elsewhere, here = world.activity(), world.member(activity.course, **ANA)
    for student, text in ((first, SECRET), (second, RIGHT), (here, SECRET)):
        world.submit(activity, text, student=student)
    world.submit(elsewhere, "Elsewhere", student=world.member(elsewhere.course, **ANA))
    rows = [f"row:{first.id}", f"row:{here.id}"]
    do("backup", "monday")
    for row in rows:
        do("erase", row)
    do("restore", "monday")
    assert texts(world) == [HALF, RIGHT, "Elsewhere"]


def test_a_restore_leaves_out_an_erased_course(world, activity, do):
    kept, course_id = world.submit(world.activity(), RIGHT).answers[0].question_id, activity.course_id
    do("backup", "monday")
    do("erase", course_id)
    do("restore", "monday")
    assert (texts(world), world.session.scalars(select(Question.id)).all()) == ([RIGHT], [kept])


def test_a_restore_leaves_out_those_whom_retention_erased(world, settings, activity, do):
    course = activity.course
    do("backup", "monday")
    world.set(course, visited_at=now() - timedelta(days=31))
    world.services.settings.retention_days = 30
    world.worker.forget_expired(world.session)
    do("restore", "monday")
    assert texts(world) == []


def test_an_erasure_says_so_if_a_reader_keeps_the_log_and_a_worker_then_empties_it(
    world, settings, database, activity, monkeypatch
):
    if settings.database_url:
        pytest.skip("Only SQLite has such a log")
    monkeypatch.setattr(privacy, "PATIENCE_SECONDS", 0)
    world.submit(activity, SECRET, student=world.member(activity.course, **ANA))
    with database.reading() as long_reader:
        long_reader.scalars(select(Answer.id)).all()
        status, said = run(settings, "privacy", "erase", "--person", "ana-7", "--yes")
    assert (status, "log keeps them" in said, texts(world)) == (1, True, [HALF])
    assert SECRET.encode() in on_disk(settings.data_dir)
    world.worker.follow_erasures(world.session)
    assert SECRET.encode() not in on_disk(settings.data_dir)


def test_a_worker_drops_its_cached_answers_after_each_erasure(world, activity, do, monkeypatch):
    forgotten = []
    monkeypatch.setattr(world.worker.proposer, "forget", lambda: forgotten.append(True))
    world.member(activity.course, **ANA)
    world.worker.follow_erasures(world.session)
    assert not forgotten
    do("erase", "ana-7")
    for _ in range(2):
        world.worker.follow_erasures(world.session)
    assert forgotten == [True]
