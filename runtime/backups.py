"""A backup is one SQLite file whichever database is in use, so it can also move between the two."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import JSON, Connection, Table, Text, cast, column, delete, func, insert, select, table
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from runtime.database import Base, Database
from runtime.schema import stored_revision, upgrade

ROWS_AT_ONCE = 500


class BackupError(Exception):
    pass


def write_backup(database: Database, file: Path) -> None:
    """One moment of a database that may be in use. The file appears whole or not at all."""
    try:
        with TemporaryDirectory(dir=file.parent, prefix=".markalign-") as folder:
            draft = Path(folder, "backup.db")
            (_copy_sqlite if database.engine.dialect.name == "sqlite" else _copy_postgresql)(database, draft)
            draft.chmod(0o600)
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(file)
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
    with (
        TemporaryDirectory(dir=scratch) as folder,
        _sqlite(shutil.copyfile(file, Path(folder, "db"))) as copy,
    ):
        if not _is_sound(copy):
            raise BackupError(f"{file} is damaged, or is not a Markalign backup. Nothing was changed.")
        upgrade(copy)
        with copy.engine.connect() as connection:
            yield connection


def replace_rows(source: Connection, session: Session) -> None:
    """Within the session's transaction, make its database hold exactly the source's rows."""
    target, tables = session.connection(), Base.metadata.sorted_tables
    for each in reversed(tables):
        target.execute(delete(each))
    for each in tables:
        _copy_rows(each, source, target)
        if target.dialect.name == "postgresql" and (key := each.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(each.name, key.name)
            target.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))


def _copy_sqlite(database: Database, file: Path) -> None:
    with closing(database.engine.raw_connection()) as connection:
        connection.cursor().execute("VACUUM INTO ?", (str(file),))


def _copy_postgresql(database: Database, file: Path) -> None:
    snapshot = database.engine.execution_options(isolation_level="REPEATABLE READ")
    with _sqlite(file) as copy, snapshot.connect() as source:
        upgrade(copy)
        with copy.writing() as session, session.begin():
            replace_rows(source, session)


def _copy_rows(rows_of: Table, source: Connection, target: Connection) -> None:
    # JSON goes across as text, or SQL's NULL would arrive as JSON's null.
    json = {each.name for each in rows_of.c if isinstance(each.type, JSON)}
    read = [(cast(each, Text) if each.name in json else each).label(each.name) for each in rows_of.c]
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


@contextmanager
def _sqlite(file: Path) -> Iterator[Database]:
    database = Database(f"sqlite:///{file}")
    try:
        yield database
    finally:
        database.engine.dispose()
