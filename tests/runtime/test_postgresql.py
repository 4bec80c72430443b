import pytest
from pydantic import SecretStr
from sqlalchemy import func, select, text, update

from coursework.tables import Course
from runtime.database import transaction
from runtime.queue import Job, Lane
from tests.conftest import PGBOUNCER, POSTGRES
from tests.views.test_health import TOKEN

pytestmark = pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL")

TRANSACTION_BEGAN = select(func.now())


def end_other_connections(world):
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    world.session.execute(
        text(f"SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE {others}")
    )


def test_nothing_fails_on_a_connection_from_before_a_restart(world, settings):
    settings.metrics_token = SecretStr(TOKEN)
    client, queue = world.app.test_client(), world.services.queue
    for number in (1, 2):
        assert client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
        queue.push(Job.IMPORT, number)
        end_other_connections(world)
    assert len(queue.queued_times(Lane.CHORES)) == 2


def test_reading_opens_no_transaction_and_writing_does(world):
    session = world.session
    assert session.scalar(TRANSACTION_BEGAN) != session.scalar(TRANSACTION_BEGAN)
    with transaction(session):
        assert session.scalar(TRANSACTION_BEGAN) == session.scalar(TRANSACTION_BEGAN)


def test_a_write_outside_a_transaction_is_not_kept(world):
    course = world.course()
    world.session.scalar(TRANSACTION_BEGAN)
    world.session.execute(update(Course).values(title="Stray"))
    world.refresh()
    assert course.title == "Biology"


def test_a_reading_session_can_stream(world):
    ids = [world.course().id for _ in range(3)]
    world.session.scalar(TRANSACTION_BEGAN)
    streamed = world.session.scalars(select(Course.id).order_by(Course.id).execution_options(yield_per=1))
    assert [world.session.scalar(select(Course.id).filter_by(id=each)) for each in streamed] == ids


def test_a_statement_can_be_repeated_on_several_connections(world):
    """psycopg prepares one at its sixth use, and PgBouncer may hand the next use to another connection."""
    course = world.course()
    with world.services.session() as one, world.services.session() as other:
        for session in [one, other] * 8:
            assert session.scalar(select(Course.id)) == course.id
    for number in range(8):
        for job in (Job.IMPORT, Job.DELIVER):
            world.services.queue.push(job, number)
    assert [len(world.services.queue.queued_times(lane)) for lane in (Lane.CHORES, Lane.LMS)] == [8, 8]


def test_a_worker_waits_to_be_notified_only_where_it_can_be(world):
    assert {huey.storage.blocking for huey in world.services.queue.lanes.values()} == {not PGBOUNCER}
