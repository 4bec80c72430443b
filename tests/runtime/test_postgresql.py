import pytest
from pydantic import SecretStr
from sqlalchemy import func, select, text, update

from coursework.tables import Course
from runtime.database import transaction
from runtime.queue import Job, Lane
from tests.conftest import POSTGRES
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
