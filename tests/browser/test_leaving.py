"""What an open page does when its person signs out, or someone else launches in the browser."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from coursework.tables import Draft, Role, Visit
from tests.browser.pages import follow
from tests.browser.test_student import STORED, begin, box, draft, state, storing_page  # noqa: F401
from tests.live import assert_accessible
from tests.world import RIGHT
from views.common import cookies
from views.launching import launch

pytestmark = pytest.mark.browser


@pytest.fixture(params=["cookies", "no cookies"])
def room(request, live, monkeypatch):
    lms_activity, teacher, _ = live.classroom("canvas")
    if request.param == "no cookies":
        monkeypatch.setattr(launch, "_cookie", lambda login: None)
        monkeypatch.setattr(cookies, "keep_browser_id", lambda response, browser_id: None)
    return lms_activity, teacher, lms_activity.course.enrol("Ana García")


def signed_out(frame):
    return frame.get_by_role("heading", name="You are signed out")


def visits(live):
    """The roles of those begun in Chromium: the first is from setting the course up."""
    live.refresh()
    return live.session.scalars(select(Visit.role).order_by(Visit.expires_at)).all()[1:]


def test_a_students_launch_empties_the_teachers_tabs(live, page, room):
    lms_activity, teacher, ana = room
    frames = [live.open(tab, lms_activity, teacher) for tab in (page, page.context.new_page())]
    follow(frames[0], "History")
    assert visits(live) == [Role.INSTRUCTOR] * 2
    expect(box(live.open(page.context.new_page(), lms_activity, ana))).to_be_visible()
    assert visits(live) == [Role.STUDENT]
    for frame in frames:
        expect(signed_out(frame)).to_be_visible()
        assert "Plants" not in frame.content()


def test_signing_out_saves_the_draft_and_leaves_nothing_behind(live, page, room):
    lms_activity, _, ana = room
    other, frame = (live.open(tab, lms_activity, ana) for tab in (page.context.new_page(), page))
    box(frame).fill(RIGHT)
    frame.get_by_role("button", name="Sign out").click()
    for each in (frame, other):
        expect(signed_out(each)).to_be_visible()
        assert RIGHT not in each.content()
    assert (visits(live), draft(live)) == ([], [RIGHT])
    assert not [cookie for cookie in page.context.cookies() if cookie["name"].startswith("visit")]
    assert_accessible(page, frame)


def test_going_back_after_signing_out_shows_nothing(live, page):
    lms_activity, teacher, _ = live.classroom()
    page.goto(
        lms_activity.course.site.page_url(
            teacher, lms_activity.course, f"/activities/{lms_activity.id}/launch"
        )
    )
    follow(page, "History")
    page.get_by_role("button", name="Sign out").click()
    expect(signed_out(page)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Please open the activity again")).to_be_visible()


def test_a_page_from_the_back_forward_cache_stays_hidden_until_its_visit_is_checked(live, page):
    """Chromium under Playwright has no such cache, so the test sends its events."""
    lms_activity, teacher, _ = live.classroom()
    frame = live.open(page, lms_activity, teacher)
    send = "(type) => dispatchEvent(new PageTransitionEvent(type, {persisted: true}))"
    for expected in (frame.get_by_role("link", name="History"), signed_out(frame)):
        frame.evaluate(send, "pagehide")
        expect(frame.locator("main")).to_be_hidden()
        frame.evaluate(send, "pageshow")
        expect(expected).to_be_visible()
        page.context.clear_cookies()


def test_a_draft_that_could_not_be_sent_waits_unreadable_for_its_writer(live, storing_page):  # noqa: F811
    lms_activity, teacher, _, ana, frame = begin(live, storing_page)
    storing_page.route("**/answer/draft", lambda route: route.abort())
    box(frame).fill(RIGHT)
    expect(state(frame)).to_contain_text("kept in this browser")
    frame.get_by_role("button", name="Sign out").click()
    expect(signed_out(frame)).to_be_visible()
    storing_page.unroute("**/answer/draft")
    stored = live.open(storing_page, lms_activity, teacher).evaluate(STORED)
    assert (len(stored), "oxygen" in str(stored), live.session.scalar(select(Draft))) == (1, False, None)
    expect(box(live.open(storing_page, lms_activity, ana))).to_have_value(RIGHT)


def test_with_nowhere_to_keep_it_signing_out_asks_and_a_closed_page_hands_it_back(live, page):
    lms_activity, teacher, _, _, frame = begin(live, page)
    page.route("**/answer/draft", lambda route: route.abort())
    box(frame).fill(RIGHT)
    page.on("dialog", lambda question: question.dismiss())
    with page.expect_event("dialog"):
        frame.get_by_role("button", name="Sign out").click()
    assert visits(live) == [Role.STUDENT]
    live.open(page.context.new_page(), lms_activity, teacher)
    expect(signed_out(frame)).to_be_visible()
    expect(frame.locator(".answer")).to_have_text(RIGHT)
