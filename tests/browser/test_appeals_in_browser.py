import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from coursework.tables import Appeal
from tests.live import assert_accessible
from tests.world import HALF, PLANTS

pytestmark = pytest.mark.browser


def test_words_typed_in_one_card_outlast_sending_another_on_a_phone(live, page):
    lms_activity, teacher, activity = live.classroom(questions=(PLANTS, PLANTS))
    student = lms_activity.course.enrol("Ana García", "student")
    work = live.submit(activity, HALF, HALF, student=live.member_of(activity, student))
    marker = live.member_of(activity, teacher)
    for answer in work.answers:
        live.decide(answer, marker, [0, 1])
    live.approve(work, marker)
    page.set_viewport_size({"width": 375, "height": 700})

    frame = live.open(page, lms_activity, student)
    first, second = (frame.get_by_role("region", name=f"Question {number}") for number in (1, 2))
    for card, reason in ((second, "My second reason."), (first, "My first reason.")):
        card.get_by_text("Ask for another look", exact=True).click()
        card.get_by_label("Why should it").fill(reason)
    second.get_by_role("button", name="Send request").click()
    expect(frame.get_by_text("Your request has been sent")).to_be_in_viewport()
    expect(first.get_by_label("Why should it")).to_have_value("My first reason.")
    first.get_by_role("button", name="Send request").click()
    expect(frame.get_by_text("used all your requests")).to_be_visible()

    frame = live.open(page, lms_activity, teacher)
    frame.goto(frame.url.rsplit("/", 1)[0] + "/appeals")
    first, second = (frame.get_by_role("article", name=f"Question {number}") for number in (1, 2))
    first.get_by_label("Your reply").fill("It must be named.")
    second.get_by_label("If upheld").fill("2")
    second.get_by_role("button", name="Uphold").click()
    expect(frame.get_by_role("alert")).to_be_in_viewport()
    second.get_by_label("If upheld").fill("0,5")
    second.get_by_role("button", name="Uphold").dblclick()
    expect(frame.get_by_text("went from 1 of 2 to 1.5 of 2")).to_be_in_viewport()
    frame.get_by_role("link", name="Next appeal").click()
    expect(first.get_by_label("Your reply")).to_have_value("It must be named.")
    first.get_by_role("button", name="Decline").click()
    expect(frame.get_by_text("Declined. The student can read")).to_be_in_viewport()
    live.refresh()
    appeals = live.session.execute(select(Appeal.reason, Appeal.state, Appeal.reply).order_by(Appeal.id))
    assert appeals.all() == [
        ("My second reason.", "upheld", ""),
        ("My first reason.", "declined", "It must be named."),
    ]

    frame = live.open(page, lms_activity, student)
    expect(frame.get_by_text("Your mark has changed.")).to_be_visible()
    assert_accessible(page, frame)
