"""Bounds on what a request may bring, and on how often one person may ask."""

import json
import time
from threading import Lock
from typing import Any

from cachetools import TTLCache
from flask import Flask, Request, abort, g, request
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import TooManyRequests
from werkzeug.formparser import FormDataParser
from werkzeug.routing import IntegerConverter

# Far above the longest set of answers. An upload raises its own limit.
MAX_REQUEST_BYTES = 8 * 2**20
MAX_FORM_FIELDS = 10_000
MAX_JSON_DEPTH = 32
# For each person in each web process: several times what the fastest marker's keys, autosave and polling ask.
BURST = 600
REQUESTS_A_SECOND = 20


def set_limits(app: Flask) -> None:
    """Call this after `access.guard`, which finds out who is asking."""
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        MAX_FORM_PARTS=MAX_FORM_FIELDS,
    )
    app.request_class = _Request
    app.json = _Json(app)
    app.url_map.converters["int"] = _RowId
    pace = RateLimit(BURST, REQUESTS_A_SECOND)

    @app.before_request
    def check() -> None:
        if "\0" in request.path or b"%00" in request.query_string:
            abort(400)
        if "visitor" in g and not pace.allows(g.visitor.actor.member_id):
            raise TooManyRequests(retry_after=1)


class RateLimit:
    """A token bucket for each person. Addresses are no guide, since a class shares one."""

    def __init__(self, burst: int, a_second: float) -> None:
        self._burst, self._a_second = burst, a_second
        # A bucket that has had time to fill is the same as none.
        self._buckets: TTLCache[int, tuple[float, float]] = TTLCache(100_000, burst / a_second)
        self._lock = Lock()

    def allows(self, member_id: int) -> bool:
        with self._lock:
            moment = time.monotonic()
            tokens, then = self._buckets.get(member_id, (self._burst, moment))
            tokens = min(self._burst, tokens + (moment - then) * self._a_second)
            allowed = tokens >= 1
            self._buckets[member_id] = tokens - allowed, moment
        return allowed


def _storable(text: str) -> str:
    """Text pasted from a PDF can hold a NUL or half a character, which its writer cannot see to mend."""
    return text.replace("\0", "").encode(errors="replace").decode()


class _RowId(IntegerConverter):
    """Short enough for either database's integers to be compared with it."""

    regex = "[0-9]{1,10}"


class _Forms(FormDataParser):
    def parse(self, *args: Any, **options: Any) -> Any:
        stream, form, files = super().parse(*args, **options)
        return stream, type(form)((name, _storable(value)) for name, value in form.items(multi=True)), files


class _Request(Request):
    form_data_parser_class = _Forms


class _Json(DefaultJSONProvider):
    """A ValueError here becomes a 400."""

    def loads(self, s: str | bytes, **options: Any) -> Any:
        try:
            return _bounded(json.loads(s, parse_constant=int, **options), MAX_JSON_DEPTH)
        except RecursionError:
            raise ValueError("nested too deeply") from None


def _bounded(value: Any, depth: int) -> Any:
    if depth < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {_storable(key): _bounded(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_bounded(item, depth - 1) for item in value]
    return _storable(value) if isinstance(value, str) else value
