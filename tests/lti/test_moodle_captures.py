"""The tool against traffic recorded from a real Moodle 4.5, with the launches signed afresh."""

import time
from decimal import Decimal

import pytest

from lti.errors import LmsError, Reason
from lti.established_roles import Remembered, establish_role
from lti.launch import LaunchKind
from lti.platforms import dialect_of
from lti.roles import LmsRole
from sandbox.keys import SigningKey
from tests.lti.school import composed, message

COLUMN = "/mod/lti/services.php/2/lineitems/2/lineitem?type_id=1"


@pytest.fixture
def site(stub, database, settings):
    return stub.connect(database, settings)


@pytest.fixture
def launch(stub, site, lms):
    key = SigningKey()
    stub.say("/mod/lti/certs.php", {"keys": [key.jwk]})

    def launch(name):
        capture = stub.capture(name)
        registration = lms.logins.identify(capture["login_initiation"]["params"], None)
        login, _ = lms.logins.begin(registration)
        fresh = {"nonce": login.nonce, "iat": int(time.time()), "exp": int(time.time()) + 60}
        return lms.verifier.verify(login, registration, key.sign(capture["id_token_claims"] | fresh))

    return launch


def test_a_students_launch(launch, stub):
    student = launch("launch-student")
    assert (student.role, student.sub, student.lms_user_id) == (LmsRole.STUDENT, "5", "5")
    assert (student.context_title, student.link_title) == ("Biology 101", "Osmosis short answers")
    assert student.line_item_url == stub.url + COLUMN
    assert student.custom["activity_id"] == "act-123"
    assert not {"due", "link_history", "groups"} & student.custom.keys()
    assert (student.sourced_id, student.context_history, student.locale) == (None, (), "en")


def test_the_roster_unmasks_a_non_editing_teacher(launch, stub, lms):
    stub.replay(stub.capture("nrps"))
    expected = {
        "launch-instructor": LmsRole.INSTRUCTOR,
        "launch-non-editing-teacher": LmsRole.ASSISTANT,
        "launch-site-admin-not-enrolled": LmsRole.INSTRUCTOR,
        "launch-teacher-switched-to-student": LmsRole.STUDENT,
    }
    assert {name: establish_role(lms, launch(name), Remembered()).role for name in expected} == expected


def test_a_review_launch_does_not_make_a_student_a_teacher(launch):
    by_teacher, by_student = launch("launch-submission-review"), launch("launch-submission-review-by-student")
    assert (by_teacher.kind, by_teacher.role, by_teacher.for_user) == (
        LaunchKind.REVIEW,
        LmsRole.INSTRUCTOR,
        "5",
    )
    assert (by_student.kind, by_student.role) == (LaunchKind.REVIEW, LmsRole.STUDENT)


def test_deep_linking_and_copies(launch):
    request = launch("deep-linking")
    assert (request.kind, request.link_id, request.deep_link["deployment_id"]) == (
        LaunchKind.DEEP_LINK,
        None,
        "1",
    )
    assert launch("launch-after-course-copy").context_history == ("2",)
    assert launch("launch-after-duplicate").link_id == "3"


def test_the_column_is_found_when_a_launch_names_none(launch, stub, site, lms):
    student = launch("launch-student-two-lineitems")
    assert student.line_item_url is None
    stub.say(
        "/mod/lti/services.php/2/lineitems", stub.capture("lineitems-after-duplicate")["response"]["body"]
    )
    assert lms.find_line_item(site, student.line_items_url, student.link_id) == stub.url + COLUMN
    assert "/lineitems/8/" in lms.find_line_item(site, student.line_items_url, "3")


def test_rosters_and_results(stub, site, lms):
    roster = lms.roster(site, stub.replay(stub.capture("nrps")))
    assert [(member.sub, member.role) for member in roster][-2:] == [("6", "student"), ("3", "instructor")]
    assert (roster[0].name, roster[0].email, roster[0].sourced_id) == (
        "Ana García",
        "s1@example.invalid",
        None,
    )
    stub.replay(stub.capture("results"))
    results = lms.read_results(site, stub.url + COLUMN)
    assert {sub: result.score / result.maximum for sub, result in results.items()} == {
        "6": Decimal("0.6"),
        "7": Decimal("0.7"),
    }


def test_every_recorded_refusal_gets_its_reason(stub, site, lms):
    reasons = {400: Reason.NOT_A_STUDENT, 409: Reason.STALE_TIMESTAMP, 500: Reason.LOCKED}
    seen = set()
    for case in stub.capture("ags-score-experiments"):
        if (status := case.get("response", {}).get("status")) in reasons:
            stub.replay(case)
            with pytest.raises(LmsError) as caught:
                lms.post_score(site, stub.url + COLUMN, message("5"))
            assert (caught.value.reason, caught.value.retryable) == (reasons[status], False)
            seen.add(status)
    assert seen == reasons.keys()


def test_our_final_score_has_the_shape_that_moodle_stored(stub):
    recorded = stub.capture("ags-override-in-browser-experiments")[0]["request"]["body"]
    ours = composed(dialect_of("moodle"), message("5", score=14, maximum=Decimal(20), comment="tool comment"))
    assert ours | {"timestamp": ""} == recorded | {"timestamp": ""}
