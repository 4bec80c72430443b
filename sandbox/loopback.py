"""Keeps every request that the practice LMS makes on this machine."""

from typing import Any
from urllib.parse import urlsplit

import requests

HOSTS = ("127.0.0.1", "localhost")
TIMEOUT_SECONDS = 60


def is_loopback(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname in HOSTS and "@" not in parts.netloc


class LoopbackSession(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.trust_env = False

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        # Redirects come through here too.
        if not is_loopback(request.url or ""):
            raise requests.ConnectionError(f"The practice LMS stays on this machine, so not {request.url}")
        kwargs["timeout"] = kwargs.get("timeout") or TIMEOUT_SECONDS
        return super().send(request, **kwargs)
