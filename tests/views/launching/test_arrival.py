"""Who a launch lets in, and to what."""

from datetime import timedelta

import pytest

from coursework.marking.identical import mark_like_identical
from coursework.proposals.marked_answers import decided_answers
from coursework.reports.class_tab import student_rows
from coursework.visibility import Viewer
from runtime.database import now
from sandbox import Browser
from sandbox.vocabulary import LTI
from tests.jobs.classroom import Passbacks


@pytest.fixture
def canvas(live):
    return Passbacks(live, "canvas")


def test_a_student_waits_for_the_opening_date_and_a_teacher_does_not(canvas):
    canvas.lms_activity.opens = now() + timedelta(days=1)
    assert "It opens on the date shown" in Browser().launch(canvas.lms_activity, canvas.ana).words
    assert Browser().launch(canvas.lms_activity, canvas.lms_teacher).url.endswith("/class")
    canvas.lms_activity.opens = now() + timedelta(seconds=20)
    assert Browser().launch(canvas.lms_activity, canvas.ana).url.endswith("/answer")


def test_a_receipt_opens_the_activity_for_its_owner_and_for_no_classmate(canvas):
    target = canvas.live.services.lms.review_url(canvas.submit().receipt)
    canvas.site.edit_claims = lambda claims: claims.update({LTI + "target_link_uri": target})
    assert Browser().launch(canvas.lms_activity, canvas.ana).url.endswith("/answer")
    assert Browser().launch(canvas.lms_activity, canvas.course.enrol("Ben Okoro")).status == 400


def test_the_test_student_is_not_in_the_class_and_outlasts_a_reading_of_the_roster(canvas):
    browser = Browser()
    page = browser.launch(canvas.lms_activity, canvas.course.enrol("Test Student", "test_student"))
    canvas.read_class_list()
    assert [each.student.name for each in student_rows(Viewer(canvas.session, canvas.activity))] == [
        "Ana García"
    ]
    assert browser.open(page.url).status == 200


@pytest.mark.parametrize(("platform", "role"), [("canvas", "test_student"), ("moodle", "teacher")])
def test_a_mark_given_while_trying_the_activity_out_sets_no_example(live, platform, role):
    room = Passbacks(live, platform)
    trier = room.course.enrol("Trying Out", role)
    room.read_class_list()
    Browser().launch(room.lms_activity, trier, as_student=role == "teacher")
    room.mark(room.submit(trier), (0, 0))
    real = room.submit().answers[0]
    with live.change(room.activity) as change:
        mark_like_identical(change, [real])
    assert real.decision is None
    assert decided_answers(room.session, [real.question_id]) == []


def test_moodle_lists_the_whole_class_only_for_staff_who_might_be_assistants(live, monkeypatch):
    room, asked, lms = Passbacks(live, "moodle"), [], live.app.extensions["markalign"].lms
    noel, roster = room.course.enrol("Noel", "assistant"), lms.roster

    def counting(*arguments, **options):
        people = roster(*arguments, **options)
        asked.append(len(people))
        return people

    monkeypatch.setattr(lms, "roster", counting)
    Browser().launch(room.lms_activity, room.lms_teacher)
    assert asked == [1]
    Browser().launch(room.lms_activity, noel)
    assert asked == [1, 1, 3]
    room.read_class_list()
    Browser().launch(room.lms_activity, noel)
    assert asked == [1, 1, 3, 1]
    assert live.member_of(room.activity, noel).role == "assistant"
