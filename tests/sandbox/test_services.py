import time

import pytest
import requests

from sandbox.faults import Faults
from sandbox.keys import SigningKey
from sandbox.vocabulary import ROSTER_READ, SCORE


def test_a_token_needs_the_tools_signature(school, probe):
    stranger = SigningKey()
    stranger.kid = probe.key.kid
    assert probe.ask_for_token(school.site, key=stranger).status_code == 400


def test_the_tools_new_key_is_fetched(school, probe):
    probe.key = SigningKey()
    assert probe.ask_for_token(school.site).ok


def test_only_canvas_checks_the_audience(school, probe):
    assert probe.ask_for_token(school.site, audience="elsewhere").ok == (school.site.kind == "moodle")


def test_moodle_drops_scopes_that_are_not_permitted(moodle, probe):
    moodle.tool.scopes = (SCORE,)
    assert probe.ask_for_token(moodle.site).json()["scope"] == SCORE


@pytest.mark.parametrize(
    "spoil",
    [
        lambda school, _: school.site.expire_tokens(),
        lambda school, _: setattr(school.site, "clock", lambda: time.time() + 3601),
        lambda school, _: school.site.tools.clear(),
        lambda school, probe: setattr(school, "api", probe.session(school.site, scopes=[ROSTER_READ])),
    ],
    ids=["revoked", "an hour old", "tool removed", "wrong scope"],
)
def test_a_token_that_will_not_do(school, probe, spoil):
    spoil(school, probe)
    assert school.post(5).status_code == 401


def test_two_canvas_schools_share_an_issuer_but_not_tokens(canvas, lms, probe):
    other = lms.add_site("canvas")
    other.add_tool(probe.url, client_id=canvas.tool.client_id)
    canvas.api = probe.session(other)
    assert other.issuer == canvas.site.issuer
    assert canvas.post(5).status_code == 401


def test_another_tools_column(school, probe):
    school.api = probe.session(school.site, tool=school.site.add_tool(probe.url))
    assert school.post(5).status_code == {"moodle": 403, "canvas": 412}[school.site.kind]


def test_canvas_pages_its_roster_by_fifty_with_a_case_sensitive_cursor(canvas):
    for number in range(110):
        canvas.course.enrol(f"Student {number}")
    first = canvas.api.get(canvas.site.roster_url(canvas.course, canvas.tool), params={"limit": 500})
    pages = [first]
    while "next" in pages[-1].links:
        pages.append(canvas.api.get(pages[-1].links["next"]["url"]))
    assert [len(page.json()["members"]) for page in pages] == [50, 50, 12]
    assert len({member["user_id"] for page in pages for member in page.json()["members"]}) == 112
    assert canvas.api.get(first.links["next"]["url"].lower()).status_code == 400


def test_only_canvas_pages_results_unasked(school):
    for number in range(12):
        school.activity.override(school.course.enrol(f"Student {number}"), 1)
    assert len(school.results()) == {"moodle": 12, "canvas": 10}[school.site.kind]


@pytest.mark.parametrize(("kind", "status"), [("error", 500), ("throttle", 429), ("throttle_403", 403)])
def test_a_refusing_fault_stores_nothing(moodle, kind, status):
    moodle.site.faults.add("scores", kind, times=1)
    assert (moodle.post(5).status_code, moodle.grade.score) == (status, None)
    assert moodle.post(5).ok


def test_a_dropped_reply_stores_the_post(school):
    school.site.faults.add("scores", "drop_reply")
    with pytest.raises(requests.ConnectionError):
        school.post(5)
    assert school.results()[0]["resultScore"] == 5


def test_a_time_out_stores_nothing_and_holds_up_nobody_else(moodle):
    moodle.site.faults.add("scores", "timeout")
    with pytest.raises(requests.Timeout):
        moodle.post(5, timeout=0.1)
    assert moodle.results() == []


def test_a_seed_repeats_its_faults():
    def draws(seed):
        faults = Faults(seed)
        faults.add("*", "error", rate=0.3)
        return [bool(faults.draw("token")) for _ in range(50)]

    assert draws("a") == draws("a") != draws("b")
