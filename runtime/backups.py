"""A backup is one SQLite file whichever database is in use, so it can also move between the two.

Every copy on the way is a hidden file, so none is left behind however the process ends.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, cast

from sqlalchemy import (
    JSON,
    Connection,
    PoolProxiedConnection,
    StaticPool,
    Table,
    Text,
    column,
    create_engine,
    func,
    insert,
    select,
    table,
    text,
)
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from runtime.database import Base, Database, empty_journal, transaction
from runtime.hidden_files import hidden_database, publish
from runtime.schema import stored_revision, upgrade
from runtime.sqlite_writers import QueueingConnection

ROWS_AT_ONCE = 500


class BackupError(Exception):
    pass


def write_backup(database: Database, file: Path) -> None:
    """One moment of a database that may be in use. The file appears whole or not at all."""
    try:
        with hidden_database(file.parent) as (copy, content):
            if database.engine.dialect.name == "sqlite":
                with closing(database.engine.raw_connection()) as source:
                    _sqlite(source).backup(copy)
            else:
                _copy_postgresql(database, _database(copy))
            _do_without_a_log(content)
            publish(content, file)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        # Later lines can quote a row.
        cause = str(getattr(error, "strerror", None) or getattr(error, "orig", error)).partition("\n")[0]
        raise BackupError(
            f"{file} was not written: {cause}. Check that its folder can be written to and has room, and run "
            "`markalign doctor`."
        ) from None


@contextmanager
def opened_backup(file: Path, scratch: Path) -> Iterator[Connection]:
    """A checked copy of the backup, brought up to this version's tables."""
    scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    with hidden_database(scratch) as (opened, content):
        with file.open("rb") as source, open(content.fileno(), "wb", closefd=False) as target:
            shutil.copyfileobj(source, target)
        _do_without_a_log(content)
        if not _is_sound(copy := _database(opened)):
            raise BackupError(f"{file} is damaged, or is not a Markalign backup. Nothing was changed.")
        upgrade(copy)
        with copy.engine.connect() as connection:
            yield connection


def replace_database(backup: Connection, session: Session) -> None:
    """Make the session's database hold exactly the backup's rows, or else leave it as it was."""
    if session.get_bind().dialect.name == "sqlite":
        _replace_pages(backup, session)
        return
    with transaction(session):
        target, tables = session.connection(), Base.metadata.sorted_tables
        # Deleting would follow every foreign key, and leave the old text in the server's files.
        target.execute(text(f"TRUNCATE {', '.join(each.name for each in tables)}"))
        for each in tables:
            _copy_rows(each, backup, target)
            if (key := each.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(each.name, key.name)
                following = func.greatest(func.max(key) + 1, func.nextval(sequence))
                target.execute(select(func.setval(sequence, following, False)))


def _replace_pages(backup: Connection, session: Session) -> None:
    """In order and each once. Row by row, the indexes' pages would be written to the log again and again."""
    # An id that has been used since must not be used again, or an open tab would hit the wrong row.
    for name, last in session.execute(text("SELECT name, seq FROM sqlite_sequence")).all():
        used = backup.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", (name,))
        backup.exec_driver_sql(
            "INSERT INTO sqlite_sequence VALUES (?, ?)", (name, max([last, *used.scalars()]))
        )
    backup.commit()
    session.rollback()
    with closing(session.get_bind().engine.raw_connection()) as pooled:
        target = cast(QueueingConnection, _sqlite(pooled))
        target.await_turn()
        _sqlite(backup.connection).backup(target)
        target.sync_log()
    empty_journal(session)


def _copy_postgresql(database: Database, copy: Database) -> None:
    upgrade(copy)
    snapshot = database.engine.execution_options(isolation_level="REPEATABLE READ")
    with snapshot.connect() as source, copy.engine.begin() as target:
        for each in Base.metadata.sorted_tables:
            _copy_rows(each, source, target)


def _do_without_a_log(content: IO[bytes]) -> None:
    """These bytes of the header would have SQLite make a write-ahead log, which has a name, beside it."""
    content.seek(18)
    content.write(b"\1\1")


def _copy_rows(rows_of: Table, source: Connection, target: Connection) -> None:
    # JSON goes across as text, or SQL's NULL would arrive as JSON's null.
    json = {each.name for each in rows_of.c if isinstance(each.type, JSON)}
    read = [(each.cast(Text) if each.name in json else each).label(each.name) for each in rows_of.c]
    written = [column(each.name, None if each.name in json else each.type) for each in rows_of.c]
    storing = insert(table(rows_of.name, *written))
    # In order, since a row can refer to an earlier one of its own table.
    query = select(*read).order_by(*rows_of.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
    for rows in source.execute(query).mappings().partitions():
        target.execute(storing, [dict(row) for row in rows])


def _is_sound(database: Database) -> bool:
    try:
        with database.engine.connect() as connection:
            whole = connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            return whole and stored_revision(connection) is not None
    except DatabaseError:
        return False


def _database(connection: sqlite3.Connection) -> Database:
    return Database(
        create_engine("sqlite://", creator=lambda: connection, poolclass=StaticPool, hide_parameters=True)
    )


def _sqlite(pooled: PoolProxiedConnection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, pooled.dbapi_connection)
