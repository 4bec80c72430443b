"""The desk inside the LMS's frame, with every request and every reply held up on its way."""

import time

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from coursework.desk.reservations import reserve_only
from coursework.tables import Event, Role
from tests.browser.desk_steps import WHOLE, accept, on_screen, open_desk
from tests.browser.pages import follow, next_page
from tests.live import assert_accessible
from tests.views.desk.marker import highlighted_words, move_highlights, wordings
from views.launching import arrival

pytestmark = pytest.mark.browser

DELAY_SECONDS = 0.25


@pytest.fixture(autouse=True)
def delay(live):
    serve = live.app.wsgi_app

    def slowly(environ, start_response):
        pause = DELAY_SECONDS / 2 * ("/desk" in environ["PATH_INFO"] and "/v/" in environ["PATH_INFO"])
        time.sleep(pause)
        reply = serve(environ, start_response)
        time.sleep(pause)
        return reply

    live.app.wsgi_app = slowly


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marks(live, frame, answers):
    """Once the desk has nothing left to send."""
    frame.wait_for_function("() => !document.querySelector('marking-desk').outbox.steps.length")
    live.refresh()
    return {answer.id: answer.decision.mark for answer in answers.values() if answer.decision}


def reload(frame):
    with next_page(frame):
        frame.evaluate("setTimeout(() => location.reload())")
    frame.locator(".desk-card").wait_for()


@pytest.mark.parametrize("link", ["Start question 1", "Mark by student"])
def test_undo_zero_enter_marks_the_answer_that_was_undone(live, page, link):
    frame, answers = open_desk(live, page, wordings(6), [WHOLE], link)
    first = accept(page, frame)
    second = on_screen(frame)
    press(page, "u", "0", "Enter")
    assert marks(live, frame, answers) == {first: 0}
    assert on_screen(frame) == second
    expect(frame.locator("#card-total [data-total]")).to_have_text("5")


def test_the_words_highlighted_on_screen_are_the_ones_saved(live, page):
    frame, answers = open_desk(live, page, ["Leaf cell walls"])
    (answer,) = answers.values()
    move_highlights(live, answer)
    accept(page, frame)
    assert marks(live, frame, answers) == {answer.id: 2}
    assert highlighted_words(answer) == [["Leaf"], ["Leaf"]]


def test_undo_survives_a_reload_and_keys_pressed_ahead_of_its_card_mark_nothing(live, page):
    frame, answers = open_desk(live, page, wordings(6), [WHOLE])
    frame.locator("[data-comment]").fill("Nearly")
    first = accept(page, frame, "Escape", "3")
    assert marks(live, frame, answers) == {first: 3}
    reload(frame)
    held = []
    page.route("**/desk/undo", lambda route: held.append(route))
    press(page, "u", "0", "Enter")
    live.until(lambda: page.wait_for_timeout(20) or held)[0].continue_()
    expect(frame.locator("[data-comment]")).to_have_value("Nearly")
    expect(frame.locator("#card-total [data-total]")).to_have_text("3")
    assert (on_screen(frame), marks(live, frame, answers)) == (first, {})
    accept(page, frame, "0")
    assert marks(live, frame, answers) == {first: 0}


def test_undo_keeps_the_pull_outs_on_the_card_that_it_interrupts(live, page):
    frame, answers = open_desk(live, page, wordings(8))
    for _ in range(3):
        accept(page, frame)
    expect(frame.locator(".desk-lines li")).to_have_count(5)
    pulled = on_screen(frame)
    press(page, "a", "u")
    assert len(marks(live, frame, answers)) == 2
    accept(page, frame)
    expect(frame.locator(".pulled")).to_have_attribute("data-answer", str(pulled))
    press(page, "Enter")
    assert marks(live, frame, answers).keys() == answers.keys() - {pulled}


def test_undo_after_a_skip_brings_back_the_skipped_card_and_its_comment(live, page):
    frame, answers = open_desk(live, page, wordings(6), [WHOLE], "Mark by student")
    first = accept(page, frame)
    skipped = on_screen(frame)
    frame.locator("[data-comment]").fill("Half written")
    press(page, "Escape", "s", "u")
    assert (marks(live, frame, answers), on_screen(frame)) == ({first: 5}, skipped)
    expect(frame.locator("[data-comment]")).to_have_value("Half written")


def test_a_save_and_an_undo_whose_replies_are_lost_each_happen_once(live, page):
    def lose_reply(route):
        route.fetch()
        route.abort()

    frame, answers = open_desk(live, page, wordings(6), [WHOLE])
    first, second = accept(page, frame), accept(page, frame)
    marks(live, frame, answers)
    for call, key in (("undo", "u"), ("save", "Enter")):
        page.route(f"**/desk/{call}", lose_reply, times=1)
        press(page, key)
        frame.get_by_role("button", name="Try again").click()
        assert marks(live, frame, answers).keys() == ({first} if call == "undo" else {first, second})
    events = live.session.scalars(
        select(Event.kind).where(Event.submission_id.is_not(None)).order_by(Event.id)
    )
    assert events.all() == ["decided", "decided", "withdrawn", "decided"]
    expect(frame.locator("[data-refusals]")).to_be_empty()


def test_by_student_an_identical_answer_that_was_next_in_line_is_not_marked_twice(live, page):
    frame, answers = open_desk(live, page, ["Osmosis"] * 3, [WHOLE], "Mark by student")
    marks(live, frame, answers)
    frame.locator("[data-comment]").fill("Say why")
    press(page, "Escape", "2", "Enter", "0", "Enter")
    frame.get_by_text("Everything is marked").wait_for()
    assert list(marks(live, frame, answers).values()) == [2] * 3
    assert [answer.decision.comment for answer in answers.values()] == ["Say why"] * 3


@pytest.mark.parametrize("keeps_cookies", [True, False])
def test_leaving_a_typed_comment_asks_first(live, page, monkeypatch, keeps_cookies):
    monkeypatch.setattr(
        arrival, "arrive", lambda launch, _, arrive=arrival.arrive: arrive(launch, keeps_cookies)
    )
    frame, answers = open_desk(live, page, wordings(4))
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    frame.locator("[data-comment]").fill("Half written")
    frame.get_by_role("link", name="Class", exact=True).click()
    expect(frame.locator("[data-comment]")).to_have_value("Half written")
    frame.get_by_role("button", name="Accept").click()
    marks(live, frame, answers)
    follow(frame, "Class", exact=True)
    assert len(asked) == 1


def test_the_desk_names_the_one_answer_of_a_group_that_a_colleague_marked(live, page):
    frame, answers = open_desk(live, page, wordings(7))
    for _ in range(3):
        accept(page, frame)
    theirs = answers[int(frame.locator(".desk-lines li").nth(2).get_attribute("data-answer"))]
    live.decide(theirs, live.member(theirs.question.activity.course, Role.ASSISTANT, name="Sam Roy"), [0, 0])
    accept(page, frame)
    notice = frame.locator("[data-refusals]")
    expect(notice).to_contain_text("Saved for 3 answers. 1 answer was left as it is")
    expect(notice).to_contain_text(f"“{theirs.text}” It has changed since. Sam Roy gave it 0")
    expect(notice).to_be_in_viewport()
    assert_accessible(page, frame)
    assert sorted(marks(live, frame, answers).values()) == [0] + [2] * 6


def test_waiting_for_other_markers_ends_by_itself(live, page):
    frame, answers = open_desk(live, page, wordings(1))
    (answer,) = answers.values()
    follow(frame, "Marked answers")
    colleague = live.member(answer.question.activity.course, Role.ASSISTANT)
    with live.change(answer.question.activity, colleague) as change:
        reserve_only(change, [answer.id])
    follow(frame, "Desk", exact=True)
    frame.get_by_text("Other markers have the rest").wait_for()
    live.decide(answer, colleague, [1, 1])
    frame.get_by_text("Everything is marked").wait_for()
