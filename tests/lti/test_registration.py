"""Connecting an LMS, by invitation and by hand."""

import json
from datetime import timedelta
from urllib.parse import urlencode

import jwt
import pytest
from click.testing import CliRunner

from app import main
from lti import dynamic_registration
from lti.addresses import origin_of, site_of
from lti.errors import Problem
from lti.invitations import invite
from lti.platforms import dialect_of
from lti.registrations import connected
from lti.vocabulary import PLATFORM_CONFIGURATION, SCOPES, TOOL_CONFIGURATION
from sandbox import Browser
from sandbox.registration import add_tool_from_json, begin
from tests.lti.school import assert_refused
from tests.lti.stub import CAPTURED_CLIENT


@pytest.fixture
def registered(database):
    def registered():
        with database.reading() as session:
            return list(session.scalars(connected()))

    return registered


@pytest.fixture
def markalign(settings, database, monkeypatch):
    for command in ("lms", "keys"):
        monkeypatch.setattr(f"commands.{command}.open_database", lambda: (settings, database))
    return lambda *arguments, **options: CliRunner().invoke(main, arguments, **options)


@pytest.fixture
def recorded_moodle(stub, tool, database, settings):
    """Visits a fresh invitation as the recorded Moodle did, with changes to its configuration."""
    capture = stub.capture("registration")
    stub.replay(capture["registration"])

    def visit(link=None, **changes):
        stub.say(
            "/mod/lti/openid-configuration.php", capture["openid_configuration"]["response"]["body"] | changes
        )
        link = link or invite(database, settings, "College")
        return Browser().open(f"{link}&{urlencode(capture['initiation_query'])}")

    return visit


def launch_at(site, arrivals):
    course = site.add_course("Biology")
    Browser().launch(course.add_activity("Osmosis"), course.enrol("Ana García"))
    return arrivals[-1][0]


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
def test_an_invitation_connects_one_lms(kind, practice, tool, markalign, registered, arrivals, lms):
    link, site = markalign("lms", "invite", "Our school").stdout.strip(), practice.add_site(kind)
    assert_refused(Browser().open(link), Problem.NOT_REGISTERING)
    Browser().register(site, link)
    assert_refused(Browser().open(begin(site, link)), Problem.BAD_INVITATION)
    (registration,) = registered()
    assert (registration.name, registration.platform) == ("Our school", kind)
    launch = launch_at(site, arrivals)
    assert (launch.name, launch.lms_user_id, bool(launch.email)) == ("Ana García", "1", True)
    assert lms.check(registration.id) == []


def test_the_recorded_moodle_registers(recorded_moodle, stub, registered):
    assert "Press Activate" in recorded_moodle().words
    (registration,) = registered()
    assert (registration.client_id, registration.learns_deployments) == (CAPTURED_CLIENT, False)
    request = stub.requests[-1]
    assert request.headers["Authorization"] == "Bearer JWT-REMOVED"
    tool = request.json[TOOL_CONFIGURATION]
    assert tool["target_link_uri"].split("/")[2] == tool["domain"]
    assert set(request.json["scope"].split()) == SCOPES.keys()


def test_nothing_is_fetched_without_a_live_invitation(recorded_moodle, stub, tool, database, settings):
    for link in (f"{tool}/lti/register?invitation=guess", invite(database, settings, "Late", timedelta(0))):
        assert_refused(recorded_moodle(link), Problem.BAD_INVITATION)
    assert not stub.requests


def test_a_failure_leaves_the_invitation_open(recorded_moodle, stub, database, settings, registered):
    link = invite(database, settings, "College")
    assert_refused(recorded_moodle(link, issuer="https://another.invalid"), Problem.UNSAFE_ADDRESS)
    for changes in ({"jwks_uri": "keys"}, {"issuer": None}, {"registration_endpoint": f"{stub.url}/gone"}):
        assert_refused(recorded_moodle(link, **changes), Problem.REGISTRATION_FAILED)
    assert not registered()
    assert recorded_moodle(link).status == 200


def test_an_invitation_cannot_replace_a_known_lmss_keys(recorded_moodle, stub, registered):
    recorded_moodle()
    assert_refused(recorded_moodle(jwks_uri=f"{stub.url}/other-keys"), Problem.REGISTRATION_FAILED)
    assert registered()[0].keys_url.endswith("/certs.php")


def test_calling_itself_canvas_does_not_let_a_site_take_anothers_issuer(recorded_moodle, registered):
    as_canvas = {PLATFORM_CONFIGURATION: {"product_family_code": "canvas"}}
    assert_refused(recorded_moodle(issuer="https://another.invalid", **as_canvas), Problem.UNSAFE_ADDRESS)
    assert not registered()


def test_blackboards_issuer_is_accepted_from_its_gateway_alone(
    recorded_moodle, stub, practice, registered, monkeypatch
):
    blackboard = {
        "issuer": "https://blackboard.com",
        PLATFORM_CONFIGURATION: {"product_family_code": "BlackboardLearn"},
    }
    assert_refused(recorded_moodle(**blackboard), Problem.UNSAFE_ADDRESS)
    monkeypatch.setitem(dynamic_registration.SPEAKS_FOR, stub.url, blackboard["issuer"])
    for changes in (
        {"issuer": "https://another.invalid"},
        {"jwks_uri": practice.add_site("moodle").jwks_url},
    ):
        assert_refused(recorded_moodle(**blackboard | changes), Problem.UNSAFE_ADDRESS)
    assert recorded_moodle(**blackboard).status == 200
    assert [(each.issuer, each.platform) for each in registered()] == [("https://blackboard.com", "other")]


@pytest.mark.parametrize("named_by", ["token", "referrer"])
def test_a_self_hosted_canvas_on_the_default_issuer_is_asked_at_its_own_address(
    named_by, practice, stub, tool, database, settings, arrivals, monkeypatch
):
    """The stub stands for Instructure, which must never be sent the school's token."""
    monkeypatch.setattr("lti.platforms.canvas.ISSUER", stub.url)
    site = practice.add_site("canvas")
    token = jwt.encode({"root_account_domain": site_of(site.url)} if named_by == "token" else {}, "k" * 32)
    site.registration_tokens.add(token)
    address = site.endpoint("configuration").replace(origin_of(site.url), stub.url)
    query = urlencode({"openid_configuration": address, "registration_token": token})
    browser = Browser()
    browser.headers.update({"Referer": site.url} if named_by == "referrer" else {})
    page = browser.open(f"{invite(database, settings, 'School')}&{query}")
    assert "Availability and Exceptions" in page.words
    assert (stub.requests, launch_at(site, arrivals).platform) == ([], "canvas")


def test_a_hosted_canvas_is_still_asked_where_it_said(recorded_moodle, stub, practice, monkeypatch):
    monkeypatch.setattr("lti.platforms.canvas.ISSUER", stub.url)
    monkeypatch.setattr("flask.Request.referrer", practice.add_site("canvas").url)
    assert recorded_moodle().status == 200


def test_moodle_by_hand(practice, tool, markalign, arrivals):
    site = practice.add_site("moodle")
    client = site.add_tool(tool).client_id
    result = markalign("lms", "add", "moodle", "College", "--url", f"{site.url}/", "--client-id", client)
    assert f"{tool}/lti/jwks" in result.output
    assert launch_at(site, arrivals).platform == "moodle"


def test_canvas_by_hand(practice, tool, markalign, arrivals):
    site = practice.add_site("canvas")
    configuration = json.loads(markalign("lms", "canvas-config").output)
    assert Browser().get(f"{tool}/lti/canvas.json").json() == configuration
    client = add_tool_from_json(site, configuration).client_id
    markalign("lms", "add", "canvas", "School", "--url", site.url, "--client-id", client, "--self-hosted")
    assert launch_at(site, arrivals).name == "Ana García"


def test_canvas_is_told_the_size_of_its_dialog_in_the_words_that_dynamic_registration_reads():
    (message,) = dialect_of("canvas").configuration("https://tool.invalid/lti/launch")["messages"]
    assert message["https://canvas.instructure.com/lti/launch_width"] == 1000
    assert message["https://canvas.instructure.com/lti/launch_height"] == 700


def test_the_hosted_canvas_preset_is_stored(markalign, registered):
    markalign("lms", "add", "canvas", "School", "--url", "https://school.invalid", "--client-id", "1")
    (registration,) = registered()
    assert registration.issuer == "https://canvas.instructure.com"
    assert registration.origins == ["https://school.invalid", "https://sso.canvaslms.com"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["moodle"], "--url"),
        (["moodle", "--url", "http://lms.invalid"], "not an https address"),
        (
            ["other", "--url", "https://lms.invalid", "--issuer", "x"],
            "--authorize-url, --token-url, --keys-url",
        ),
    ],
)
def test_bad_details_are_explained(markalign, registered, arguments, complaint):
    result = markalign("lms", "add", *arguments, "College", "--client-id", "1")
    assert (result.exit_code != 0, complaint in result.output, registered()) == (True, True, [])


def test_removing_asks_first_and_deletes_nothing(markalign, stub, database, settings, registered):
    assert "lms invite" in markalign("lms", "list").output
    number = str(stub.connect(database, settings))
    markalign("lms", "remove", number, input="n\n")
    assert registered()
    assert "courses are kept" in markalign("lms", "remove", number, "--yes").output
    assert not registered()
    assert "disconnected" in markalign("lms", "list").output
    assert "no connected LMS" in markalign("lms", "remove", number, "--yes").output


def test_keys_are_listed_and_rotated(markalign):
    markalign("keys", "rotate")
    newer, older = markalign("keys", "list").output.splitlines()
    assert ("signing" in newer, "published until" in older) == (True, True)
