import fcntl
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import exc, text

from runtime import database as databases
from runtime.database import Database, transaction


@pytest.fixture
def counter(tmp_path):
    database = Database(f"sqlite:///{tmp_path / 'count.db'}")
    with database.writing() as session, session.begin():
        session.execute(text("create table counter as select 0 as count"))
    yield database
    database.engine.dispose()


def add_one(database):
    with database.reading() as session, transaction(session):
        count = session.scalar(text("select count from counter")) + 1
        session.execute(text("update counter set count = :count"), {"count": count})
    return count


def is_taken(tmp_path):
    """As another process would find it."""
    with (tmp_path / "count.db-turn").open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_writers_queue_without_sqlites_own_waiting(counter):
    connections = [counter.engine.raw_connection() for _ in range(8)]
    for connection in connections:
        connection.execute("PRAGMA busy_timeout=0")
    for connection in connections:
        connection.close()
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(add_one, [counter] * 40)) == list(range(1, 41))


@pytest.mark.parametrize("ending", ["commit", "rollback", "close", "invalidate"])
def test_the_turn_ends_with_the_transaction(counter, tmp_path, ending):
    with counter.writing() as session:
        session.execute(text("select 1"))
        with session.begin_nested():
            session.execute(text("select 1"))
        assert is_taken(tmp_path)
        getattr(session, ending)()
        assert not is_taken(tmp_path)
    assert add_one(counter) == 1


def test_readers_take_no_turn(counter, tmp_path):
    with counter.reading() as session:
        session.execute(text("select count from counter"))
        assert not is_taken(tmp_path)


def test_waiting_has_an_end(counter, monkeypatch):
    monkeypatch.setattr(databases, "SQLITE_WAIT_SECONDS", 0.05)
    impatient = Database(str(counter.engine.url))
    with counter.writing() as session, pytest.raises(exc.TimeoutError):
        session.execute(text("select 1"))
        add_one(impatient)
    assert add_one(impatient) == 1
    impatient.engine.dispose()


def test_a_commit_syncs_the_log_before_it_returns_but_outside_the_turn(counter, tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((file.name, is_taken(tmp_path))))
    add_one(counter)
    assert synced == [(str(tmp_path / "count.db-wal"), False)]
