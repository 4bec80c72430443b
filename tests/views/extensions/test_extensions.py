from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from coursework.answering.dates_and_attempts import terms_from
from coursework.tables import Activity, Allowance, Delivery, Passback, Role, Stage
from runtime.database import now
from tests.views.class_tab.steps import form_of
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
    ("lms", "granted", "released", "allowed"),
    [
        (None, None, False, 2),
        (1, None, False, 1),
        (3, None, False, 3),
        (1, 2, False, 2),
        (3, None, True, 1),
        (3, 2, True, 2),
    ],
)
def test_whose_attempts_apply(lms, granted, released, allowed):
    allowance = Allowance(lms_attempts=lms, granted_attempt=granted)
    assert terms_from(Activity(attempts=2), allowance, 1, released).allowed == allowed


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
    teacher.post(f"/extensions/{student.id}/remove", form_of(teacher.get("/extensions")))
    assert "has closed" in visitor.get("/answer").text


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({}, "Give a new due date, or"),
        (LATER | {"due_at": "2001-01-01T00:00"}, "later than"),
        (LATER | {"due_at": "soon"}, "four-digit year"),
        ({"attempt": 2}, "Give a new due date as well"),
        (LATER, "no attempt left"),
        (LATER | {"attempt": 1}, "handed in since"),
    ],
)
def test_an_extension_that_would_not_help_is_refused(world, form, reason):
    activity, student, _ = enter(world, due_at=now() - timedelta(days=1), accepts_late=False)
    world.set(world.submit(activity, HALF, student=student), submitted_at=now() - timedelta(days=2))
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


@pytest.mark.parametrize(
    ("platform", "said", "kept"), [("moodle", "nothing to extend", False), ("canvas", "no effect yet", True)]
)
def test_more_time_with_no_due_date_is_not_called_saved(world, platform, said, kept):
    activity, student, _ = enter(world, course=world.course(world.school(platform)))
    page = words(staff(world, activity)[1].post(f"/extensions/{student.id}", LATER))
    assert said in page
    assert "Saved" not in page
    assert bool(world.session.scalar(select(Allowance))) is kept


def test_an_extension_that_the_usual_date_has_passed_is_said_to_have_no_effect(world):
    activity, student, _ = enter(world, due_at=now())
    _, teacher = staff(world, activity)
    assert "can now hand in" in words(teacher.post(f"/extensions/{student.id}", LATER))
    world.set(activity, due_at=datetime(2160, 1, 1, tzinfo=UTC))
    assert "has no effect now" in words(teacher.get("/extensions"))


@pytest.mark.parametrize("action", ["/remove", ""], ids=["removing", "shortening"])
def test_work_is_made_late_only_once_that_is_confirmed(world, action):
    activity, student, visitor = enter(world, due_at=datetime(2020, 1, 1, tzinfo=UTC))
    member, teacher = staff(world, activity)
    work = world.submit(activity, HALF, student=student)
    world.decide(work.answers[0], member, [0, 1])
    world.approve(work, member)
    path = f"/extensions/{student.id}"
    assert "They cannot hand in again" in words(teacher.post(path, LATER))
    form = form_of(teacher.get("/extensions")) | LATER | {"due_at": "2021-01-01T00:00"}
    assert "would now show as late" in teacher.post(path + action, form).text
    assert [words(page).count("Late ") for page in (visitor.get("/answer"), teacher.get("/class"))] == [0, 0]
    for _ in range(2):
        assert teacher.post(path + action, form | {"confirmed": ""}).status_code == 200
    assert [words(page).count("Late ") for page in (visitor.get("/answer"), teacher.get("/class"))] == [1, 1]


def test_an_old_page_neither_removes_nor_replaces_a_newer_extension(world):
    activity, student, _ = enter(world, due_at=now())
    _, teacher = staff(world, activity)
    path = f"/extensions/{student.id}"
    old = form_of(teacher.post(path, LATER))
    teacher.post(path, old | LATER | {"due_at": "2151-06-01T12:00"})
    assert teacher.post(f"{path}/remove", old).status_code == 409
    assert teacher.post(path, old | LATER).status_code == 409
    assert world.session.scalar(select(Allowance.extended_to)).year == 2151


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


def test_the_offer_of_another_attempt_gives_the_new_due_date(world):
    activity = world.activity(due_at=now() - timedelta(days=1))
    student = world.submit(activity, HALF).member
    _, teacher = staff(world, activity)
    teacher.post(f"/extensions/{student.id}", LATER | {"attempt": 2})
    page = words(world.visit(activity, student).get("/answer"))
    assert "Make another attempt Your teacher has allowed it. Extended to 1 Jun 2150" in page
