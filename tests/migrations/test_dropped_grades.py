"""An approved grade that 0.1.0 dropped, on a switch to Practice, is owed again."""

import sqlite3
from contextlib import closing

from runtime.database import Database
from runtime.schema import upgrade
from tests.migrations.test_released_databases import released  # noqa: F401


def test_it_is_owed_as_it_was_approved(released):  # noqa: F811
    owed = "select id, stage, score, out_of from deliveries order by id"
    with closing(sqlite3.connect(released)) as connection, connection:
        before = connection.execute(owed).fetchall()
        dropped = connection.execute(
            "update deliveries set stage = 'SUBMITTED', score = null, out_of = null, comment = '',"
            " state = 'CONFIRMED' where stage = 'FINAL'"
        ).rowcount
    database = Database(f"sqlite:///{released}")
    upgrade(database)
    database.engine.dispose()
    with closing(sqlite3.connect(released)) as connection:
        assert connection.execute(owed).fetchall() == before
        states = connection.execute("select state from deliveries where stage = 'FINAL'").fetchall()
    assert states == [("WAITING",)] * dropped != []
