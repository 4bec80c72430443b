"""Each LMS's public keys: cached, and fetched again as soon as a launch names a new one."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from jwt import PyJWK, PyJWTError

from lti.errors import LmsError, Reason
from lti.reply_schemas import KeySet, parse
from lti.tables import Registration
from lti.transport import LmsReply, Transport

ALGORITHM = "RS256"
FRESH_SECONDS = 3600
# After a fetch that did not help, so that made-up key ids cannot turn the tool against the LMS.
PAUSE_SECONDS = 2


@dataclass
class _CachedKeys:
    lock: threading.Lock = field(default_factory=threading.Lock)
    keys: dict[str, PyJWK] = field(default_factory=dict)
    fresh_until: float = float("-inf")
    paused_until: float = float("-inf")

    def get(self, kid: str) -> PyJWK | None:
        return self.keys.get(kid) if time.monotonic() < self.fresh_until else None


class PlatformKeys:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._cached: dict[str, _CachedKeys] = {}

    def find(self, lms: Registration, kid: str) -> PyJWK | None:
        cached = self._cached.setdefault(lms.keys_url, _CachedKeys())
        if key := cached.get(kid):
            return key
        with cached.lock:
            if cached.get(kid) is None and time.monotonic() >= cached.paused_until:
                self._refresh(cached, lms, kid)
        if time.monotonic() >= cached.fresh_until:
            raise LmsError(Reason.UNREACHABLE)
        return cached.get(kid)

    def fetch(self, lms: Registration) -> tuple[dict[str, PyJWK], LmsReply]:
        reply = self._transport.request("GET", lms.keys_url, lms.origins)
        if not reply.ok:
            raise reply.error(Reason.LMS_FAULT)
        keys = {}
        for description in parse(KeySet, reply).keys:
            # Keys for other algorithms are no use to us, and no reason to refuse the rest.
            with suppress(PyJWTError, KeyError, TypeError, ValueError):
                keys[description["kid"]] = PyJWK(description, ALGORITHM)
        return keys, reply

    def _refresh(self, cached: _CachedKeys, lms: Registration, kid: str) -> None:
        try:
            cached.keys, _ = self.fetch(lms)
            cached.fresh_until = time.monotonic() + FRESH_SECONDS
        finally:
            if cached.get(kid) is None:
                cached.paused_until = time.monotonic() + PAUSE_SECONDS
