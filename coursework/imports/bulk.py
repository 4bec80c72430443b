"""Inserts that go straight to the driver. SQLAlchemy's work on each row would double the time under lock."""

from collections.abc import Mapping, Sequence

from sqlalchemy.orm import Session

from runtime.database import Base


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
    if rows:
        connection.exec_driver_sql(f"INSERT INTO {table.__tablename__} ({names}) VALUES ({places})", rows)
