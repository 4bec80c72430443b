"""Whole launches from the practice LMS: the good ones, and each kind that must be refused."""

import hashlib
import hmac
import json
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import jwt
import pytest
import requests
from jwt.utils import base64url_encode

from app import create_app
from lti import login, registrations
from lti.errors import Problem
from lti.established_roles import Remembered, establish_role
from lti.launch import LaunchKind
from lti.roles import LmsRole
from lti.vocabulary import CLAIM, DEEP_LINK_CLAIM, GRADES_CLAIM
from sandbox import Browser
from sandbox.keys import SigningKey
from tests.lti.school import assert_refused


def claims_of(form):
    return jwt.decode(form.fields["id_token"], options={"verify_signature": False})


def signed(school, browser=None):
    return (browser or Browser()).signed_launch(school.activity, school.student)


def test_a_student_arrives_with_what_the_tool_needs(school, arrivals):
    launch = school.launch()
    assert (launch.kind, launch.role, launch.name) == (LaunchKind.RESOURCE, LmsRole.STUDENT, "Ana García")
    assert (launch.sub, launch.lms_user_id) == (school.student.sub, str(school.student.id))
    assert (launch.context_id, launch.link_id) == (school.course.context_id, school.activity.link_id)
    assert (launch.line_item_url, launch.roster_url) == (school.column_url, school.roster_url)
    assert arrivals[-1][1] is True


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("canvas", {"assistant": "assistant", "observer": "none", "designer": "none", "admin": "none"}),
        ("moodle", {"assistant": "assistant", "admin": "instructor"}),
    ],
)
def test_only_course_roles_grant_rights(open_school, lms, kind, expected):
    school = open_school(kind)
    for enrolment, role in (expected | {"teacher": "instructor", "student": "student"}).items():
        launch = school.launch(school.course.enrol("Sam Lee", enrolment))
        assert establish_role(lms, launch, Remembered()).role == role, enrolment


def test_a_moodle_guest_is_nobody(moodle):
    moodle.site.edit_claims = lambda claims: claims[f"{CLAIM}/ext"].update(user_username="guest")
    assert moodle.launch().role is LmsRole.NONE


def test_canvas_names_its_test_student_and_dates(canvas):
    assert canvas.launch().due_at is None
    canvas.activity.due, canvas.activity.allowed_attempts = datetime(2030, 5, 1, 9, tzinfo=UTC), 2
    launch = canvas.launch(canvas.course.enrol("Test Student", "test_student"))
    assert (launch.is_test_student, launch.due_at, launch.allowed_attempts) == (True, canvas.activity.due, 2)
    assert not canvas.launch().is_test_student


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"exp": 1}, Problem.EXPIRED),
        ({"exp": None}, Problem.MALFORMED),
        ({"iat": 2**32}, Problem.CLOCK),
        ({"aud": "another-tool"}, Problem.WRONG_AUDIENCE),
        ({"azp": "another-tool"}, Problem.WRONG_AUDIENCE),
        ({"iss": "http://127.0.0.1"}, Problem.WRONG_AUDIENCE),
        ({"nonce": "from-another-login"}, Problem.OTHER_BROWSER),
        ({"sub": None}, Problem.MALFORMED),
        ({"sub": ""}, Problem.MALFORMED),
        ({f"{CLAIM}/roles": "Instructor"}, Problem.MALFORMED),
        ({f"{CLAIM}/version": "1.1"}, Problem.MALFORMED),
        ({f"{CLAIM}/deployment_id": None}, Problem.MALFORMED),
        ({f"{CLAIM}/resource_link": None}, Problem.MALFORMED),
        ({f"{CLAIM}/resource_link": "7"}, Problem.MALFORMED),
        ({f"{CLAIM}/context": None}, Problem.NO_COURSE),
        ({f"{CLAIM}/message_type": "LtiAssetProcessorSettingsRequest"}, Problem.UNSUPPORTED),
    ],
    ids=lambda value: value.name if isinstance(value, Problem) else str(value).replace(CLAIM, ""),
)
def test_a_signed_but_wrong_launch_is_refused(moodle, arrivals, changes, problem):
    form = signed(moodle)
    claims = {name: value for name, value in (claims_of(form) | changes).items() if value is not None}
    assert_refused(form.submit({"id_token": moodle.site.sign(claims)}), problem)
    assert not arrivals


def test_several_audiences_need_the_tool_as_authorised_party(moodle):
    client = moodle.tool.client_id
    moodle.site.edit_claims = lambda claims: claims.update(aud=["another-tool", client])
    assert_refused(moodle.open(), Problem.WRONG_AUDIENCE)
    moodle.site.edit_claims = lambda claims: claims.update(aud=["another-tool", client], azp=client)
    assert moodle.launch().sub == moodle.student.sub


def test_forged_tokens_are_refused(moodle, arrivals):
    form = signed(moodle)
    header, _, signature = form.fields["id_token"].split(".")
    kid = jwt.get_unverified_header(form.fields["id_token"])["kid"]
    promoted = claims_of(form) | {"sub": moodle.teacher.sub}
    body = base64url_encode(json.dumps(promoted).encode()).decode()

    def start(algorithm):
        return f"{base64url_encode(json.dumps({'alg': algorithm, 'kid': kid}).encode()).decode()}.{body}"

    public_key = requests.get(moodle.site.jwks_url, timeout=10).content
    keyed_hash = base64url_encode(hmac.digest(public_key, start("HS256").encode(), hashlib.sha256)).decode()
    stranger = SigningKey().sign(promoted)
    forgeries = [
        f"{header}.{body}.{signature}",
        f"{header}.{body}.{stranger.rpartition('.')[2]}",
        stranger,
        f"{start('none')}.",
        f"{start('HS256')}.{keyed_hash}",
        "not a token",
        "é.é.é",
    ]
    for forgery in forgeries:
        assert_refused(form.submit({"id_token": forgery}), Problem.BAD_SIGNATURE)
    assert not arrivals


def test_a_launch_works_once_even_when_raced_with_its_cookie(moodle, arrivals):
    browser = Browser()
    form = signed(moodle, browser)
    cookies = browser.cookies.get_dict()

    def post(_):
        return requests.post(form.action, data=form.fields, cookies=cookies, timeout=30).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(post, range(6))) == [200] + [400] * 5
    assert len(arrivals) == 1
    assert_refused(form.submit(), Problem.REPLAYED)


def test_reloading_a_launch_says_so(moodle):
    form = signed(moodle)
    form.submit()
    assert_refused(form.submit(), Problem.REPLAYED)


def test_a_launch_cannot_be_planted_in_another_browser(moodle, arrivals):
    form = signed(moodle)
    assert_refused(Browser().navigate("POST", form.action, form.fields), Problem.OTHER_BROWSER)
    assert_refused(form.submit({"state": "made up é"}), Problem.OTHER_BROWSER)
    assert not arrivals


def test_another_site_cannot_vouch_for_platform_storage(canvas, tool, arrivals):
    browser = Browser(cookies=False)
    page = browser.launch(canvas.activity, canvas.student)
    storage = json.loads(page.text.split("data-put-storage='")[1].split("'")[0])
    form = browser.navigate("GET", storage["next"]).forms[0]
    fields = form.fields | {"secret": storage["value"]}
    assert_refused(browser.navigate("POST", form.action, fields, canvas.site.url), Problem.OTHER_BROWSER)
    assert_refused(
        browser.navigate("POST", form.action, fields | {"secret": ""}, tool), Problem.OTHER_BROWSER
    )
    assert not arrivals
    canvas.arrived(browser.navigate("POST", form.action, fields, tool))
    assert arrivals[-1][1] is False


def test_an_old_login_expires(moodle, monkeypatch):
    form = signed(moodle)
    later = time.time() + login.LOGIN_SECONDS + 5
    monkeypatch.setattr(login, "time", type("Clock", (), {"time": lambda: later}))
    assert_refused(form.submit(), Problem.EXPIRED)


def test_two_tabs_finish_in_any_order(moodle, canvas):
    browser = Browser()
    first, second = signed(moodle, browser), signed(canvas, browser)
    assert canvas.arrived(second.submit()).registration_id == canvas.id
    assert moodle.arrived(first.submit()).registration_id == moodle.id
    assert not [cookie for cookie in browser.cookies if cookie.name.startswith("lti-")]


def test_keys_are_cached_and_a_rotation_is_picked_up_at_once(school):
    for _ in range(3):
        school.launch()
    assert school.site.calls["jwks"] == 1
    school.site.rotate_keys()
    school.launch()
    assert school.site.calls["jwks"] == 2


def test_keys_that_cannot_be_fetched_are_explained(moodle):
    moodle.site.faults.add("jwks", "error")
    assert_refused(moodle.open(), Problem.KEYS_UNAVAILABLE)


def test_deployments_can_be_limited(open_school):
    assert_refused(open_school("canvas", deployments=["approved"]).open(), Problem.UNKNOWN_DEPLOYMENT)


def test_a_disconnected_lms_is_refused_and_comes_back_as_itself(moodle, database, settings):
    form = signed(moodle)
    registrations.disconnect(database, moodle.id)
    assert_refused(form.submit(), Problem.UNKNOWN_LMS)
    page = moodle.open()
    assert_refused(page, Problem.UNKNOWN_LMS)
    assert "frame-ancestors *" in page.response.headers["Content-Security-Policy"]
    registrations.connect(database, settings, moodle.connection)
    assert moodle.launch().registration_id == moodle.id


def test_visits_from_elsewhere_are_explained(tool):
    browser = Browser()
    for path in ("/lti/login", "/lti/launch", "/lti/launch?submission=1"):
        assert_refused(browser.open(tool + path), Problem.NOT_FROM_LMS)
    assert_refused(browser.open(f"{tool}/lti/login?iss=%01&login_hint=1"), Problem.UNKNOWN_LMS)
    page = browser.navigate("POST", f"{tool}/lti/launch", {"error": "<b>launch_no_longer_valid"})
    assert_refused(page, Problem.LMS_REFUSED)
    assert "<b>launch" not in page.text


def test_a_schools_own_domain_is_learnt_from_a_signed_launch_only(canvas, moodle, stub, database):
    def learnt():
        with database.reading() as session:
            return any(stub.url in lms.origins for lms in session.scalars(registrations.connected()))

    for school in (moodle, canvas):
        assert not learnt()
        form = signed(school)
        claims = claims_of(form) | {GRADES_CLAIM: {"lineitem": f"{stub.url}/column"}}
        form.submit({"id_token": SigningKey().sign(claims)})
        assert not learnt()
        school.arrived(form.submit({"id_token": school.site.sign(claims)}))
    assert learnt()


def test_a_deep_link_cannot_return_to_a_script(school):
    school.site.edit_claims = lambda claims: claims[DEEP_LINK_CLAIM].update(
        deep_link_return_url="javascript:1"
    )
    assert_refused(Browser().deep_link(school.course, school.teacher), Problem.UNSAFE_ADDRESS)


def test_no_secret_reaches_an_address_or_the_log(moodle, caplog):
    caplog.set_level(logging.INFO)
    browser, addresses = Browser(), []
    browser.hooks["response"].append(lambda response, **_: addresses.append(response.url))
    form = signed(moodle, browser)
    hidden = [form.fields["id_token"], *browser.cookies.values()]
    form.submit()
    form.submit()
    assert len(hidden) > 1
    assert not [secret for secret in hidden if secret in caplog.text + " ".join(addresses)]


def test_behind_a_tls_proxy_the_cookie_is_still_secure_and_partitioned(moodle, settings, request):
    app = create_app(settings.model_copy(update={"public_url": "https://localhost"}))
    request.addfinalizer(app.extensions["markalign"].close)
    client = app.test_client()
    response = client.post("/lti/login", data={"iss": moodle.site.issuer, "login_hint": "1"})
    (cookie,) = response.headers.getlist("Set-Cookie")
    assert cookie.startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=None", "Partitioned", "Path=/"} <= set(cookie.split("; "))
