from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import requests

from sandbox import Browser
from sandbox.canvas_grades import EXTENSION
from sandbox.keys import SigningKey
from sandbox.loopback import is_loopback
from sandbox.registration import add_tool_from_json
from sandbox.vocabulary import CANVAS, LTI, SCORE, TOOL_CONFIGURATION


def claims_of(school, person=None):
    return Browser().launch(school.activity, person or school.ana).response.json()


def test_a_login_hint_is_spent_by_its_launch(school, probe):
    claims_of(school)
    again = Browser().navigate("GET", school.site.auth_url, probe.auth_query(probe.logins[-1]))
    if school.site.kind == "moodle":
        assert again.status == 400
    else:
        assert again.forms[0].fields["error"] == "launch_no_longer_valid"
    assert "id_token" not in again.text


def test_the_redirect_uri_must_match_exactly(school, probe):
    school.tool.redirect_uris = [f"{probe.url}/lti/launch/"]
    assert "Invalid redirect_uri" in Browser().launch(school.activity, school.ana).words


def test_the_user_agent_can_block_cookies(moodle):
    assert Browser(cookies=False).launch(moodle.activity, moodle.ana).response.json() == {
        "error": "no cookie"
    }


def test_a_launch_can_be_held_and_edited(moodle):
    moodle.site.edit_claims = lambda claims: claims.update(sub="other")
    assert Browser().signed_launch(moodle.activity, moodle.ana).submit().response.json()["sub"] == "other"


def test_rotating_replaces_the_published_key(school):
    before = requests.get(school.site.jwks_url).json()
    school.site.rotate_keys()
    assert requests.get(school.site.jwks_url).json() != before
    assert claims_of(school)["sub"] == school.ana.sub


def test_simultaneous_launches_each_get_their_own_person(moodle):
    people = [moodle.course.enrol(f"Student {number}") for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        subs = list(pool.map(lambda person: claims_of(moodle, person)["sub"], people))
    assert subs == [person.sub for person in people]


def test_canvas_gives_each_student_their_due_date_and_a_teacher_the_latest(canvas):
    canvas.activity.custom = {
        "due": "$Canvas.assignment.dueAt.iso8601",
        "lock": "$Canvas.assignment.lockAt.iso8601",
    }
    canvas.activity.due = datetime(2030, 1, 1, tzinfo=UTC)
    canvas.activity.due_for[canvas.course.enrol("Ben O'Neil")] = datetime(2030, 1, 8, tzinfo=UTC)
    assert claims_of(canvas)[LTI + "custom"] == {
        "due": "2030-01-01T00:00:00Z",
        "lock": "$Canvas.assignment.lockAt.iso8601",
    }
    assert claims_of(canvas, canvas.teacher)[LTI + "custom"]["due"] == "2030-01-08T00:00:00Z"


def test_speedgrader_relaunches_the_submissions_address_as_the_viewer(canvas, probe):
    address = f"{probe.url}/lti/launch?submission=abc"
    assert Browser().review(canvas.activity, canvas.teacher, canvas.ana).status == 404
    canvas.post(5, **{EXTENSION: {"submission_type": "basic_lti_launch", "submission_data": address}})
    claims = Browser().review(canvas.activity, canvas.teacher, canvas.ana).response.json()
    assert (claims["sub"], claims[LTI + "target_link_uri"]) == (canvas.teacher.sub, address)
    assert LTI + "for_user" not in claims


def test_a_student_cannot_review_a_classmate_or_add_an_activity(moodle):
    assert Browser().review(moodle.activity, moodle.course.enrol("Ben O'Neil"), moodle.ana).status == 403
    assert Browser().deep_link(moodle.course, moodle.ana).status == 403


def test_deep_linking_needs_the_tools_signature(school, probe):
    request = Browser().deep_link(school.course, school.teacher).response.json()
    items = [{"type": "ltiResourceLink", "title": "Seasons", "lineItem": {"scoreMaximum": 3}}]
    assert probe.return_items(request, items, key=SigningKey()).status_code == 400
    assert probe.return_items(request, items).ok
    assert [(a.title, a.column.maximum) for a in school.course.activities] == [
        ("Osmosis", 10),
        ("Seasons", 3),
    ]


def test_only_canvas_keeps_a_deep_links_due_date(school, probe):
    request = Browser().deep_link(school.course, school.teacher).response.json()
    probe.return_items(
        request, [{"type": "ltiResourceLink", "submission": {"endDateTime": "2030-01-01T00:00:00Z"}}]
    )
    assert (
        school.course.activities[-1].due
        == {"moodle": None, "canvas": datetime(2030, 1, 1, tzinfo=UTC)}[school.site.kind]
    )


def test_an_empty_custom_object_breaks_moodle_alone(school, probe):
    request = Browser().deep_link(school.course, school.teacher).response.json()
    reply = probe.return_items(request, [{"type": "ltiResourceLink", "custom": {}}])
    assert reply.status_code == {"moodle": 500, "canvas": 200}[school.site.kind]


@pytest.fixture
def description(probe):
    probe.description = {
        "client_name": "Probe",
        "scope": SCORE,
        "initiate_login_uri": f"{probe.url}/lti/login",
        "redirect_uris": [f"{probe.url}/lti/launch"],
        "jwks_uri": f"{probe.url}/lti/jwks",
        "token_endpoint_auth_method": "private_key_jwt",
        TOOL_CONFIGURATION: {"domain": probe.url[7:], "target_link_uri": f"{probe.url}/lti/launch"},
    }
    return probe.description[TOOL_CONFIGURATION]


@pytest.mark.parametrize("privacy", [None, "public"])
def test_canvas_registers_with_no_deployment_id_and_no_names_by_default(canvas, probe, description, privacy):
    description[CANVAS + "privacy_level"] = privacy
    canvas.activity.tool = Browser().register(canvas.site, f"{probe.url}/invitation")
    assert "deployment_id" not in probe.registered.text
    assert ("name" in claims_of(canvas)) == bool(privacy)
    assert requests.get(canvas.site.endpoint("configuration")).status_code == 401


def test_moodle_checks_the_domain_and_holds_the_tool_as_pending(moodle, probe, description):
    tool = Browser().register(moodle.site, f"{probe.url}/invitation", activate=False)
    assert probe.ask_for_token(moodle.site, tool).status_code == 400
    Browser().open(f"{moodle.site.url}/admin").submit(button="Activate")
    assert probe.ask_for_token(moodle.site, tool).ok
    description["domain"] = "localhost"
    with pytest.raises(LookupError):
        Browser().register(moodle.site, f"{probe.url}/invitation")


def test_canvas_takes_a_pasted_configuration(canvas, probe):
    configuration = {
        "title": "Probe",
        "description": "A probe",
        "oidc_initiation_url": f"{probe.url}/lti/login",
        "target_link_uri": f"{probe.url}/lti/launch",
        "public_jwk_url": f"{probe.url}/lti/jwks",
        "scopes": [SCORE],
        "custom_fields": {"id": "$Canvas.user.id"},
    }
    canvas.activity.tool = add_tool_from_json(canvas.site, configuration)
    assert claims_of(canvas)[LTI + "custom"] == {"id": str(canvas.ana.id)}


def test_only_loopback_addresses_count_as_local():
    assert is_loopback("http://localhost:8000/lti")
    assert not any(
        map(is_loopback, ["http://localhost.example.invalid/", "http://a@localhost/", "ftp://localhost/"])
    )
