"""From course page to gradebook in Chromium, in each dialect, with third-party cookies blocked."""

import logging

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from coursework.tables import Delivery, DeliveryState, Stage
from tests.browser.loop_steps import approve, hand_in, set_up
from tests.views.authoring.steps import NOTES, PROMPT
from tests.world import RIGHT
from views.launching import launch

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(("platform", "cookies"), [("moodle", True), ("canvas", True), ("canvas", False)])
def test_the_whole_loop(live, page, monkeypatch, caplog, platform, cookies):
    if not cookies:
        # As in a browser that keeps nothing for a frame, so Canvas's Platform Storage carries the launch.
        monkeypatch.setattr(launch, "_cookie", lambda login: None)
    caplog.set_level(logging.INFO)
    addresses, secrets = [], set()

    def watch(request):
        addresses.append(request.url)
        secrets.update(
            request.headers.get(name, "").split()[-1]
            for name in ("authorization", "x-form-token")
            if request.headers.get(name)
        )

    page.on("request", watch)
    site = live.site(platform)
    course = site.add_course("Biology")
    teacher, ana = course.enrol("Tess Teacher", "teacher"), course.enrol("Ana García")
    course.enrol("Ben Absent")
    tool = page.frame_locator("#tool")

    page.goto(site.page_url(teacher, course, "/choose"))
    set_up(tool, "Plants", [(PROMPT, NOTES)])
    page.wait_for_url(lambda url: "/choose" not in url)
    (lms_activity,) = course.activities
    assert lms_activity.column.maximum == 2

    frame = live.open(page, lms_activity, ana)
    hand_in(tool, [RIGHT])
    live.until(lambda: lms_activity.grade(ana).score is not None)
    assert lms_activity.grade(ana).score > 1
    assert "It releases oxygen" not in live.open(page, lms_activity, ana).content()

    live.open(page, lms_activity, teacher)
    expect(tool.get_by_role("row", name="Ben Absent")).to_contain_text("Not handed in")
    page.goto(site.page_url(teacher, course, "/grades"))
    page.get_by_role("row", name="Ana García").get_by_role(
        "link", name="Grade analysis" if platform == "moodle" else "SpeedGrader"
    ).click()
    expect(tool.get_by_role("heading", name="Ana García")).to_be_visible()
    expect(tool.locator("mark").first).to_be_visible()
    approve(tool, ["None", "All"], "Which gas, exactly?")
    live.until(
        lambda: live.session.scalar(
            select(Delivery).filter_by(stage=Stage.FINAL, state=DeliveryState.CONFIRMED)
        )
    )
    grade = lms_activity.grade(ana)
    assert (grade.score, grade.late, len(grade.comments)) == (1, False, 1)
    assert "Which gas, exactly?" in grade.comment
    assert grade.attempts <= 1

    frame = live.open(page, lms_activity, ana)
    expect(frame.locator(".point.missed")).to_contain_text("It takes in carbon dioxide")
    expect(frame.locator(".point.earned")).to_contain_text("It releases oxygen")
    expect(frame.locator("mark", has_text="oxygen")).to_be_visible()

    secrets.update(cookie["value"] for cookie in page.context.cookies())
    assert secrets
    assert not [secret for secret in secrets if secret in caplog.text + " ".join(addresses)]


def test_two_tabs_on_two_courses_keep_apart(live, page):
    rooms = [live.classroom("moodle"), live.classroom("canvas")]
    tabs = [page, page.context.new_page()]
    frames = [
        live.open(tab, lms_activity, lms_activity.course.enrol("Ana García"))
        for tab, (lms_activity, _, _) in zip(tabs, rooms, strict=True)
    ]
    for frame, text in zip(frames, ("First course", "Second course"), strict=True):
        frame.page.bring_to_front()
        hand_in(frame, [text])
    deliveries = live.until(lambda: live.session.scalars(select(Delivery).order_by(Delivery.id)).all())
    assert [(each.activity_id, each.submission.answers[0].text) for each in deliveries] == [
        (rooms[0][2].id, "First course"),
        (rooms[1][2].id, "Second course"),
    ]
