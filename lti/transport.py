"""The one way out to an LMS: known origins only, within a total time and a size."""

import threading
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from http.cookiejar import DefaultCookiePolicy
from importlib.metadata import version
from typing import Any
from urllib.parse import urljoin

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from lti.addresses import origin_of
from lti.errors import LmsError, Reason

SECONDS = 20.0
# Moodle sends a roster in one piece, at about 300 bytes a person.
MAX_BYTES = 32 * 2**20
MAX_REDIRECTS = 3
MAX_RETRY_AFTER = 3600
CHUNK_BYTES = 2**16


@dataclass(frozen=True, repr=False)
class LmsReply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    next_url: str | None = None

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def error(self, reason: Reason) -> LmsError:
        try:
            wait = min(Retry().parse_retry_after(self.headers.get("Retry-After", "")), MAX_RETRY_AFTER)
        except InvalidHeader:
            wait = None
        return LmsError(reason, self.status, wait)


class _Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        # Hosted Canvas refuses requests that do not name their sender.
        self.headers["User-Agent"] = f"Markalign/{version('markalign')}"
        # Schools on one host must not share cookies, and a .netrc file must not replace a bearer token.
        self.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self.auth = lambda request: request

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even when told not to follow a redirect, requests would read its body without limit."""


class Transport:
    def __init__(self, seconds: float = SECONDS, max_bytes: int = MAX_BYTES) -> None:
        self._seconds = seconds
        self._max_bytes = max_bytes
        self._session = _Session()

    def request(self, method: str, url: str, origins: Collection[str], **options: Any) -> LmsReply:
        """Any status is a reply. Only a GET is redirected, and only within its own origin."""
        deadline = time.monotonic() + self._seconds
        for _ in range(MAX_REDIRECTS + 1):
            origin = origin_of(url)
            if origin is None or origin not in origins:
                raise LmsError(Reason.FORBIDDEN_ADDRESS)
            reply = self._within(deadline, method, url, options)
            if method != "GET" or reply.status // 100 != 3 or "Location" not in reply.headers:
                return reply
            url, origins = urljoin(url, reply.headers["Location"]), [origin]
        raise LmsError(Reason.BAD_REPLY)

    def _within(self, deadline: float, method: str, url: str, options: dict[str, Any]) -> LmsReply:
        """A socket's time-out restarts with every byte and leaves out DNS, so a thread does the waiting."""
        outcome: Future[LmsReply] = Future()

        def exchange() -> None:
            try:
                outcome.set_result(self._exchange(deadline, method, url, options))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=exchange, daemon=True).start()
        try:
            return outcome.result(timeout=deadline - time.monotonic())
        except (OSError, HTTPError):
            raise LmsError(Reason.UNREACHABLE) from None

    def _exchange(self, deadline: float, method: str, url: str, options: dict[str, Any]) -> LmsReply:
        with self._session.request(method, url, stream=True, timeout=self._seconds, **options) as response:
            body = bytearray()
            while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
                body += chunk
                if len(body) > self._max_bytes:
                    raise LmsError(Reason.BAD_REPLY, response.status_code)
                if time.monotonic() > deadline:
                    raise TimeoutError
            following = response.links.get("next", {}).get("url")
            next_url = following and urljoin(url, following)
            return LmsReply(response.status_code, response.headers, bytes(body), next_url)
