"""A browser for a crowd. It shares the cores with what it measures, so it does far less than `requests`."""

import html
import json
import re
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

from benchmarks.drills.connection import Connection
from sandbox.courses import Activity
from sandbox.loopback import is_loopback
from sandbox.records import Person

TIMEOUT_SECONDS = 60
MOST_REDIRECTS = 5
HIDDEN = re.compile(r"""<input type="hidden" name="([^"]*)" value=(?:"([^"]*)"|'([^']*)')""")
FORM = "application/x-www-form-urlencoded"


class FailedError(Exception):
    """A request that got no reply, or not the one that its sender wanted."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    text: str
    location: str | None
    seconds: float

    def find(self, pattern: str) -> str:
        if (match := re.search(pattern, self.text, re.DOTALL)) is None:
            raise FailedError(f"{self} lacks {pattern}")
        return html.unescape(match[1])

    @property
    def hidden(self) -> dict[str, str]:
        return {name: html.unescape(double or single) for name, double, single in HIDDEN.findall(self.text)}

    @property
    def json(self) -> Any:
        return json.loads(self.text)

    def __str__(self) -> str:
        return f"{self.status} from {re.sub('^/v/[^/]+', '', urlsplit(self.url).path)}"


class Client(AbstractContextManager["Client"]):
    """One person's tab. It keeps cookies and connections, and appends each reply's status to `statuses`."""

    def __init__(self, statuses: list[int] | None = None) -> None:
        self.statuses = [] if statuses is None else statuses
        self.root = self._form_token = ""
        self._cookies: dict[str, dict[str, str]] = {}
        self._connections: dict[str, Connection] = {}

    def __exit__(self, *_: object) -> None:
        self.hang_up()

    def hang_up(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def launch(self, lms_activity: Activity, person: Person) -> Reply:
        """The whole of an LTI launch. Paths are then relative to the visit, such as "/class"."""
        course, self._cookies = lms_activity.course, {}
        page = self.get(course.site.page_url(person, course, f"/activities/{lms_activity.id}/launch"))
        for _step in ("login", "launch"):
            page = self.follow(self.post(page.find('action="([^"]+)"'), page.hidden), page.hidden)
        self._form_token = page.find('data-form-token="([^"]+)"')
        self.root = "/".join(page.url.split("/")[:5])
        return page

    def get(self, url: str) -> Reply:
        return self.follow(self.send("GET", url))

    def post(self, url: str, form: Mapping[str, Any]) -> Reply:
        return self.send("POST", url, urlencode(form).encode(), {"Content-Type": FORM})

    def post_json(self, url: str, value: object) -> Reply:
        headers = dict.fromkeys(("Content-Type", "Accept"), "application/json")
        return self.send("POST", url, json.dumps(value).encode(), headers)

    def follow(self, reply: Reply, form: Mapping[str, str] | None = None) -> Reply:
        for _ in range(MOST_REDIRECTS):
            if reply.location is None:
                break
            url = urljoin(reply.url, reply.location)
            reply = self.post(url, form or {}) if reply.status == 307 else self.send("GET", url)
        return reply

    def send(
        self, method: str, url: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        if url.startswith("/"):
            url = urljoin(self.root, url) if url.startswith("/v/") else self.root + url
        if not is_loopback(url):
            raise ValueError(f"A drill stays on this machine, so not {url}")
        parts = urlsplit(url)
        cookies = self._cookies.setdefault(parts.netloc, {})
        if parts.netloc not in self._connections:
            self._connections[parts.netloc] = Connection(parts.port or 80, TIMEOUT_SECONDS)
        usual = {"Host": parts.netloc, "X-Form-Token": self._form_token}
        usual["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items() if value)
        connection, began = self._connections[parts.netloc], time.monotonic()
        try:
            raw = connection.request(
                method, f"{parts.path}?{parts.query}", {**usual, **(headers or {})}, body or b""
            )
        except OSError as error:
            self.hang_up()
            raise FailedError(f"no reply ({type(error).__name__})") from error
        for cookie in (value for name, value in raw.headers if name == "set-cookie"):
            name, _, value = cookie.partition(";")[0].partition("=")
            cookies[name] = value
        self.statuses.append(raw.status)
        text, location = raw.body.decode(errors="replace"), dict(raw.headers).get("location")
        reply = Reply(url, raw.status, text, location, time.monotonic() - began)
        if reply.status >= 400:
            raise FailedError(str(reply))
        return reply


def server_errors(statuses: list[int]) -> Counter[int]:
    return Counter(status for status in statuses if status >= 500)
