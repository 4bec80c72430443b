"""Faults that other LTI tools have reported in public. Each test links to its report."""

from datetime import timedelta
from decimal import Decimal

import pytest
import requests

from lti.errors import LmsError, Problem, Reason
from lti.platforms import dialect_of
from lti.scores import ScoreStage
from lti.vocabulary import CLAIM
from runtime.database import now
from sandbox import Browser, PracticeLMS
from tests.lti.school import School, assert_refused, composed, message


def refusal(school, lms, **fields):
    with pytest.raises(LmsError) as caught:
        school.post(lms, **fields)
    assert not caught.value.retryable
    return caught.value


def add_by_deep_link(school, lms, **fields):
    launch = school.arrived(Browser().deep_link(school.course, school.teacher))
    fields = {"title": "Cells", "maximum": Decimal(12), "custom": {"assignment": "a1"}} | fields
    return_url, token = lms.sign_deep_link(school.id, launch.deep_link, **fields)
    requests.post(return_url, data={"JWT": token}, timeout=30).raise_for_status()
    school.activity = school.course.activities[-1]
    assert school.activity.title == "Cells"


@pytest.mark.parametrize("first_post_landed", [True, False])
def test_marking_after_the_deadline_does_not_make_work_late(canvas, lms, first_post_landed):
    """https://github.com/instructure/canvas-lms/issues/1799"""
    canvas.activity.due, canvas.activity.late_penalty = now() - timedelta(days=1), 0.5
    submitted_at = now() - timedelta(days=2)
    if first_post_landed:
        canvas.post(lms, ScoreStage.SUBMITTED, None, submitted_at=submitted_at)
    canvas.post(lms, submitted_at=submitted_at, submission_known=first_post_landed)
    assert (canvas.grade.score, canvas.grade.late, canvas.grade.attempts) == (7, False, 1)


def test_posts_do_not_use_up_attempts(canvas, lms):
    """https://github.com/hypothesis/lms/issues/4973"""
    canvas.activity.allowed_attempts, submitted_at = 1, now() - timedelta(minutes=5)
    canvas.post(lms, ScoreStage.SUBMITTED, None, submitted_at=submitted_at)
    canvas.post(lms, ScoreStage.PROVISIONAL, 5, submitted_at=submitted_at, submission_known=True)
    canvas.post(lms, submitted_at=submitted_at, submission_known=True)
    assert (canvas.grade.score, canvas.grade.attempts) == (7, 1)
    assert refusal(canvas, lms, submitted_at=now()).reason is Reason.ATTEMPTS_USED


def test_an_unpublished_assignment_is_named(canvas, lms):
    """https://github.com/instructure/canvas-lms/issues/1964"""
    canvas.activity.published = False
    assert refusal(canvas, lms).reason is Reason.UNPUBLISHED


def test_an_unpublished_course_is_suggested(canvas, lms):
    """https://github.com/PrairieLearn/PrairieLearn/issues/11292"""
    canvas.course.published = False
    assert "unpublished" in refusal(canvas, lms).explanation


def test_a_teachers_change_can_be_seen_and_is_not_erased(canvas, lms):
    """https://github.com/Simon-Initiative/oli-torus/pull/675"""
    canvas.post(lms)
    canvas.activity.override(canvas.student, 9)
    result = lms.read_result(canvas.id, canvas.column_url, canvas.student.sub)
    assert not result.matches(Decimal(7), Decimal(10))
    assert "scoreGiven" in composed(dialect_of("canvas"), message(canvas.student.sub))
    canvas.post(lms, ScoreStage.SUBMITTED, None, submitted_at=now())
    assert canvas.grade.score == 9


def test_moodles_incorrect_score_means_not_a_student(moodle, lms):
    """https://github.com/celtic-project/Rating-PHP/issues/1, https://github.com/Cvmcosta/ltijs/issues/65"""
    moodle.course.unenrol(moodle.student)
    error = refusal(moodle, lms, comment="private feedback")
    assert error.reason is Reason.NOT_A_STUDENT
    assert "private" not in f"{error!r} {vars(error)} {error.__context__}"


@pytest.mark.parametrize("skew", [-45, 45])
def test_clocks_may_differ_a_little(moodle, skew):
    """https://github.com/dmitry-viskov/pylti1.3/issues/146"""
    moodle.site.edit_claims = lambda claims: claims.update(
        iat=claims["iat"] + skew, exp=claims["iat"] + skew + 30
    )
    assert moodle.launch().sub == moodle.student.sub


def test_without_cookies_a_window_is_offered_before_the_hint_is_spent(moodle, arrivals):
    """https://github.com/1EdTech/lti-1-3-php-example-tool/issues/6"""
    browser = Browser(cookies=False)
    page = browser.launch(moodle.activity, moodle.student)
    assert not arrivals
    assert f"frame-ancestors {moodle.site.url.rpartition('/')[0]}" in str(page.response.headers)
    assert_refused(page.submit(button="Open in a new window"), Problem.NO_COOKIES)
    browser.accepts_cookies = True
    moodle.arrived(page.submit(button="Open in a new window"))


def test_two_canvas_schools_share_an_issuer(open_school, lms):
    """https://github.com/tsugiproject/tsugi/issues/83"""
    schools = [open_school("canvas", client_id="101"), open_school("canvas", client_id="102")]
    assert schools[0].site.issuer == schools[1].site.issuer
    for score, school in enumerate(schools):
        assert school.launch().registration_id == school.id
        school.post(lms, score=score)
    assert [school.grade.score for school in schools] == [0, 1]


def test_self_hosted_sites_share_a_client_id_too(open_school, database, settings, arrivals, tool):
    """https://github.com/Cvmcosta/ltijs/issues/133"""
    same = {"client_id": "10000000000001", "deployment_id": "1:abc"}
    with PracticeLMS() as elsewhere:
        first = open_school("canvas", **same)
        second = School(elsewhere, "canvas", database, settings, arrivals, **same)
        assert [school.launch().registration_id for school in (first, second)] == [first.id, second.id]
        assert first.id != second.id
        hints = {"iss": first.site.issuer, "client_id": same["client_id"], "login_hint": "1"}
        assert_refused(Browser().navigate("POST", f"{tool}/lti/login", hints), Problem.AMBIGUOUS_LMS)
        hints["site"] = elsewhere.url.removeprefix("http://")
        assert Browser().navigate("POST", f"{tool}/lti/login", hints).url.startswith(second.site.auth_url)
        # One site's signature is worth nothing in the other's name.
        first.site.sign = second.site.sign
        assert_refused(first.open(), Problem.BAD_SIGNATURE)


def test_a_roster_goes_past_its_first_page(canvas, lms):
    """https://github.com/microsoftarchive/Learn-LTI/issues/146"""
    for number in range(120):
        canvas.course.enrol(f"Student {number}")
    assert len(lms.roster(canvas.id, canvas.roster_url)) == 122
    assert canvas.site.calls["roster"] == 3


def test_speedgrader_finds_the_work_without_the_link_id(canvas, lms):
    """https://github.com/instructure/canvas-lms/issues/1952"""
    canvas.post(lms, ScoreStage.SUBMITTED, None, submitted_at=now(), review_url=lms.review_url("Ab-9_x"))
    canvas.site.edit_claims = lambda claims: claims[f"{CLAIM}/resource_link"].update(
        id=canvas.course.context_id
    )
    launch = canvas.arrived(Browser().review(canvas.activity, canvas.teacher, canvas.student))
    assert (launch.submission, launch.sub) == ("Ab-9_x", canvas.teacher.sub)


def test_a_module_link_has_no_column_and_gets_none(canvas, lms):
    """https://github.com/instructure/canvas-lms/issues/1944"""
    canvas.activity = canvas.course.add_activity("Module link", maximum=None)
    launch = canvas.launch()
    assert launch.line_item_url is None
    assert lms.find_line_item(canvas.id, launch.line_items_url, launch.link_id) is None
    assert len(canvas.course.columns) == 1


def test_keys_are_json_from_the_first_request_and_a_blocked_fetch_is_diagnosed(moodle, lms, tool, stub):
    """https://github.com/Cvmcosta/ltijs/issues/224"""
    (key,) = requests.get(f"{tool}/lti/jwks", timeout=30).json()["keys"]
    assert (key["alg"], key["use"], "d" in key) == ("RS256", "sig", False)
    moodle.tool.jwks_url = f"{stub.url}/blocked"
    (fault,) = lms.check(moodle.id)
    assert "can reach the tool's keys" in fault


def test_a_link_with_a_query_still_returns_to_the_registered_address(school, lms, tool):
    """https://github.com/dmitry-viskov/pylti1.3-flask-example/issues/28"""
    add_by_deep_link(school, lms)
    assert (school.activity.url, school.activity.column.maximum) == (f"{tool}/lti/launch", 12)
    school.activity.url += "?typed=by-hand"
    assert school.launch().custom["assignment"] == "a1"


def test_a_copy_carries_what_is_needed_to_find_its_original(school, lms):
    """https://github.com/hypothesis/lms/issues/2218, https://github.com/hypothesis/lms/issues/5352"""
    add_by_deep_link(school, lms)
    original, copy = school.launch(), school.course.copy()
    copy.enrol(school.student)
    school.activity = copy.activities[-1]
    launch = school.launch()
    assert launch.link_id != original.link_id
    assert (launch.custom["assignment"], launch.context_history) == ("a1", (original.context_id,))


def test_every_request_names_its_sender(stub, lms, database, settings):
    """https://github.com/celtic-project/LTI-PHP/issues/99"""
    lms.roster(stub.connect(database, settings), stub.replay(stub.capture("nrps")))
    assert [request.user_agent.string.partition("/")[0] for request in stub.requests] == ["Markalign"] * 2


def test_an_activity_without_a_maximum_or_parameters_is_accepted(school, lms):
    """pylti1p3 would send an empty `custom`, on which Moodle fails."""
    add_by_deep_link(school, lms, maximum=None, custom={})
    assert not school.activity.columns
