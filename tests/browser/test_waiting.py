"""Pages that say what waits for the close reading, and notice when it is done."""

import re

import pytest
from playwright.sync_api import expect

from coursework.tables import Passback
from runtime import heartbeats
from scoring.findings import Stage
from tests.browser.pages import follow
from tests.live import assert_accessible
from tests.views.desk.marker import proposed_class, wordings

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    "links", [(), ("Mark",), ("Mark", "Start question 1")], ids=["class", "mark", "desk"]
)
def test_a_page_follows_the_close_reading(live, page, links):
    live.worker.stop()  # The test plays its part.
    lms_activity, teacher, activity = live.classroom(passback=Passback.PROVISIONAL)
    answers = proposed_class(live, activity, wordings(3))
    for answer in answers:
        live.set(answer, awaited_stage=Stage.CLOSE)
    heartbeats.beat(live.session, "host:1", 0)
    frame = live.open(page, lms_activity, teacher)
    for link in links:
        follow(frame, link, exact=True)
    expect(frame.get_by_text("waiting for the close reading")).to_be_visible()
    assert_accessible(page, frame)
    for answer in answers:
        live.set(answer, awaited_stage=None)
    expect(frame.get_by_text(re.compile("waiting for the close reading|has stopped"))).to_have_count(0)
