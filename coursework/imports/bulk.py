"""Inserts that go straight to the driver. SQLAlchemy's work on each row would double the time under lock."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from runtime.database import Base

CACHE_KILOBYTES = 64_000


def raw_values(session: Session, table: type[Base], values: Mapping[str, object]) -> tuple[object, ...]:
    """Marks, times and JSON as the driver takes them, to be shared by many rows."""
    dialect = session.connection().dialect
    types = (table.__table__.columns[name].type.dialect_impl(dialect) for name in values)
    converters = (column_type.bind_processor(dialect) for column_type in types)
    return tuple(convert(v) if convert else v for convert, v in zip(converters, values.values(), strict=True))


def insert_raw(
    session: Session, table: type[Base], columns: Sequence[str], rows: Sequence[tuple[object, ...]]
) -> None:
    """No default is applied, so name every column that needs a value."""
    connection = session.connection()
    names = ", ".join(map(connection.dialect.identifier_preparer.quote, columns))
    places = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * len(columns))
    if not rows:
        return
    with _roomy_cache(connection):
        connection.exec_driver_sql(f"INSERT INTO {table.__tablename__} ({names}) VALUES ({places})", rows)


@contextmanager
def _roomy_cache(connection: Connection) -> Iterator[None]:
    """In its usual 2 MB, SQLite writes each page of a growing index to disk again and again."""
    if connection.dialect.name != "sqlite":
        yield
        return
    usual = connection.exec_driver_sql("PRAGMA cache_size").scalar()
    connection.exec_driver_sql(f"PRAGMA cache_size=-{CACHE_KILOBYTES}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA cache_size={usual}")
