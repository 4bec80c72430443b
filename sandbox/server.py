"""The practice LMS as a server on a loopback port, in a thread of the calling process."""

import threading
from typing import Any, Self

from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from sandbox.canvas import CanvasSite
from sandbox.moodle import MoodleSite
from sandbox.site import Site
from sandbox.views import create_app

DIALECTS: dict[str, type[MoodleSite | CanvasSite]] = {"moodle": MoodleSite, "canvas": CanvasSite}
SCHOOLS = {"moodle": "Alder Vale College", "canvas": "Birch Harbour School"}


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """Addresses hold login hints and registration tokens."""


class _Server(ThreadedWSGIServer):
    request_queue_size = 1024  # A whole class may launch at once.


class PracticeLMS:
    """Any number of sites behind one address. Serve the tool on `localhost` to make it third-party."""

    def __init__(self, port: int = 0, seed: int = 0) -> None:
        self.sites: dict[str, Site] = {}
        self._seed = seed
        self._server = _Server("127.0.0.1", port, create_app(self.sites), _QuietHandler)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def add_site(self, kind: str, name: str | None = None, slug: str | None = None) -> Site:
        """A new school on "moodle" or "canvas"."""
        dialect = DIALECTS[kind]
        slug = slug or (f"{kind}{len(self.sites) + 1}" if kind in self.sites else kind)
        if slug in self.sites:
            raise ValueError(f"There is already a site at /{slug}")
        self.sites[slug] = dialect(self.url, slug, name or SCHOOLS[kind], self._seed)
        return self.sites[slug]

    def start(self) -> Self:
        self._thread.start()
        return self

    def stop(self) -> None:
        for site in self.sites.values():
            site.faults.stopping.set()
        if self._thread.is_alive():
            self._server.shutdown()
            self._thread.join()
        self._server.server_close()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
