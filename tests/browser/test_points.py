from decimal import Decimal

import pytest
from playwright.sync_api import expect

from coursework.tables import Passback
from scoring.records import Point, Question
from tests.browser.pages import follow, submit
from tests.browser.test_desk_in_browser import on_screen, open_desk
from tests.live import assert_accessible
from tests.views.desk.marker import wordings
from tests.world import HALF, PLANTS, RIGHT

pytestmark = pytest.mark.browser

FACTORS = [Point(text=name, group="g") for name in ("Heat", "Light", "Water", "Wind", "Salt")]
ANY_TWO = Question(id="", prompt="Name two factors.", max_score=2, scheme=FACTORS, groups={"g": 2})


@pytest.mark.parametrize(
    ("scheme", "keys", "made"),
    [
        (ANY_TWO, "03t", [None, None, 1, None, None]),
        (ANY_TWO, "03t5", [0, 0, 1, 0, 1]),
        (PLANTS, "0t", [1, 1]),
    ],
    ids=["a choice of points", "then ticked", "every point needed"],
)
def test_top_marks_tick_only_what_they_imply(live, page, scheme, keys, made):
    frame, answers = open_desk(live, page, wordings(1), questions=(scheme,))
    answer = answers[on_screen(frame)]
    for key in keys:
        page.keyboard.press(key)
    expect(frame.locator("[data-total-only]")).to_be_visible(visible=None in made)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("Enter")
    expect(frame.locator(".desk-card")).to_have_count(0)
    live.refresh()
    assert (answer.decision.mark, answer.decision.made) == (2, made)


def test_a_weight_is_changed_and_the_teacher_chooses_to_work_marks_out_again(live, page):
    lms_activity, teacher, activity = live.classroom(passback=Passback.PROVISIONAL)
    marker = live.member_of(activity, teacher)
    half, total, right = (live.submit(activity, text).answers[0] for text in (HALF, "Gas in", RIGHT))
    live.decide(half, marker, [0, 1])
    live.decide(total, marker, [None, None], mark=Decimal("1.5"))
    live.until(lambda: right.scored_proposal)
    frame = live.open(page, lms_activity, teacher)
    follow(frame, "Set-up", exact=True)
    follow(frame, "Edit")
    frame.locator(f"[name=weight-{half.question.scheme.points[1].id}]").fill("3")
    submit(frame, "Save question")
    frame.get_by_label("Work it out again").check()
    assert_accessible(page, frame)
    expect(frame.get_by_role("heading", name="1 of 1 proposed marks would move")).to_be_visible(
        timeout=60_000
    )
    submit(frame, "Save the change")
    live.refresh()
    assert (half.decision.mark, half.decision.out_of, total.decision.out_of) == (3, 4, 2)
