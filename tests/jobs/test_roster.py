from dataclasses import replace

import pytest

from lti.errors import Reason
from sandbox import Browser
from tests.jobs.passback import Passbacks


@pytest.fixture(params=["moodle", "canvas"])
def room(request, live):
    return Passbacks(live, request.param)


def test_the_whole_class_is_listed_and_those_who_leave_keep_their_rows(room):
    people = [room.course.enrol(f"Student {number}") for number in range(60)]
    members = room.read_roster()
    assert all(members[person.name].role == "student" for person in people)
    assert (members["Ana García"].email, members["Ana García"].launched_at) == (room.ana.email, None)

    room.course.unenrol(room.ana)
    assert [name for name, member in room.read_roster().items() if not member.enrolled] == ["Ana García"]
    room.course.enrol(room.ana)
    assert room.read_roster()["Ana García"].enrolled


def test_an_assistant_is_not_demoted(room):
    Browser().launch(room.activity, room.course.enrol("Noel", "assistant"))
    assert room.read_roster()["Noel"].role == "assistant"


def test_a_failed_reading_changes_nobody_and_is_remembered(room):
    room.read_roster()
    room.site.faults.add("roster", "error", times=1)
    assert room.read_roster()["Ana García"].enrolled
    assert room.assignment.course.roster_problem == Reason.LMS_FAULT
    room.read_roster()
    assert room.assignment.course.roster_problem is None


def test_canvas_is_asked_for_numeric_ids_until_it_has_given_them(live, monkeypatch):
    room, links, roster = Passbacks(live, "canvas"), [], live.services.lms.roster

    def with_numbers(registration_id, url, link_id=None):
        """The practice LMS leaves out a roster's per-link messages."""
        links.append(link_id)
        people = roster(registration_id, url)
        return [replace(person, lms_user_id=link_id and str(n)) for n, person in enumerate(people, start=70)]

    monkeypatch.setattr(live.services.lms, "roster", with_numbers)
    assert room.read_roster()["Ana García"].lms_user_id == "71"
    assert room.read_roster()["Ana García"].lms_user_id == "71"
    assert links == [None, room.activity.link_id, None]
