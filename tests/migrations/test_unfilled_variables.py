import gzip
import sqlite3
from contextlib import closing

from sqlalchemy import select

from coursework.tables import Member
from runtime.database import Database
from runtime.schema import upgrade
from tests.migrations.test_released_databases import RELEASED


def test_a_variable_that_was_stored_as_a_sis_id_is_dropped(tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(gzip.decompress(RELEASED[0].read_bytes()))
    with closing(sqlite3.connect(file)) as connection, connection:
        ids = [row_id for (row_id,) in connection.execute("select id from members order by id limit 3")]
        stored = zip(("$Person.sourcedId", "$1234.5", "S-17"), ids, strict=True)
        connection.executemany("update members set sourced_id = ? where id = ?", stored)
    database = Database(f"sqlite:///{file}")
    upgrade(database)
    with database.reading() as session:
        kept = session.scalars(select(Member.sourced_id).where(Member.id.in_(ids)).order_by(Member.id)).all()
    database.engine.dispose()
    assert kept == ["", "$1234.5", "S-17"]
