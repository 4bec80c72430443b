"""The tool asks Canvas for room."""

import pytest

pytestmark = pytest.mark.browser


def test_a_short_frame_grows_to_the_height_of_the_window(live, page):
    lms_activity, teacher, _ = live.classroom("canvas")
    page.set_viewport_size({"width": 1000, "height": 1000})
    page.route("**/*.css", shorten_the_frame)
    frame = live.open(page, lms_activity, teacher)
    live.until(lambda: frame.evaluate("window.innerHeight") > 600)


def shorten_the_frame(route):
    response = route.fetch()
    route.fulfill(response=response, body=response.text() + "#tool { flex: none; height: 450px; }")
