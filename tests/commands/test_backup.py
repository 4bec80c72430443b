import os
import subprocess
import sys

import pytest
from sqlalchemy import event, func, select
from sqlalchemy.engine import Engine

from coursework.tables import Answer, Delivery, DeliveryState, Question, Submission
from runtime.backups import ROWS_AT_ONCE
from runtime.database import Base, Database
from runtime.queue import Job
from runtime.use_lock import UseLock
from sandbox import Browser
from tests.commands.operating import environment_of, run
from tests.views.desk.marker import proposed_class, wordings
from tests.views.routes import private_class
from tests.world import HALF, RIGHT


def contents(database):
    with database.engine.connect() as connection:
        rows = {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in Base.metadata.sorted_tables
        }
        return rows, connection.scalar(select(func.count()).where(Question.strictness.is_(None)))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "school's backup.db"


def test_a_restore_brings_back_every_row(world, settings, database, file):
    private = private_class(world)
    world.activity()
    world.services.lms.keys.current()
    before = contents(database)
    assert run(settings, "backup", file)[0] == 0
    assert file.stat().st_mode & 0o077 == 0
    world.submit(private.activity, "Written after the backup")
    assert run(settings, "restore", file, "--replace")[0] == 0
    assert contents(database) == before
    assert world.submit(world.activity(), "New rows get new ids").id > 1


def test_tables_larger_than_one_batch_come_back_whole(world, settings, database, file):
    proposed_class(world, world.activity(), wordings(ROWS_AT_ONCE + 1))
    before = contents(database)
    assert [run(settings, *words)[0] for words in (("backup", file), ("restore", file, "--replace"))] == [
        0,
        0,
    ]
    assert contents(database) == before


def test_a_backup_from_either_database_fills_a_new_sqlite_install(world, settings, database, file, tmp_path):
    private_class(world)
    run(settings, "backup", file)
    assert run(settings, "restore", file, data_dir=tmp_path / "new", database_url=None)[0] == 0
    restored = Database(f"sqlite:///{tmp_path}/new/markalign.db")
    assert contents(restored) == contents(database)
    restored.engine.dispose()


def test_a_backup_is_one_moment_of_a_busy_database(world, settings, file):
    activity, busy = world.activity(), []
    world.submit(activity, HALF)

    def hand_in_between_tables(_connection, _cursor, sql, *_):
        if not busy and "FROM answers ORDER BY" in " ".join(sql.split()):
            busy.append(True)
            world.submit(activity, RIGHT)

    event.listen(Engine, "before_cursor_execute", hand_in_between_tables)
    try:
        assert run(settings, "backup", file)[0] == 0
    finally:
        event.remove(Engine, "before_cursor_execute", hand_in_between_tables)
    assert bool(busy) == bool(settings.database_url), "SQLite copies in one statement"
    with (backup := Database(f"sqlite:///{file}")).reading() as copy:
        assert copy.scalars(select(Answer.text)).all() == [HALF]
        assert len(copy.scalars(select(Submission)).all()) == 1
    backup.engine.dispose()


def test_nothing_is_overwritten_unasked(world, settings, database, file):
    run(settings, "backup", file)
    world.submit(world.activity(), HALF)
    before, saved = contents(database), file.read_bytes()
    for command in ("backup", "restore"):
        status, said = run(settings, command, file)
        assert (status, "--replace" in said) == (1, True)
    assert (contents(database), file.read_bytes()) == (before, saved)


def test_a_restore_and_any_other_use_keep_each_other_out(world, settings, database, file):
    run(settings, "backup", file)
    world.submit(world.activity(), HALF)
    before, serving = contents(database), UseLock(settings)
    status, said = run(settings, "restore", file, "--replace")
    assert (status, "Markalign is running" in said, contents(database)) == (1, True, before)
    serving.release()
    restoring = UseLock(settings, alone=True)
    for command in (["serve"], ["worker"], ["backup", file, "--replace"], ["privacy", "courses"]):
        assert run(settings, *command) == (
            1,
            "Error: A backup is being restored. Try again when that has finished.",
        )
    restoring.release()
    assert run(settings, "restore", file, "--replace")[0] == 0


def test_an_id_that_was_used_after_the_backup_is_not_used_again(world, settings, file):
    activity = world.activity()
    world.submit(activity, HALF)
    run(settings, "backup", file)
    later = world.submit(activity, HALF).id
    run(settings, "restore", file, "--replace")
    assert world.submit(activity, HALF).id > later


def test_a_folder_that_cannot_hold_a_file_without_a_name_takes_a_backup(
    world, settings, tmp_path, monkeypatch
):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    world.submit(world.activity(), HALF)
    (folder := tmp_path / "share").mkdir()
    (folder / ".night.db.new").write_text("Left by one that was killed")
    assert run(settings, "backup", folder / "night.db")[0] == 0
    assert [path.name for path in folder.iterdir()] == ["night.db"]
    assert run(settings, "restore", folder / "night.db", "--replace")[0] == 0


@pytest.mark.parametrize("kept", [0, 10, 50_000], ids=["empty", "not a database", "cut short"])
def test_a_damaged_backup_changes_nothing(world, settings, database, file, kept):
    world.submit(world.activity(), HALF)
    run(settings, "backup", file)
    file.write_bytes(file.read_bytes()[:kept])
    before = contents(database)
    status, said = run(settings, "restore", file, "--replace")
    assert (status, "is damaged" in said, contents(database)) == (1, True, before)


def test_an_old_backup_does_not_overwrite_a_later_grade(live, file):
    lms_activity, teacher, activity = live.classroom()
    ana = lms_activity.course.enrol("Ana", "student")
    Browser().launch(lms_activity, ana)
    marker = live.member_of(activity, teacher)
    submission = live.submit(activity, HALF, student=live.member_of(activity, ana))
    live.worker.stop()
    live.decide(submission.answers[0], marker, [0, 1])
    live.approve(submission, marker)
    run(live.settings, "backup", file)
    lms_activity.override(ana, 9)
    assert run(live.settings, "restore", file, "--replace")[0] == 0
    live.worker.run(Job.DELIVER, activity.id)
    live.refresh()
    assert (lms_activity.grade(ana).score, lms_activity.posts) == (9, [])
    assert live.session.scalars(select(Delivery.state)).all() == [DeliveryState.CONFLICT]


def test_a_backup_that_runs_out_of_room_says_so_and_leaves_nothing(world, settings, tmp_path):
    world.submit(world.activity(), HALF)
    (folder := tmp_path / "backups").mkdir()
    cramped = "import app, resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000,) * 2); app.main()"
    ended = subprocess.run(
        [sys.executable, "-B", "-c", cramped, "backup", folder / "full.db"],
        env=os.environ | environment_of(settings),
        capture_output=True,
        text=True,
    )
    assert ended.stderr.startswith(f"Error: {folder / 'full.db'} was not written")
    assert (ended.returncode, list(folder.iterdir())) == (1, [])
