"""Released history could not tell an event that had no actor from one whose actor was erased."""

import gzip
import json
import sqlite3
from contextlib import closing

from sqlalchemy import select

from coursework.tables import Event, Sample
from jobs.restoring import restore_from
from runtime.backups import opened_backup
from tests.migrations.test_released_databases import RELEASED

# Kind, question, how, and whether nobody was behind it. Question 2 was accepted by someone since erased.
ACTORLESS = [
    ("grade delivered", None, None, True),
    ("decided", 1, "identical", True),
    ("decided", 1, "bulk", True),
    ("decided", 1, "singly", False),
    ("decided", 2, "bulk", False),
    ("accepted in bulk", 2, None, False),
]


def test_old_events_and_samples_are_filled_in(world, tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(gzip.decompress(RELEASED[0].read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        old.executemany(
            "insert into events (id, assignment_id, at, kind, question_id, detail)"
            " values (?, 1, '2026-01-01 00:00:00', ?, ?, ?)",
            [(9000 + n, *each[:2], json.dumps({"how": each[2]})) for n, each in enumerate(ACTORLESS)],
        )
        old.execute("insert into audits (id, question_id, version, closed) values (9000, 1, 1, 0)")
        old.execute("insert into audit_items (audit_id, answer_id, mark, sampled) values (9000, 5, 0, 0)")
    with opened_backup(file, tmp_path / "scratch") as backup:
        restore_from(backup, world.session)
    automatic = world.session.scalars(select(Event.automatic).where(Event.id >= 9000).order_by(Event.id))
    assert automatic.all() == [each[-1] for each in ACTORLESS]
    sample = world.session.get_one(Sample, 9000)
    assert (sample.round, sample.newest_answer_id) == (0, 5)
