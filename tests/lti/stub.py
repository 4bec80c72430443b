"""A loopback server that says exactly what a test tells it to, and Moodle's recorded traffic to say."""

import json
import threading
from pathlib import Path

from werkzeug import Request, Response
from werkzeug.serving import make_server

from lti.platforms import dialect_of
from lti.registrations import Connection, connect

CAPTURES = Path(__file__).parents[1] / "sandbox" / "captures"
CAPTURED_SITE = "http://127.0.0.1:8711"
CAPTURED_CLIENT = "laxsIPxBOQAHrgz"


class Stub:
    def __init__(self):
        self.routes = {}
        self.requests = []
        self._server = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        request.get_data()
        self.requests.append(request)
        route = self.routes.get(request.full_path) or self.routes.get(request.path)
        return route(request) if route else Response(status=404)

    def say(self, path, body, status=200, headers=None):
        text = body if isinstance(body, str) else json.dumps(body)
        self.routes[path] = lambda request: Response(text, status, headers)

    def capture(self, name):
        return json.loads((CAPTURES / f"{name}.json").read_text().replace(CAPTURED_SITE, self.url))

    def replay(self, exchange):
        """Answer as Moodle did, and return the address that it was asked at."""
        url, reply = exchange["request"]["url"], exchange["response"]
        status = f"{reply['status']} {reply['reason']}"
        self.say(url.removeprefix(self.url), reply["body"], status, reply["headers"])
        return url

    def connect(self, database, settings):
        self.replay(self.capture("token"))
        endpoints = dialect_of("moodle").endpoints(self.url)
        connection = Connection("Stub", "moodle", client_id=CAPTURED_CLIENT, **endpoints)
        return connect(database, settings, connection).id

    def count(self, path):
        return sum(request.path == path for request in self.requests)
