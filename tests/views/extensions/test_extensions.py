from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from coursework.answering.dates_and_attempts import terms_from
from coursework.tables import Activity, Allowance, Delivery, Passback, Role, Stage
from runtime.database import now
from tests.views.student.steps import Tab, enter, words
from tests.world import HALF, RIGHT

LATER = {"due_at": "2150-06-01T12:00", "zone": "Europe/London"}


def day(number):
    return number and datetime(2030, 1, number, tzinfo=UTC)


@pytest.mark.parametrize(
    ("own", "late", "lms", "lock", "extension", "due", "closes"),
    [
        (None, False, None, None, None, None, None),
        (5, True, None, None, None, 5, None),
        (5, False, 3, None, None, 3, 3),
        (5, True, 7, 9, None, 7, 9),
        (5, True, 7, 9, 8, 8, 9),
        (5, True, 7, 9, 12, 12, 12),
        (5, False, 9, None, 8, 9, 9),
        (None, True, None, 9, 12, 12, 12),
        (None, False, None, None, 12, None, None),
    ],
)
def test_whose_date_applies(own, late, lms, lock, extension, due, closes):
    activity = Activity(due_at=day(own), accepts_late=late, attempts=1)
    allowance = Allowance(lms_due_at=day(lms), lms_lock_at=day(lock), extended_to=day(extension))
    terms = terms_from(activity, allowance)
    assert (terms.due_at, terms.closes_at) == (day(due), day(closes))


@pytest.mark.parametrize(
    ("lms", "granted", "allowed"), [(None, None, 2), (1, None, 1), (3, None, 3), (1, 2, 2)]
)
def test_whose_attempts_apply(lms, granted, allowed):
    allowance = Allowance(lms_attempts=lms, granted_attempt=granted)
    assert terms_from(Activity(attempts=2), allowance).allowed == allowed


def staff(world, activity, role=Role.INSTRUCTOR):
    member = world.member(activity.course, role)
    return member, world.visit(activity, member)


def test_more_time_reopens_it_for_one_student_until_it_is_removed(world):
    activity, student, visitor = enter(world, due_at=now() - timedelta(days=1), accepts_late=False)
    _, teacher = staff(world, activity)
    assert student.name in teacher.post(f"/extensions/{student.id}", LATER).text
    assert world.session.scalar(select(Allowance.extended_to)) == datetime(2150, 6, 1, 11, tzinfo=UTC)
    assert "Extended to" in visitor.get("/answer").text
    assert "has closed" in world.visit(activity, world.member(activity.course)).get("/answer").text
    teacher.post(f"/extensions/{student.id}/remove")
    assert "has closed" in visitor.get("/answer").text


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({}, "Give a new due date, or"),
        (LATER | {"due_at": "2001-01-01T00:00"}, "later than"),
        (LATER | {"due_at": "soon"}, "four-digit year"),
        ({"attempt": 2}, "Give a new due date as well"),
        (LATER | {"attempt": 1}, "handed in since"),
    ],
)
def test_an_extension_that_would_not_help_is_refused(world, form, reason):
    activity, student, _ = enter(world, due_at=now() - timedelta(days=1), accepts_late=False)
    world.submit(activity, HALF, student=student)
    assert reason in staff(world, activity)[1].post(f"/extensions/{student.id}", form).text
    assert world.session.scalar(select(Allowance)) is None


def test_a_granted_attempt_follows_approval_once_and_the_approved_grade_stands_meanwhile(world):
    activity, student, visitor = enter(world, attempts=3, passback=Passback.PROVISIONAL)
    member, teacher = staff(world, activity)
    first = world.submit(activity, HALF, student=student)
    world.decide(first.answers[0], member, [0, 1])
    world.approve(first, member)
    assert "have been shown their feedback" in teacher.get(f"/extensions?student={student.id}").text
    for _ in range(2):
        assert teacher.post(f"/extensions/{student.id}", {"attempt": 2}).status_code == 200
    assert "Your approved mark stands" in visitor.get("/answer/again").text
    receipt = Tab(visitor).hand_in(RIGHT)
    world.work()
    assert "another attempt" not in receipt.text
    assert "Approved 1 / 2" in words(visitor.get("/answer/attempts/1"))
    assert world.session.execute(select(Delivery.stage, Delivery.score)).one() == (Stage.FINAL, 1)


def test_an_assistant_or_another_course_cannot_extend(world):
    activity, student, _ = enter(world, due_at=now())
    path = f"/extensions/{student.id}"
    assert staff(world, activity, Role.ASSISTANT)[1].post(path, LATER).status_code == 403
    assert staff(world, world.activity())[1].post(path, LATER).status_code == 404


def test_students_are_found_whatever_the_case(world):
    activity, other, _ = enter(world)
    world.member(activity.course, name="Élodie Ng")
    page = staff(world, activity)[1].get("/extensions?find=ng élo").text
    assert "Élodie Ng" in page
    assert other.name not in page
