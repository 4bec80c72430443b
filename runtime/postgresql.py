"""Connections to PostgreSQL, with no round trip that the work does not need."""

import select
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Engine, Select, create_engine, event
from sqlalchemy.engine.default import DefaultExecutionContext
from sqlalchemy.exc import DisconnectionError

if TYPE_CHECKING:
    import psycopg

# A server that has vanished, rather than refused, must not hold a thread for the system's two hours.
TIMEOUTS: dict[str, Any] = {"connect_timeout": 5, "keepalives_idle": 20, "tcp_user_timeout": 30_000}


def postgresql_engine(url: URL, **options: Any) -> Engine:
    engine = create_engine(url.set(drivername="postgresql+psycopg"), connect_args=TIMEOUTS, **options)
    event.listen(engine, "connect", _prepare_only_if_direct)
    event.listen(engine, "checkout", _replace_if_hung_up)
    event.listen(engine, "before_cursor_execute", _begin_only_if_needed, named=True)
    return engine


def is_pooled(connection: "psycopg.Connection[Any]") -> bool:
    """PgBouncer greets a client with a made-up process id, since no one process is going to serve it."""
    with connection.transaction():
        served_by = connection.execute("SELECT pg_backend_pid()").fetchone()
    return served_by != (connection.info.backend_pid,)


def _prepare_only_if_direct(connection: "psycopg.Connection[Any]", *_: object) -> None:
    """A pool may give each transaction another server connection, which lacks the last one's statements."""
    if is_pooled(connection):
        connection.prepare_threshold = None


def dsn_of(url: URL) -> str:
    return url.set(drivername="postgresql").render_as_string(hide_password=False)


def has_hung_up(connection: "psycopg.Connection[Any]") -> bool:
    """A server says nothing on an idle connection but goodbye, so there is no need to ask it."""
    if connection.closed:
        return True
    listening = select.poll()
    listening.register(connection, select.POLLIN)
    return bool(listening.poll(0))


def _replace_if_hung_up(connection: "psycopg.Connection[Any]", *_: object) -> None:
    if has_hung_up(connection):
        raise DisconnectionError


def _begin_only_if_needed(cursor: Any, context: DefaultExecutionContext | None, **_: object) -> None:
    """A reading session's SELECTs each see the latest rows, with a transaction around them or without.

    One would cost two round trips, and psycopg drops its prepared statements at every rollback. AUTOCOMMIT
    for the whole session would keep stray writes, and rows can be streamed only within a transaction.
    """
    raw, alone = cursor.connection, context is not None and _is_a_plain_read(context)
    if raw.autocommit != alone and raw.info.transaction_status.name == "IDLE":
        raw.autocommit = alone


def _is_a_plain_read(context: DefaultExecutionContext) -> bool:
    options = context.execution_options
    reading = options.get("writing") is False and isinstance(context.invoked_statement, Select)
    return reading and not options.get("stream_results")
