"""Replays what a real Moodle 4.5 was sent, and expects what it answered."""

import json
from pathlib import Path

import pytest
import requests

from sandbox import Browser, Grade
from sandbox.vocabulary import DEEP_LINKING, LTI, PLATFORM_CONFIGURATION, SPEC

CAPTURES = Path(__file__).parent / "captures"


class Replay:
    """The captured site, rebuilt in the same order so that its ids come out the same."""

    def __init__(self, lms, probe):
        self.probe = probe
        self.site = site = probe.site = lms.add_site("moodle")
        site.add_course("Front page")
        self.course = course = site.add_course("Biology 101", "BIO101")
        site.add_person("Guest")
        self.people = {}
        for username, name in PEOPLE.items():
            self.people[username] = person = site.add_person(name, f"{username}@example.invalid")
            person.username = username
        for username, role in ROSTER.items():
            course.enrol(self.people[username], role)
        probe.description = self.load("registration")["registration"]["request"]["body"]
        Browser().register(site, f"{probe.url}/invitation")
        site.next_id("column")  # The course total.
        self.chooser = Browser().deep_link(course, self.people["teacher"]).response.json()
        probe.return_items(self.chooser, self.load("deep-linking-response")[DEEP_LINKING + "content_items"])
        self.activity = course.activities[0]
        self.api = probe.session(site)

    def load(self, name):
        text = (CAPTURES / f"{name}.json").read_text().replace("http://127.0.0.1:8711", self.site.url)
        text = text.replace('"/mod/lti/', '"/moodle/mod/lti/')
        text = text.replace("localhost:8712/", "localhost:8712/lti/")
        return json.loads(
            text.replace("http://localhost:8712", self.probe.url).replace(
                "localhost:8712", self.probe.url[7:]
            )
        )

    def exchange(self, capture, client=None):
        sent, expected = capture["request"], capture["response"]
        reply = (client or self.api).request(
            sent["method"], sent["url"], json=sent["body"], headers=sent["headers"]
        )
        assert reply.status_code == expected["status"]
        assert (reply.json() if reply.content else "") == expected["body"]
        assert reply.headers.get("Link") == expected["headers"].get("Link")
        if reply.status_code >= 400:
            assert reply.reason == expected["reason"]

    def check(self, *names):
        for name in names:
            self.exchange(self.load(name))

    def experiments(self, name, interventions):
        for case in self.load(name):
            if "posted_at" in case:
                self.set_clock(case["posted_at"])
            interventions.pop(case["case"], lambda: None)()
            self.experiment(case)
        assert not interventions

    def experiment(self, case):
        column, student = self.activity.column, self.people["s1"]
        if "request" in case:
            self.exchange(case)
            url = case["request"]["url"]
            column = next((c for c in self.course.columns if self.site.column_url(c, "/scores") == url), None)
            student = self.site.find_person(case["request"]["body"]["userId"])
        grade = column.grades.get(student, Grade()) if column else Grade()
        row = case["gradebook_row"] or {}
        actual = (grade.raw, grade.score, grade.comment, grade.overridden, grade.locked)
        assert actual == (
            *map(row.get, ("rawgrade", "finalgrade", "feedback")),
            bool(row.get("overridden")),
            bool(row.get("locked")),
        ), case["case"]
        if "request" in case:
            assert grade.modified == row.get("timemodified"), case["case"]
        if "results" in case:
            address = f"{url.replace('/scores', '/results')}&user_id={student.sub}"
            assert self.api.get(address).json() == case["results"], case["case"]

    def set_clock(self, seconds):
        self.site.clock = lambda: seconds
        self.api = self.probe.session(self.site)

    def teacher_types(self, at, column, username, score, comment=None):
        clock, self.site.clock = self.site.clock, lambda: at
        column.override(self.people[username], score, comment)
        self.site.clock = clock

    def same_launch(self, name, claims):
        assert comparable(claims) == comparable(self.load(name)["id_token_claims"])


PEOPLE = {
    "admin": "Admin User",
    "teacher": "Tess Teacher",
    "tutor": "Ned Nonediting",
    "s1": "Ana García",
    "s2": "Ben O'Neil",
    "s3": "Chloé Müller",
}
ROSTER = {
    "s1": "student",
    "s3": "student",
    "tutor": "assistant",
    "s2": "student",
    "teacher": "teacher",
    "admin": "admin",
}


def comparable(claims):
    """Without what is random or names the site, and without LTI 1.1 outcomes, which are not offered."""
    claims = json.loads(json.dumps(claims))
    claims["lifetime"] = claims.pop("exp") - claims.pop("iat")
    claims.pop(SPEC + "lti-bo/claim/basicoutcome", None)
    for holder, names in (
        (claims, ("nonce", "aud")),
        (claims[LTI + "tool_platform"], ("guid", "name", "description")),
        (claims[LTI + "launch_presentation"], ("return_url",)),
        (claims[LTI + "custom"], ("course_start",)),
        (claims.get(DEEP_LINKING + "deep_linking_settings", {}), ("deep_link_return_url",)),
    ):
        holder.update({name: type(holder[name]).__name__ for name in names if name in holder})
    return claims


@pytest.fixture
def replay(lms, probe):
    return Replay(lms, probe)


def test_scores_on_the_activitys_column(replay):
    course, column, ben, chloe = (
        replay.course,
        replay.activity.column,
        replay.people["s2"],
        replay.people["s3"],
    )
    replay.experiments(
        "ags-score-experiments",
        {
            "post after teacher override to 9": lambda: replay.teacher_types(
                1798872143, column, "s2", 9, "teacher comment"
            ),
            "FullyGraded 5 before lock": lambda: column.clear_override(ben),
            "post on a locked grade": lambda: replay.activity.lock(ben),
            "post on a locked column": lambda: (replay.activity.lock(ben, False), replay.activity.lock()),
            "post on a column the teacher hid": lambda: vars(column).update(locked=False, hidden=True),
            "enrolment suspended": lambda: course.suspend(chloe),
            "unenrolled": lambda: course.unenrol(chloe),
            "timestamp 1 h in the future": lambda: course.enrol(chloe),
        },
    )


def test_a_second_column_and_then_an_override(replay):
    replay.check("lineitem-create")
    main, second = replay.course.columns
    ana = replay.people["s1"]
    replay.experiments(
        "ags-second-lineitem-experiments",
        {
            "second column: post after the teacher typed 9 there": lambda: replay.teacher_types(
                1798872208, second, "s1", 9
            ),
            "second column: locked": lambda: vars(second.grade(ana)).update(locked=True),
            "second column hidden by the teacher": lambda: vars(second.grade(ana)).update(locked=False),
            "column with maximum 0": lambda: replay.check("lineitem-create-max-zero"),
            "post on a deleted column": lambda: replay.check("lineitem-delete"),
            "main column maximum changed 10 to 20 by PUT": lambda: replay.check("lineitem-put-max-20"),
        },
    )
    replay.experiments(
        "ags-override-in-browser-experiments",
        {
            "post after an override to 18 typed in Single view": lambda: replay.teacher_types(
                1798872334, main, "s1", 18
            ),
            "override unticked in Single view, no post": lambda: main.clear_override(ana),
        },
    )


def test_line_items_and_launches_through_a_copy_and_a_duplicate(replay):
    site, teacher, ana = replay.site, replay.people["teacher"], replay.people["s1"]
    replay.check("lineitem", "lineitems", "lineitem-create", "lineitem-put-gradesreleased-false")
    replay.check("lineitem-second-get", "lineitems-by-tag", "lineitem-create-max-zero", "lineitem-delete")
    replay.same_launch("launch-student-two-lineitems", Browser().launch(replay.activity, ana).response.json())
    replay.same_launch(
        "launch-submission-review-by-student", Browser().review(replay.activity, ana, ana).response.json()
    )
    replay.check("lineitem-put-max-20")
    site.next_id("column")  # The copy's course total.
    copied = replay.course.copy("Biology 101 next year").activities[0]
    duplicate = replay.activity.duplicate()
    replay.check("lineitems-after-course-copy", "lineitems-after-duplicate")
    replay.same_launch("launch-after-course-copy", Browser().launch(copied, teacher).response.json())
    replay.same_launch("launch-after-duplicate", Browser().launch(duplicate, teacher).response.json())


def test_launches(replay):
    activity, people, browser = replay.activity, replay.people, Browser()
    replay.same_launch("deep-linking", replay.chooser)
    for name, page in {
        "launch-instructor": browser.launch(activity, people["teacher"]),
        "launch-student": browser.launch(activity, people["s1"]),
        "launch-non-editing-teacher": browser.launch(activity, people["tutor"]),
        "launch-site-admin-not-enrolled": browser.launch(activity, people["admin"]),
        "launch-teacher-switched-to-student": browser.launch(activity, people["teacher"], as_student=True),
        "launch-submission-review": browser.review(activity, people["teacher"], people["s1"]),
    }.items():
        replay.same_launch(name, page.response.json())
    assert (
        replay.probe.logins[-1].keys() == replay.load("launch-student")["login_initiation"]["params"].keys()
    )


def test_roster(replay):
    replay.check("nrps", "nrps-paged")
    replay.course.suspend(replay.people["s3"])
    replay.check("nrps-one-suspended")


def test_tokens(replay):
    reply, expected = replay.probe.ask_for_token(replay.site), replay.load("token")["response"]
    assert reply.json() | {"access_token": "REMOVED"} == expected["body"]
    assert reply.headers["Content-Type"] == expected["headers"]["Content-type"]
    replay.exchange(replay.load("error-unknown-token"), client=requests)


def test_registration(replay):
    capture = replay.load("registration")
    expected = capture["openid_configuration"]["response"]["body"]
    platform = requests.get(capture["openid_configuration"]["request"]["url"]).json()
    assert platform.keys() == expected.keys()
    assert {name for name in expected if platform[name] != expected[name]} == {
        "scopes_supported",
        PLATFORM_CONFIGURATION,
    }
    reply, expected = replay.probe.registered.json(), capture["registration"]["response"]["body"]
    assert reply.keys() == expected.keys()
    assert reply[SPEC + "lti-tool-configuration"].keys() == expected[SPEC + "lti-tool-configuration"].keys()
    assert reply[SPEC + "lti-tool-configuration"]["deployment_id"] == "1"
