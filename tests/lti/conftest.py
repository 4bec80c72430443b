import socket
import threading

import pytest
from werkzeug.serving import make_server

from app import create_app
from lti.client import Lms
from sandbox import PracticeLMS
from tests.lti.school import School
from tests.lti.stub import Stub
from views.launching import arrival


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture
def settings(settings, listener):
    """On localhost, which is another site than the practice LMS's 127.0.0.1."""
    return settings.model_copy(update={"public_url": f"http://localhost:{listener.getsockname()[1]}"})


@pytest.fixture
def arrivals(monkeypatch):
    """Every verified launch, with whether cookies worked. These tests stop where the session begins."""
    seen = []

    def arrive(launch, cookies_work):
        seen.append((launch, cookies_work))
        return f"<h1>Arrived in course {launch.context_title}</h1>"

    monkeypatch.setattr(arrival, "arrive", arrive)
    return seen


@pytest.fixture
def tool(settings, database, listener, arrivals):
    """The tool's address, served for real."""
    app = create_app(settings)
    server = make_server("127.0.0.1", 0, app, threaded=True, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield settings.public_url
    server.shutdown()
    server.server_close()
    app.extensions["markalign"].close()


@pytest.fixture
def lms(database, settings):
    return Lms(database, settings)


@pytest.fixture
def practice():
    with PracticeLMS() as practice:
        yield practice


@pytest.fixture
def open_school(practice, tool, database, settings, arrivals):
    return lambda kind, **options: School(practice, kind, database, settings, arrivals, **options)


@pytest.fixture
def moodle(open_school):
    return open_school("moodle")


@pytest.fixture
def canvas(open_school):
    return open_school("canvas")


@pytest.fixture(params=["moodle", "canvas"])
def school(request, open_school):
    return open_school(request.param)


@pytest.fixture
def stub():
    with Stub() as stub:
        yield stub
