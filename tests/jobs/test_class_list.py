from datetime import timedelta

import pytest
from sqlalchemy import update

from coursework.tables import Visit
from jobs.sweep import owed
from lti.errors import Reason
from runtime.database import now, transaction
from runtime.queue import Job
from sandbox import Browser
from tests.jobs.classroom import Passbacks


@pytest.fixture(params=["moodle", "canvas"])
def room(request, live):
    return Passbacks(live, request.param)


def test_the_whole_class_is_listed_and_those_who_leave_keep_their_rows(room):
    people = [room.course.enrol(f"Student {number}") for number in range(60)]
    members = room.read_class_list()
    assert all(members[person.name].role == "student" for person in people)
    assert (members["Ana García"].email, members["Ana García"].launched_at) == (room.ana.email, None)

    room.course.unenrol(room.ana)
    assert [name for name, member in room.read_class_list().items() if not member.enrolled] == ["Ana García"]
    room.course.enrol(room.ana)
    assert room.read_class_list()["Ana García"].enrolled


def test_an_assistant_is_not_demoted(room):
    Browser().launch(room.lms_activity, room.course.enrol("Noel", "assistant"))
    assert room.read_class_list()["Noel"].role == "assistant"


def test_a_failed_reading_changes_nobody_and_is_remembered(room):
    room.read_class_list()
    room.site.faults.add("roster", "error", times=1)
    assert room.read_class_list()["Ana García"].enrolled
    assert room.activity.course.class_list_problem == Reason.LMS_FAULT
    room.read_class_list()
    assert room.activity.course.class_list_problem is None


def test_a_passing_fault_is_tried_again_while_the_course_is_in_use(room, monkeypatch):
    monkeypatch.setattr("jobs.class_list.RETRY_AFTER", timedelta(0))
    course = room.activity.course

    def owed_after_reading(faults):
        for _ in range(faults):
            room.site.faults.add("roster", "error", times=1)
        room.read_class_list()
        return room.session.scalars(owed()[Job.READ_CLASS_LIST]).all()

    assert owed_after_reading(faults=1) == [course.id]
    assert owed_after_reading(faults=0) == []
    room.live.set(course, visited_at=now() - timedelta(days=30))
    assert owed_after_reading(faults=1) == []


def test_canvas_is_asked_for_numeric_ids_until_it_has_given_them(live):
    room = Passbacks(live, "canvas")
    assert room.read_class_list()["Ana García"].lms_user_id == str(room.ana.id)
    calls = room.site.calls["roster"]
    assert room.read_class_list()["Ana García"].lms_user_id == str(room.ana.id)
    assert room.site.calls["roster"] == calls + 1


@pytest.mark.parametrize("leaves_first", [False, True])
def test_a_teacher_who_is_made_a_student_keeps_no_rights_in_an_open_tab(room, leaves_first):
    browser = Browser()
    page = browser.launch(room.lms_activity, room.lms_teacher)
    room.read_class_list()
    assert browser.open(page.url).status == 200
    if leaves_first:
        room.course.unenrol(room.lms_teacher)
        room.read_class_list()
    room.course.enrol(room.lms_teacher, "student")
    assert room.read_class_list()["Tess Teacher"].role == "student"
    assert browser.open(page.url).status == 401


def test_a_former_teacher_whom_the_lms_still_lets_in_is_not_thrown_out_again(live):
    room, browser = Passbacks(live, "moodle"), Browser()
    room.read_class_list()
    room.course.enrol(room.lms_teacher, "admin")
    assert not room.read_class_list()["Tess Teacher"].enrolled
    page = browser.launch(room.lms_activity, room.lms_teacher)
    room.read_class_list()
    assert browser.open(page.url).status == 200


def test_a_student_who_has_left_cannot_hand_in_until_enrolled_again(room):
    browser = Browser()
    page = browser.launch(room.lms_activity, room.ana)
    room.course.unenrol(room.ana)
    room.read_class_list()
    answer = {f"answer-{room.activity.questions[0].id}": "It releases oxygen."}
    assert page.submit(answer, "Hand in").status == 401
    room.course.enrol(room.ana)
    assert (
        "Your answers are in" in browser.launch(room.lms_activity, room.ana).submit(answer, "Hand in").words
    )


@pytest.mark.parametrize("role", ["teacher", "assistant"])
@pytest.mark.parametrize("list_fails_at_launch", [False, True])
def test_staff_who_come_and_go_between_two_readings_keep_no_rights(room, role, list_fails_at_launch):
    room.read_class_list()
    browser, person = Browser(), room.course.enrol("Sam Supply", role)
    if list_fails_at_launch and room.platform == "moodle":
        room.site.faults.add("roster", "error", times=1)
    page = browser.launch(room.lms_activity, person)
    assert page.status == 200
    room.course.unenrol(person)
    room.read_class_list()
    assert browser.open(page.url).status == 401


def test_nor_does_a_teacher_who_is_made_a_student_before_any_reading(room):
    browser = Browser()
    page = browser.launch(room.lms_activity, room.lms_teacher)
    room.course.enrol(room.lms_teacher, "student")
    room.read_class_list()
    assert browser.open(page.url).status == 401


def test_nor_does_the_last_person_in_a_course(room):
    browser = Browser()
    page = browser.launch(room.lms_activity, room.lms_teacher)
    for person in (room.ana, room.lms_teacher):
        room.course.unenrol(person)
    room.read_class_list()
    assert browser.open(page.url).status == 401


def test_the_list_is_read_again_for_as_long_as_someone_has_a_visit(room):
    def minutes_to_next_reading():
        room.live.refresh()
        due = room.activity.course.class_list_due_at
        return due and round((due - now()) / timedelta(minutes=5)) * 5

    room.read_class_list()
    assert minutes_to_next_reading() == 5
    with transaction(room.session):
        room.session.execute(update(Visit).values(expires_at=now()))
    room.read_class_list()
    assert minutes_to_next_reading() is None
    Browser().launch(room.lms_activity, room.ana)
    assert minutes_to_next_reading() == 30
    room.read_class_list()
    assert minutes_to_next_reading() == 30
    Browser().launch(room.lms_activity, room.lms_teacher)
    assert minutes_to_next_reading() == 5
