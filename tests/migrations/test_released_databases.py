"""Each file in released/ is a backup made by that release, of invented people. Never make one again."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import SecretStr
from sqlalchemy import select

from coursework.answering.submissions import fingerprint
from coursework.privacy.export import course_records, person_records
from coursework.tables import Activity, Answer, Decision, Delivery, Member, Question, Role, Stage, Submission
from jobs.restoring import restore_from
from lti.keys import KeyRing
from runtime.backups import opened_backup, replace_database, write_backup
from runtime.database import Database
from runtime.schema import upgrade
from scoring.findings import from_bytes
from tests.jobs.proposals.close_judge import FakeCloseJudge, restart
from tests.views.student.steps import words

RELEASED = sorted(Path(__file__).with_name("released").glob("*.db.gz"))
SEALED_WITH = "released-database-fixture-secret-key"
# Worked out from other rows now.
DROPPED = {"was_final", "blanked"}


@pytest.fixture(params=RELEASED, ids=lambda path: path.name)
def released(request, tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(gzip.decompress(request.param.read_bytes()))
    return file


def _comparable(row):
    """What was made of each point is a later addition, which test_made_points.py covers."""
    values = {name: value for name, value in dict(row).items() if name not in DROPPED}
    if "awards" in values:
        values["awards"] = [point | {"made": None} for point in json.loads(values["awards"])]
    return values


def contents(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.row_factory = sqlite3.Row
        tables = connection.execute("select name from sqlite_master where type = 'table'").fetchall()
        return {
            name: [_comparable(row) for row in connection.execute(f"select * from {name} order by 1, 2")]
            for (name,) in tables
            if name not in ("alembic_version", "sqlite_sequence")
        }


def test_there_is_one():
    assert RELEASED


def test_upgrading_keeps_every_value(released):
    before = contents(released)
    database = Database(f"sqlite:///{released}")
    upgrade(database)
    database.engine.dispose()
    after = contents(released)
    assert len(before["answers"]) == 24
    for table, rows in before.items():
        for old, new in zip(rows, after[table], strict=True):
            assert old.items() <= new.items(), table


def test_a_restore_and_a_new_backup_keep_every_value(released, world, tmp_path):
    before = contents(released)
    for _ in range(2):  # The second runs on SQLAlchemy's cached statements.
        with opened_backup(released, tmp_path / "scratch") as backup:
            replace_database(backup, world.session)
        write_backup(world.services.database, tmp_path / "again.db")
        after = contents(tmp_path / "again.db")
        for table, rows in before.items():
            assert all(old.items() <= new.items() for old, new in zip(rows, after[table], strict=True)), table


def test_an_export_keeps_the_stored_names(released, world, tmp_path):
    with opened_backup(released, tmp_path / "scratch") as backup:
        restore_from(backup, world.session)
    write_backup(world.services.database, tmp_path / "upgraded.db")
    stored = contents(tmp_path / "upgraded.db")
    for _ in range(2):
        records = [*course_records(world.session, 1), *person_records(world.session, range(100))]
        assert {"courses", "members", "questions", "answers"} <= {record["record"] for record in records}
        for record in records:
            assert record.keys() - {"record"} <= stored[record["record"]][0].keys()


def test_a_worker_reads_its_answers_again_and_changes_no_decision(released, world, scorer, tmp_path):
    def settled():
        final = select(Delivery.id, Delivery.score, Delivery.revision).where(Delivery.stage == Stage.FINAL)
        queries = (select(Decision.__table__).order_by(Decision.answer_id), final.order_by(Delivery.id))
        taught = [len(world.worker.proposer.taught(world.session, q).marked) for q in questions]
        return [world.session.execute(query).all() for query in queries], taught

    with opened_backup(released, tmp_path / "scratch") as backup:
        restore_from(backup, world.session)
    questions = world.session.scalars(select(Question)).all()
    before, strict = settled(), [q.strictness and q.strictness["marks"] for q in questions]
    assert all(before[0]) and any(before[1]) and any(strict)
    restart(world, scorer, FakeCloseJudge())
    world.work()
    for answer in world.session.scalars(select(Answer).where(Answer.current)):
        assert "fake" in from_bytes(answer.proposal.findings)
        assert answer.fingerprint == fingerprint(answer.text)
    assert (settled(), [q.strictness and q.strictness["marks"] for q in questions]) == (before, strict)


def test_its_people_find_their_work(released, world, settings, tmp_path):
    with opened_backup(released, tmp_path / "scratch") as backup:
        restore_from(backup, world.session)

    ring = KeyRing(
        world.services.database, settings.model_copy(update={"secret_key": SecretStr(SEALED_WITH)})
    )
    assert "PRIVATE KEY" in ring.private_pem(ring.current())
    activities = world.session.scalars(select(Activity)).all()
    assert len(activities) == 2
    for activity in activities:
        approved = select(Submission).where(Submission.approved_at.is_not(None))
        work = world.session.scalars(approved.filter_by(activity_id=activity.id)).one()
        feedback = words(world.visit(activity, work.member).get("/answer"))
        assert "5 / 10" in feedback
        assert "Well put — très bien." in feedback
        teachers = select(Member).filter_by(course_id=activity.course_id, role=Role.INSTRUCTOR)
        teacher = world.visit(activity, world.session.scalars(teachers).one())
        for path in (
            "/class",
            f"/work/{work.id}",
            "/desk",
            "/insight",
            "/history",
            "/appeals",
            "/setup",
            "/files",
        ):
            assert teacher.get(path).status_code == 200, path
        undecided = next(answer for answer in world.submit(activity, *"abcd").answers)
        world.work()
        assert undecided.proposal is not None
