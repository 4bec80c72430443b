import time

import pytest
from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr
from sqlalchemy import select, text

from coursework.tables import Delivery, DeliveryState
from runtime import heartbeats, queue
from runtime.database import transaction

TOKEN = "a-token-for-metrics"


def read_metrics(page):
    families = text_string_to_metric_families(page)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_ready_means_a_database_of_this_version(world):
    client = world.app.test_client()
    assert client.get("/ready").status_code == 200
    with transaction(world.session):
        world.session.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    assert (client.get("/ready").status_code, client.get("/health").status_code) == (503, 200)


@pytest.mark.parametrize(
    ("token", "sent"), [(None, ""), (None, "Bearer None"), (TOKEN, ""), (TOKEN, "Bearer é")]
)
def test_metrics_are_closed_without_the_token(world, settings, token, sent):
    settings.metrics_token = token and SecretStr(token)
    assert world.app.test_client().get("/metrics", headers={"Authorization": sent}).status_code == 404


def test_metrics_show_the_queues_age_and_failed_deliveries(world, settings, monkeypatch):
    settings.metrics_token = SecretStr(TOKEN)
    activity = world.activity()
    with monkeypatch.context() as patch:
        patch.setattr(queue, "time", type("Clock", (), {"time": lambda: time.time() - 600}))
        for _ in range(3):
            world.submit(activity, "Oxygen")
    refused, retrying, _ = world.session.scalars(select(Delivery)).all()
    world.set(refused, state=DeliveryState.REFUSED)
    world.set(retrying, failures=2)
    heartbeats.beat(world.session, "host:1", failing_jobs=4)
    page = world.app.test_client().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    metrics = read_metrics(page.text)
    assert metrics["markalign_queue_age_seconds", "scoring"] >= 600
    assert metrics["markalign_queue_age_seconds", "chores"] == 0
    assert [metrics["markalign_deliveries", state] for state in ("refused", "waiting", "conflict")] == [
        1,
        2,
        0,
    ]
    single = ("retrying_deliveries", "unscored_answers", "workers", "failing_jobs")
    assert [metrics[f"markalign_{name}",] for name in single] == [1, 3, 1, 4]
