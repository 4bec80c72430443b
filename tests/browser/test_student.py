import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import expect
from sqlalchemy import select, update

from coursework.tables import Draft, Passback, Role, Submission, Visit
from runtime.database import now, transaction
from tests.live import assert_accessible
from tests.views.class_tab.steps import propose
from tests.world import HALF, PLANTS, RIGHT
from views.launching import launch

pytestmark = pytest.mark.browser

STORED = "Object.entries(localStorage).filter(([name]) => name.startsWith('markalign-draft'))"


@pytest.fixture
def storing_page(playwright):
    """Playwright turns off partitioned storage, which leaves a frame none. This has it, as Chrome does."""
    quiet = (
        "HttpsUpgrades,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
    )
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
        args=["--test-third-party-cookie-phaseout", f"--disable-features={quiet}"],
    )
    yield browser.new_page()
    browser.close()


def begin(live, page, **fields):
    lms_activity, teacher, activity = live.classroom(**fields)
    student = lms_activity.course.enrol("Ana García", "student")
    return lms_activity, teacher, activity, student, live.open(page, lms_activity, student)


def box(frame, number=1):
    return frame.get_by_label(f"Your answer to question {number}")


def state(frame):
    return frame.locator("[data-state]")


def draft(live):
    return list((live.session.scalar(select(Draft.texts)) or {}).values())


def test_answering_feedback_and_an_appeal(live, page):
    lms_activity, teacher, activity, student, frame = begin(
        live, page, questions=(PLANTS, PLANTS), attempts=2
    )
    box(frame).fill(HALF)
    expect(frame.locator("word-count").first).to_have_text("4 words")
    expect(state(frame)).to_have_text("Draft saved")
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.get_by_role("alert")).to_contain_text("not answered question 2")
    assert_accessible(page, frame)
    frame.get_by_role("button", name="Hand in anyway").dblclick()
    expect(frame.get_by_text("Your answers are in")).to_be_visible()
    assert_accessible(page, frame)

    marker = live.member_of(activity, teacher)
    submission = live.session.scalars(select(Submission)).one()
    for answer, credits in zip(submission.answers, ([0, 1], [0, 0]), strict=True):
        live.decide(answer, marker, credits, comment="Nearly.")
    live.approve(submission, marker)
    frame = live.open(page, lms_activity, student)
    frame.get_by_text("Ask for another look", exact=True).click()
    frame.get_by_label("Why should it").fill("I meant that.")
    assert_accessible(page, frame)
    frame.get_by_role("button", name="Send request").click()
    expect(frame.get_by_text("Your request has been sent")).to_be_visible()

    frame = live.open(page, lms_activity, teacher)
    root = frame.url.rsplit("/", 1)[0]
    frame.goto(f"{root}/appeals")
    assert_accessible(page, frame)
    frame.get_by_role("button", name="Uphold").click()
    expect(frame.get_by_text("Upheld.")).to_be_visible()
    assert_accessible(page, frame)
    live.until(lambda: lms_activity.grade(student).score == 5)

    frame.goto(f"{root}/extensions")
    frame.get_by_role("link", name="Ana García").click()
    frame.get_by_label("Allow another attempt").check()
    assert_accessible(page, frame)
    frame.get_by_role("button", name="Save").click()
    expect(frame.get_by_text("Allowed attempt 2")).to_be_visible()
    assert_accessible(page, frame)


def test_a_browser_that_keeps_no_copy_says_so_and_saves_when_it_can(live, page):
    *_, frame = begin(live, page)
    page.route("**/answer/draft", lambda route: route.abort())
    box(frame).fill(HALF)
    expect(state(frame)).to_contain_text("this browser keeps no copy")
    page.unroute("**/answer/draft")
    frame.evaluate("window.dispatchEvent(new Event('online'))")
    expect(state(frame)).to_have_text("Draft saved")


def test_text_typed_before_the_script_arrives_is_saved(live, page):
    lms_activity, *_ = live.classroom()
    held = []
    page.route("**/answer-form.js", lambda route: held.append(route))
    frame = live.open(page, lms_activity, lms_activity.course.enrol("Ana García", "student"), until="commit")
    box(frame).fill(HALF)
    live.until(lambda: page.wait_for_timeout(10) or held)[0].continue_()
    expect(state(frame)).to_have_text("Draft saved")
    assert live.until(lambda: draft(live)) == [HALF]


def test_text_survives_a_dropped_connection_and_an_ended_visit_unread_by_classmates(live, storing_page):
    page = storing_page
    lms_activity, _, _, student, frame = begin(live, page)
    page.route("**/answer/draft", lambda route: route.abort())
    box(frame).fill(HALF)
    expect(state(frame)).to_contain_text("No connection")
    page.unroute("**/answer/draft")
    with transaction(live.session):
        live.session.execute(
            update(Visit).filter_by(role=Role.STUDENT).values(expires_at=now() - timedelta(1))
        )
    frame.get_by_role("button", name="Hand in").click()
    expect(state(frame)).to_contain_text("This visit has ended. Your text is kept in this browser")

    frame = live.open(page, lms_activity, lms_activity.course.enrol("Ben Okafor", "student"))
    [(_, sealed)] = frame.evaluate(STORED)
    assert b"oxygen" not in bytes.fromhex(sealed)
    expect(box(frame)).to_have_value("")

    frame = live.open(page, lms_activity, student)
    expect(box(frame)).to_have_value(HALF)
    expect(state(frame)).to_have_text("Draft saved")
    assert live.until(lambda: draft(live)) == [HALF]
    assert frame.evaluate(STORED) == []


def test_an_old_tab_offers_the_newer_text(live, page):
    lms_activity, _, _, student, old = begin(live, page, questions=(PLANTS, PLANTS))
    other = page.context.new_page()
    new = live.open(other, lms_activity, student)
    box(new).fill(RIGHT)
    box(new, 2).fill("Only here")
    live.until(lambda: draft(live) == [RIGHT, "Only here"])
    other.close()
    box(old).fill(HALF)
    expect(old.get_by_text("There are two versions")).to_be_visible()
    assert live.until(lambda: draft(live)) == [RIGHT, "Only here"]
    assert_accessible(page, old)
    old.get_by_role("button", name="Use the other version").click()
    expect(box(old)).to_have_value(RIGHT)
    box(old).fill("Mine")
    live.until(lambda: draft(live) == ["Mine", "Only here"])


def test_a_lost_receipt_can_be_asked_for_again(live, page):
    *_, frame = begin(live, page, attempts=2)
    box(frame).fill(RIGHT)
    # The server takes the answers, and the page never hears of it.
    frame.evaluate(
        """() => {
          const real = window.fetch;
          window.fetch = async (url, options) => {
            const response = await real(url, options);
            if (!url.endsWith("/answer")) return response;
            window.fetch = real;
            throw new TypeError("dropped");
          };
        }"""
    )
    frame.get_by_role("button", name="Hand in").click()
    expect(state(frame)).to_contain_text("No receipt came back")
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.get_by_text("1 attempt left")).to_be_visible()


def test_practice_feedback_arrives_beside_the_text(live, page):
    *_, frame = begin(live, page, passback=Passback.PRACTICE)
    box(frame).fill(HALF)
    frame.get_by_role("button", name="Check my answers").click()
    expect(frame.get_by_text("Automatic score")).to_be_visible()
    expect(frame.get_by_text("Automatic feedback")).to_be_visible()
    expect(box(frame)).to_have_value(HALF)
    assert_accessible(page, frame)


def test_without_cookies_a_draft_saves_and_the_receipt_gains_its_mark(live, page, monkeypatch):
    lms_activity, _, _ = live.classroom("canvas", passback=Passback.PROVISIONAL, show_provisional=True)
    student = lms_activity.course.enrol("Ana García", "student")
    monkeypatch.setattr(launch, "_cookie", lambda login: None)
    frame = live.open(page, lms_activity, student)
    box(frame).fill(RIGHT)
    expect(state(frame)).to_have_text("Draft saved")
    frame = live.open(page, lms_activity, student)
    expect(box(frame)).to_have_value(RIGHT)
    assert not [cookie for cookie in page.context.cookies() if cookie["name"].startswith("visit")]

    live.worker.stop()
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.get_by_text("may appear sooner")).to_be_visible()
    live.refresh()
    propose(live, live.session.scalars(select(Submission)).one().answers[0], [1, 1])
    expect(frame.locator(".total")).to_have_text("2 / 2")


def test_the_preview_closed_and_ended_pages_are_accessible(live, page):
    lms_activity, teacher, activity, student, frame = begin(live, page)
    box(frame).fill(HALF)
    live.set(activity, due_at=now() - timedelta(1), accepts_late=False)
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.get_by_text("What you wrote but did not hand in")).to_be_visible()
    assert_accessible(page, frame)

    frame = live.open(page, lms_activity, teacher)
    frame.goto(f"{frame.url.rsplit('/', 1)[0]}/preview")
    expect(frame.get_by_text("This is what students see")).to_be_visible()
    assert_accessible(page, frame)

    live.set(activity, due_at=None)
    frame = live.open(page, lms_activity, student)
    with transaction(live.session):
        live.session.execute(update(Visit).values(expires_at=now() - timedelta(1)))
    # As a browser without scripts would send it.
    frame.evaluate("document.getElementById('answers').submit()")
    expect(frame.get_by_text("Copy it before you leave")).to_be_visible()
    expect(frame.get_by_text(HALF)).to_be_visible()
    assert_accessible(page, frame)


def test_a_teacher_moves_imported_work_to_its_writer(live, page):
    lms_activity, teacher, activity = live.classroom()
    live.until(lambda: activity.course.class_list_read_at)
    work, writer = (
        live.submit(activity, HALF),
        live.member_of(activity, lms_activity.course.enrol("Cy", "student")),
    )
    live.set(work, imported=True)
    frame = live.open(page, lms_activity, teacher)
    frame.goto(f"{frame.url.rsplit('/', 1)[0]}/work/{work.id}")
    frame.get_by_role("link", name="Not this student’s work?").click()
    frame.get_by_label("Give them to").select_option(str(writer.id))
    assert_accessible(page, frame)
    frame.get_by_role("button", name="Move the work").click()
    expect(frame.get_by_role("heading", level=1)).to_have_text("Cy")
