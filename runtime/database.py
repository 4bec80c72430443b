"""The engine, sessions and column types, alike on SQLite and PostgreSQL."""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from sqlalchemy import (
    JSON,
    BigInteger,
    Connection,
    DateTime,
    Dialect,
    Engine,
    MetaData,
    QueuePool,
    Select,
    Table,
    Text,
    TypeDecorator,
    bindparam,
    create_engine,
    event,
    insert,
    make_url,
    select,
)
from sqlalchemy.exc import DisconnectionError, IntegrityError
from sqlalchemy.orm import DeclarativeBase, Session

from runtime.postgresql import postgresql_engine
from runtime.sqlite_writers import QueueingConnection

MARK_PLACES = 6
SQLITE_WAIT_SECONDS = 30
# Every writer waits while the log is being emptied.
EMPTYING_SECONDS = 0.2
# A request can hold two connections, so the pool can grow to twice the most threads that a process has.
ENGINE_OPTIONS: dict[str, Any] = {
    "poolclass": QueuePool,
    "pool_size": 8,
    "max_overflow": 24,
    "hide_parameters": True,
}


def now() -> datetime:
    return datetime.now(UTC)


def switch_threads_sooner() -> None:
    """A writer gives up the interpreter at every statement, and by default waits 5 ms to get it back."""
    sys.setswitchinterval(0.0005)


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC: SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class ExactMarks(TypeDecorator[Decimal]):
    """Marks as whole millionths: SQLite would keep a decimal as a float."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        return None if value is None else round(value * 10**MARK_PLACES)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value) / 10**MARK_PLACES


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: Moment,
        Decimal: ExactMarks,
        dict[str, Any]: JSON,
        list[str]: JSON,
        list[dict[str, Any]]: JSON,
    }

    @classmethod
    def __table_cls__(cls, *arguments: Any, **options: Any) -> Table:
        # SQLite would hand a deleted row's id to the next one, and an open tab or a job would hit that.
        return Table(*arguments, sqlite_autoincrement=True, **options)


class Database:
    """Hands out sessions. Nothing slow (an LMS, a model) belongs inside a writing one."""

    def __init__(self, source: str | Engine) -> None:
        self.engine = _engine(source) if isinstance(source, str) else source
        self._reading_engine = self.engine.execution_options(writing=False)
        self._writing_engine = self.engine.execution_options(writing=True)

    def reading(self) -> Session:
        return Session(self._reading_engine, expire_on_commit=False)

    def writing(self) -> Session:
        """Use as `with database.writing() as session, session.begin():`."""
        return Session(self._writing_engine, expire_on_commit=False)


@contextmanager
def transaction(session: Session) -> Iterator[None]:
    """Turn a reading session into a writing one for a block, which commits whole or not at all.

    Rows loaded earlier are read again on first use, so the block acts on what is true now.
    """
    session.rollback()
    session.expire_all()
    session.connection(execution_options={"writing": True})
    try:
        yield
        session.flush()
        # A commit whose reply is lost may still have taken effect.
        session.info["may have committed"] = True
        session.commit()
    except BaseException:
        session.rollback()
        raise


def empty_journal(session: Session, patience: float = 0) -> bool:
    """SQLite's write-ahead log keeps old copies of deleted rows. False if someone is still reading those."""
    session.rollback()
    ends = time.monotonic() + patience
    with closing(session.get_bind().engine.raw_connection()) as pooled:
        connection = pooled.dbapi_connection
        while isinstance(connection, QueueingConnection) and not connection.empty_log(EMPTYING_SECONDS):
            if time.monotonic() > ends:
                return False
            time.sleep(4 * EMPTYING_SECONDS)
    return True


Row = TypeVar("Row", bound=Base)


def row_with(session: Session, table: type[Row], **key: object) -> Row | None:
    """The row with this unique key, of which no part is None. Quicker than `Session.get` at asking."""
    row: Row | None = session.scalar(_query_by(table, tuple(key)), key)
    return row


@cache
def _query_by(table: type[Base], names: tuple[str, ...]) -> Select[Any]:
    """Building a simple query costs about as much as running it, so those of a rush are built once."""
    return select(table).filter_by(**{name: bindparam(name) for name in names})


def get_or_create(session: Session, table: type[Row], key: dict[str, Any], **initial: Any) -> Row:
    """The row with this unique key, even if another process is making it at the same moment."""
    if (row := row_with(session, table, **key)) is not None:
        return row
    try:
        with session.begin_nested():
            session.add(row := table(**key, **initial))
    except IntegrityError:
        return session.scalars(select(table).filter_by(**key)).one()
    return row


def insert_rows(session: Session, table: type[Base], rows: list[dict[str, Any]]) -> None:
    """Many rows in one statement, with no object made for each."""
    if rows:
        session.connection().execute(insert(table), rows)


def _engine(address: str) -> Engine:
    url = make_url(address)
    if url.get_backend_name() != "sqlite":
        return postgresql_engine(url, **ENGINE_OPTIONS)
    if url.database and not (file := Path(url.database)).exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(0o600)
    engine = create_engine(
        url, connect_args={"timeout": SQLITE_WAIT_SECONDS, "factory": QueueingConnection}, **ENGINE_OPTIONS
    )
    event.listen(engine, "checkout", _replace_if_moved)
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _replace_if_moved(connection: QueueingConnection, *_: object) -> None:
    """It would go on using the file in its new place, where no other process would look."""
    if connection.has_moved():
        raise DisconnectionError


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    # An acknowledged answer must survive a power cut, so `QueueingConnection.commit` syncs.
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads and then writes fails at once, without waiting, unless it locks first.
    raw = cast(QueueingConnection, connection.connection.dbapi_connection)
    if connection.get_execution_options().get("writing"):
        raw.await_turn()
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        # This one touches no file, so it has no error for SQLAlchemy to translate.
        raw.execute("BEGIN")
