"""Why `lti` does not leave everything to pylti1p3.

Each test runs the plain library and asserts its fault. One that fails after an upgrade names, in its
docstring, code of ours that may no longer be needed.
"""

import json
import time

import jwt
import pytest
import requests
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.message_validators.submission_review import SubmissionReviewLaunchValidator
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.registration import Registration
from pylti1p3.roles import StudentRole, TeacherRole, TeachingAssistantRole
from pylti1p3.service_connector import ServiceConnector
from werkzeug import Response

from lti.errors import LmsError, Reason
from lti.roles import INSTRUCTOR, MEMBERSHIP, LmsRole, course_role
from lti.vocabulary import CLAIM, CONTENT_ITEMS_CLAIM, GRADES_CLAIM, ROSTER_SCOPE, SCOPES, SPEC
from tests.lti.plain_launch import PlainTool
from tests.lti.school import message
from tests.lti.stub import Stub


@pytest.fixture
def site(stub, database, settings):
    """The stub's number in the tool, to show what the tool makes of the same replies."""
    return stub.connect(database, settings)


@pytest.fixture
def registration(stub, lms):
    stub.say("/token", {"access_token": "first", "expires_in": 3600})
    registration = Registration().set_client_id("tool").set_auth_token_url(f"{stub.url}/token")
    return registration.set_tool_private_key(lms.keys.private_pem(lms.keys.current()))


@pytest.fixture
def session():
    with requests.Session() as session:
        yield session


@pytest.fixture
def connector(registration, session):
    return ServiceConnector(registration, session)


def roster_service(connector, url):
    return NamesRolesProvisioningService(connector, {"context_memberships_url": url})


def grade_service(connector, url):
    return AssignmentsGradesService(connector, {"scope": list(SCOPES), "lineitem": url, "lineitems": url})


def next_page(url):
    return {"Link": f'<{url}>; rel="next"'}


def test_a_token_is_kept_after_it_expires(stub, connector):
    """`AccessTokens.get`"""
    stub.say("/token", {"access_token": "expired", "expires_in": 0})
    connector.get_access_token([ROSTER_SCOPE])
    stub.say("/token", {"access_token": "new", "expires_in": 3600})
    assert connector.get_access_token([ROSTER_SCOPE]) == "expired"


def test_a_token_without_the_scope_is_taken(stub, connector):
    """`AccessTokens.request`"""
    stub.say("/token", {"access_token": "useless", "scope": ""})
    assert connector.get_access_token([ROSTER_SCOPE]) == "useless"


def test_an_lms_whose_clock_is_a_little_behind_sees_an_assertion_from_the_future(stub, connector):
    """`access_tokens.BACKDATE_SECONDS`"""
    clock_of_the_lms = time.time() - 20
    connector.get_access_token([ROSTER_SCOPE])
    assertion = jwt.decode(stub.requests[0].form["client_assertion"], options={"verify_signature": False})
    assert assertion["iat"] > clock_of_the_lms


def test_a_refused_token_is_not_renewed(stub, connector):
    """`Connector._send`"""
    stub.say("/roster", "", 401)
    for _ in range(2):
        with pytest.raises(LtiServiceException):
            roster_service(connector, f"{stub.url}/roster").get_members()
    assert stub.count("/token") == 1


def test_no_request_has_a_time_out(stub, connector, session, monkeypatch):
    """`Transport`"""
    send, time_outs = session.send, []

    def noting(request, **options):
        time_outs.append(options["timeout"])
        return send(request, **options)

    monkeypatch.setattr(session, "send", noting)
    stub.say("/roster", {"members": []})
    roster_service(connector, f"{stub.url}/roster").get_members()
    assert time_outs == [None, None]


def test_the_token_follows_a_link_to_another_origin(stub, connector):
    """`Transport.request`"""
    with Stub() as other:
        stub.say("/roster", {"members": []}, 200, next_page(f"{other.url}/roster"))
        other.say("/roster", {"members": []})
        roster_service(connector, f"{stub.url}/roster").get_members()
        assert other.requests[0].headers["Authorization"] == "Bearer first"


def test_an_error_repeats_the_reply_and_any_feedback_in_it(stub, connector):
    """`LmsError`"""
    stub.say("/column/scores", "Incorrect score: private feedback", 400)
    with pytest.raises(LtiServiceException, match="private feedback"):
        grade_service(connector, f"{stub.url}/column").put_grade(Grade())


def test_an_accepted_score_fails_if_the_reply_is_not_json(stub, connector, lms, site):
    """`Connector.make_service_request`"""
    stub.say("/column/scores", "OK")
    with pytest.raises(requests.JSONDecodeError):
        grade_service(connector, f"{stub.url}/column").put_grade(Grade())
    assert lms.post_score(site, f"{stub.url}/column", message("5"))


def test_the_next_pages_address_is_lower_cased(stub, connector):
    """`LmsReply.next_url`"""
    stub.say("/roster", {"members": []}, 200, next_page(f"{stub.url}/roster?page=AbC"))
    _, next_url = roster_service(connector, f"{stub.url}/roster").get_members_page()
    assert next_url.endswith("page=abc")


def test_pages_that_link_in_a_circle_are_read_again_and_again(stub, connector):
    """`Connector._page`"""
    link = next_page(f"{stub.url}/roster")
    stub.routes["/roster"] = lambda _: Response("{}", headers=link if stub.count("/roster") < 20 else None)
    roster_service(connector, f"{stub.url}/roster").get_members()
    assert stub.count("/roster") == 20


def test_only_the_first_page_of_results_is_read(stub, connector, lms, site):
    """`Connector.make_service_request`"""
    first, second = (
        {"userId": "1", "resultScore": 1},
        {"userId": "2", "resultScore": 0, "resultMaximum": None},
    )
    stub.say("/column/results", [first], 200, next_page(f"{stub.url}/more"))
    stub.say("/more", [second])
    assert grade_service(connector, f"{stub.url}/column").get_grades() == [first]
    results = lms.read_results(site, f"{stub.url}/column")
    assert {sub: result.maximum for sub, result in results.items()} == {"1": 1, "2": 1}


def test_a_reply_that_is_no_roster_is_taken_for_an_empty_one(stub, connector, lms, site):
    """`schemas.RosterPage`"""
    stub.say("/roster", {"error": "Down for maintenance"})
    assert roster_service(connector, f"{stub.url}/roster").get_members() == []
    with pytest.raises(LmsError, match=Reason.BAD_REPLY):
        lms.roster(site, f"{stub.url}/roster")


def test_a_column_is_missed_if_its_link_id_is_a_number(stub, connector, lms, site):
    """`schemas.LineItemEntry`"""
    url = f"{stub.url}/columns"
    stub.say("/columns", [{"id": "column", "resourceLinkId": 3}])
    assert grade_service(connector, url).find_lineitem_by_resource_link_id("3") is None
    assert lms.find_line_item(site, url, "3") == "column"


def test_one_activitys_roster_loses_parameters(stub, connector, lms, site):
    """`client._with_query`"""
    url = f"{stub.url}/roster?group=1&group=2"
    stub.say("/roster", {"members": []})
    roster_service(connector, url).get_members("3")
    assert stub.requests[-1].query_string == b"group=2&rlid=3"
    lms.roster(site, url, "3")
    assert stub.requests[-1].query_string == b"group=1&group=2&rlid=3"


@pytest.mark.parametrize(
    ("ending", "theirs", "ours"),
    [
        ("?key=a?b", ("/column/scores", "a"), ("/column/scores", "a?b")),
        ("#part", ("/column", None), ("/column/scores", None)),
    ],
)
def test_a_score_goes_astray_if_its_columns_address_is_unusual(
    stub, connector, lms, site, ending, theirs, ours
):
    """`client._with_query`"""
    stub.say("/column", "")
    stub.say("/column/scores", "")
    grade_service(connector, f"{stub.url}/column{ending}").put_grade(Grade())
    assert (stub.requests[-1].path, stub.requests[-1].args.get("key")) == theirs
    lms.post_score(site, f"{stub.url}/column{ending}", message("5"))
    assert (stub.requests[-1].path, stub.requests[-1].args.get("key")) == ours


def test_a_harmful_score_can_be_made():
    """`ScoreMessage.__post_init__`"""
    assert "NaN" in Grade().set_score_given(float("nan")).get_value()
    erasing = Grade().set_grading_progress("FullyGraded")
    assert json.loads(erasing.get_value()) == {"gradingProgress": "FullyGraded"}


@pytest.mark.parametrize(
    ("taken_for", "roles", "ours"),
    [
        (
            StudentRole,
            [INSTRUCTOR, "http://purl.imsglobal.org/vocab/lis/v2/system/person#User"],
            "instructor",
        ),
        (TeacherRole, [f"{MEMBERSHIP}#Learner", f"{MEMBERSHIP}/Learner#Instructor"], "student"),
        (
            TeachingAssistantRole,
            [f"{MEMBERSHIP}#Learner", f"{MEMBERSHIP}/Learner#TeachingAssistant"],
            "student",
        ),
    ],
    ids=["a Canvas teacher", "a learner who tutors", "a learner who assists"],
)
def test_roles_are_mistaken(taken_for, roles, ours):
    """`roles.course_role`"""
    assert taken_for({f"{CLAIM}/roles": roles}).check()
    assert course_role(roles) is LmsRole(ours)


def test_a_deep_link_has_empty_values_and_no_place_for_a_due_date(registration):
    """`deep_linking.sign_response`"""
    claims = DeepLink(registration, "1", {}).get_message_jwt([DeepLinkResource()])
    assert claims[f"{SPEC}/lti-dl/claim/data"] is None
    assert claims[CONTENT_ITEMS_CLAIM][0]["custom"] == {}
    assert not [name for name in dir(DeepLinkResource) if "submission" in name or "date" in name]


def test_a_review_launch_is_refused_without_a_line_item(stub):
    """`verification.VALIDATORS`"""
    claims = stub.capture("launch-submission-review")["id_token_claims"]
    assert SubmissionReviewLaunchValidator().validate(claims)
    del claims[GRADES_CLAIM]["lineitem"]
    with pytest.raises(LtiException):
        SubmissionReviewLaunchValidator().validate(claims)


@pytest.fixture
def plain_tool(stub):
    return PlainTool(stub.capture("launch-student")["id_token_claims"])


def test_a_launch_can_be_replayed(plain_tool):
    """`Verifier._spend`"""
    form = plain_tool.signed_form()
    assert plain_tool.launch(form) == plain_tool.launch(form)


@pytest.mark.parametrize("claims", [{"exp": None}, {"azp": "another tool"}], ids=str)
def test_a_launch_that_should_be_refused_is_accepted(plain_tool, claims):
    """`Verifier._decode`"""
    assert plain_tool.launch(plain_tool.signed_form(**claims))["sub"] == "5"


def test_a_launch_is_refused_if_the_lmss_clock_is_a_little_ahead(plain_tool):
    """`verification.LEEWAY_SECONDS`"""
    with pytest.raises(LtiException, match="not yet valid"):
        plain_tool.launch(plain_tool.signed_form(iat=int(time.time()) + 45))
