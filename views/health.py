"""What an operator's machines watch: life, readiness, Prometheus metrics, and a log line for each request."""

import hmac
import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from flask import Blueprint, Response, abort, g, jsonify, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy.exc import DBAPIError

from jobs.backlog import backlog, task_ages
from runtime import heartbeats
from runtime.schema import NewerSchemaError, is_current
from views.common.access import public
from views.common.context import db, services

blueprint = Blueprint("health", __name__)
log = logging.getLogger(__name__)

THIS_PROCESS = CollectorRegistry()
REQUESTS = Counter("markalign_requests", "Requests served.", ["page", "status"], registry=THIS_PROCESS)
SECONDS = Histogram(
    "markalign_request_seconds",
    "Time taken to serve a request.",
    ["page"],
    buckets=(0.025, 0.1, 0.2, 0.3, 1, 3, 10),
    registry=THIS_PROCESS,
)


@blueprint.get("/health")
@public
def alive() -> Response:
    """Asks nothing of the database: restarting the web server would not mend that."""
    return jsonify(status="alive")


@blueprint.get("/ready")
@public
def ready() -> tuple[Response, int]:
    try:
        if is_current(services().database):
            return jsonify(status="ready"), 200
    except DBAPIError:
        return jsonify(status="the database cannot be reached"), 503
    except NewerSchemaError:
        pass
    return jsonify(status="the database belongs to another version"), 503


@blueprint.get("/metrics")
@public
def metrics() -> Response:
    token = services().settings.metrics_token
    sent = request.headers.get("Authorization", "").encode()
    if token is None or not hmac.compare_digest(sent, f"Bearer {token.get_secret_value()}".encode()):
        abort(404)
    every_process = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    requests = MultiProcessCollector(None) if every_process else THIS_PROCESS  # type: ignore[no-untyped-call]
    return Response(generate_latest(requests) + generate_latest(_Install()), content_type=CONTENT_TYPE_LATEST)


def start_clock() -> None:
    g.began = time.perf_counter()


def count(response: Response) -> Response:
    """The page's name stands for its address, which could hold a secret or a search for a student."""
    page, seconds = request.endpoint or "unknown", time.perf_counter() - g.get("began", time.perf_counter())
    # Counts are kept in files. No room for one is no reason to fail the request.
    with suppress(OSError):
        requests, durations = _metrics_of(page, response.status_code)
        requests.inc()
        durations.observe(seconds)
    fields = {
        "page": page,
        "method": request.method,
        "status": response.status_code,
        "ms": round(seconds * 1000),
    }
    if "visitor" in g:
        fields["member"] = g.visitor.actor.member_id
    routine = request.blueprint == blueprint.name or page == "static"
    log.log(logging.DEBUG if routine else logging.INFO, "request", extra={"fields": fields})
    return response


@cache
def _metrics_of(page: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(page, status), SECONDS.labels(page)


class _Install(Collector):
    """Read from the database and the queue, so every process on every machine reports the same."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        owed, ages, workers = backlog(services()), task_ages(services()), heartbeats.living(db())
        for name, meaning, value in (
            ("workers", "Workers heard from in the last minute.", len(workers)),
            ("failing_jobs", "Jobs whose last try failed.", sum(each.failing_jobs for each in workers)),
            ("unscored_answers", "Answers that await a proposal.", owed.unscored_answers),
            ("quick_proposals", "Answers that await the close reading.", owed.quick_proposals),
            ("stopped_stages", "Stages of scoring that fail.", sum(len(w.stopped_stages) for w in workers)),
            ("retrying_deliveries", "Grades that failed and will be sent again.", owed.retrying_deliveries),
            ("overdue_delivery_seconds", "How late the latest grade is.", owed.overdue_delivery_seconds),
        ):
            yield GaugeMetricFamily(f"markalign_{name}", meaning, value)
        for name, meaning, label, values in (
            ("deliveries", "Grades that are not in the gradebook.", "state", owed.deliveries),
            ("queue_tasks", "Tasks that are queued.", "lane", {lane: len(a) for lane, a in ages.items()}),
            (
                "queue_age_seconds",
                "How long the oldest queued task has waited.",
                "lane",
                {lane: max(a, default=0) for lane, a in ages.items()},
            ),
        ):
            yield _labelled(name, meaning, label, values)


def _labelled(name: str, meaning: str, label: str, values: Mapping[Any, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"markalign_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family
