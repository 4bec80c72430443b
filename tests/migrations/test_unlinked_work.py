import gzip
import sqlite3
from contextlib import closing

from runtime.database import Database
from runtime.schema import upgrade
from tests.migrations.test_released_databases import RELEASED, contents


def test_unlinked_work_is_kept_but_is_no_longer_a_refused_grade(tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(gzip.decompress(RELEASED[0].read_bytes()))
    unlinked, *others = contents(file)["deliveries"]
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("update members set sub = null where id = ?", [unlinked["member_id"]])
    database = Database(f"sqlite:///{file}")
    upgrade(database)
    database.engine.dispose()
    after = contents(file)
    assert [row["id"] for row in after["deliveries"]] == [row["id"] for row in others]
    assert unlinked["submission_id"] in [row["id"] for row in after["submissions"]]
