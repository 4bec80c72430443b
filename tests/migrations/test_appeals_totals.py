import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from runtime.database import Database
from runtime.schema import upgrade

RELEASED = Path(__file__).with_name("released") / "0.1.0.db.gz"
MILLION = 10**6


def test_old_appeals_get_their_own_marks_and_totals_from_the_history(tmp_path):
    file = tmp_path / "old.db"
    file.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(file)) as old, old:
        activity, work, question, answer, version, mark, out_of = old.execute(
            "select assignment_id, submission_id, question_id, answer_id, version, mark, out_of"
            " from decisions join answers on answers.id = answer_id"
            " join submissions on submissions.id = submission_id where how != 'IMPORTED'"
        ).fetchone()
        old.execute("delete from appeals")
        for number in (1, 2):
            at, after = f"2030-01-0{number} 00:00:00.000000", mark + number * MILLION // 4
            old.execute(
                "insert into appeals (assignment_id, answer_id, point_id, point_text, reason, made_at,"
                " mark_before, state, reply, mark_after, settled_at)"
                " values (?, ?, ?, '', '', ?, ?, 'UPHELD', '', ?, ?)",
                (activity, answer, f"p{number}", at, mark, after, at),
            )
            decided = json.dumps({"mark": str(after / MILLION), "version": version})
            old.executemany(
                "insert into events (assignment_id, at, kind, submission_id, question_id, detail)"
                " values (?, ?, ?, ?, ?, ?)",
                [(activity, at, kind, work, question, decided) for kind in ("decided", "appeal upheld")],
            )
    database = Database(f"sqlite:///{file}")
    upgrade(database)
    database.engine.dispose()
    with closing(sqlite3.connect(file)) as new:
        rows = new.execute(
            "select mark_before, out_of_before, mark_after, out_of_after from appeals order by id"
        )
        assert rows.fetchall() == [
            (mark, out_of, mark + MILLION // 4, out_of),
            (mark + MILLION // 4, out_of, mark + MILLION // 2, out_of),
        ]
