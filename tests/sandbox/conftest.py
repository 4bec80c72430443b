import pytest

from sandbox import PracticeLMS
from tests.sandbox.probe import Probe, School


@pytest.fixture
def lms():
    with PracticeLMS() as running:
        yield running


@pytest.fixture(scope="package")
def probe():
    tool = Probe()
    yield tool
    tool.server.shutdown()


@pytest.fixture
def moodle(lms, probe):
    return School(lms, probe, "moodle")


@pytest.fixture
def canvas(lms, probe):
    return School(lms, probe, "canvas")


@pytest.fixture(params=["moodle", "canvas"])
def school(request, lms, probe):
    return School(lms, probe, request.param)
