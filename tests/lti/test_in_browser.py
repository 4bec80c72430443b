"""Launches in Chromium, inside another site's frame, through each way of keeping the login's secret."""

import pytest
from playwright.sync_api import expect

from lti.invitations import invite
from sandbox.registration import begin
from tests.browser.pages import LOADED
from views.launching import launch

pytestmark = pytest.mark.browser

ARRIVED = "Arrived in course Biology"


@pytest.fixture
def unpartitioned(monkeypatch):
    """As in a browser that does not know `Partitioned`: the frame gets no cookie, a window does."""
    forms = launch._cookie_forms
    monkeypatch.setattr(
        launch,
        "_cookie_forms",
        lambda login: {name: form | {"partitioned": False} for name, form in forms(login).items()},
    )


def open_activity(page, school):
    page.goto(school.site.page_url(school.student, school.course, f"/activities/{school.activity.id}"))
    return page.frame_locator("#tool")


def test_a_partitioned_cookie_works_in_two_tabs(page, moodle, canvas, arrivals):
    frames = [open_activity(page, moodle), open_activity(page.context.new_page(), canvas)]
    for frame in frames:
        expect(frame.get_by_text(ARRIVED)).to_be_visible()
    assert {(each.platform, cookies) for each, cookies in arrivals} == {("moodle", True), ("canvas", True)}


def test_canvas_keeps_the_secret_when_cookies_fail(page, canvas, arrivals, unpartitioned):
    expect(open_activity(page, canvas).get_by_text(ARRIVED)).to_be_visible()
    assert [cookies for _, cookies in arrivals] == [False]


def test_canvass_page_keeps_it_when_the_named_frame_is_missing(page, canvas, arrivals, unpartitioned):
    parameters = canvas.site.login_parameters
    canvas.site.login_parameters = lambda login: parameters(login) | {"lti_storage_target": "missing"}
    expect(open_activity(page, canvas).get_by_text(ARRIVED)).to_be_visible()
    assert [cookies for _, cookies in arrivals] == [False]


def test_a_new_window_is_the_last_resort(page, school, arrivals, unpartitioned):
    # Moodle offers no storage. Canvas's mobile apps offer it, and then do not answer.
    page.add_init_script("addEventListener('message', (event) => event.stopImmediatePropagation())")
    frame = open_activity(page, school)
    button = frame.get_by_role("button", name="Open in a new window")
    button.evaluate(LOADED)
    with page.expect_popup() as popup:
        button.click()
    expect(popup.value.get_by_text(ARRIVED)).to_be_visible()
    expect(frame.get_by_text("has opened in a new window")).to_be_visible()
    assert [cookies for _, cookies in arrivals] == [True]


def test_a_problem_shows_inside_an_unknown_lms(page, practice, moodle):
    moodle.tool.client_id = "not-registered"
    expect(open_activity(page, moodle).get_by_role("alert")).to_contain_text("not connected")


def test_registration_tells_the_lms_to_close_its_frame(page, practice, stub, tool, database, settings):
    url = begin(practice.add_site("moodle"), invite(database, settings, "College"))
    listener = "<script>onmessage = (event) => document.title = event.data.subject</script>"
    stub.say("/", f'{listener}<iframe src="{url}"></iframe>', headers={"Content-Type": "text/html"})
    page.goto(stub.url)
    expect(page).to_have_title("org.imsglobal.lti.close")
