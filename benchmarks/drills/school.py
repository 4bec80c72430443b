"""Courses in the practice LMS, each with one activity that is open in the tool."""

from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import select

from benchmarks.drills import writing
from benchmarks.drills.client import Client
from benchmarks.drills.install import Install
from coursework.authoring.schemes import add_question
from coursework.changes import changing
from coursework.tables import Activity, Passback
from lti.invitations import invite
from lti.vocabulary import RESIZE_SCOPE
from runtime.database import now
from sandbox import Browser, PracticeLMS
from sandbox.courses import Activity as LmsActivity
from sandbox.records import Person
from sandbox.site import Site
from scoring.records import Question

PLATFORMS = ("moodle", "canvas")
# Every column starts with this maximum, which is no activity's total.
FIRST_MAXIMUM = 70


@dataclass(frozen=True, eq=False)
class Classroom:
    lms_activity: LmsActivity
    teacher: Person
    students: list[Person]
    activity_id: int
    passback: Passback
    # By the tool's id, in order.
    questions: dict[int, Question]
    # What the column should be out of.
    maximum: float

    def scaled(self, mark: Decimal | None) -> float | None:
        total = sum(question.max_score for question in self.questions.values())
        return None if mark is None else float(mark / total) * self.maximum


def connect(install: Install, lms: PracticeLMS, platform: str, resizable: bool = True) -> Site:
    """Unless it is `resizable`, the site does not let the tool change a column's maximum."""
    site, services = lms.add_site(platform), install.services
    Browser().register(site, invite(services.database, services.settings, platform))
    if not resizable:
        site.tool.scopes = tuple(scope for scope in site.tool.scopes if scope != RESIZE_SCOPE)
    return site


def open_classroom(
    install: Install, site: Site, students: int, questions: int, passback: Passback, attempts: int = 1
) -> Classroom:
    asked = writing.questions(questions)
    course = site.add_course(f"Course {len(site.courses) + 1}")
    teacher = course.enrol("Tess Teacher", "teacher")
    people = [course.enrol(writing.name(len(site.people))) for _ in range(students)]
    lms_activity = course.add_activity("Short answers", FIRST_MAXIMUM)
    total = float(sum(question.max_score for question in asked))
    maximum = (
        total if RESIZE_SCOPE in site.tool.scopes and passback is not Passback.PRACTICE else FIRST_MAXIMUM
    )
    with Client() as client:
        client.launch(lms_activity, teacher)
    with install.services.session() as session:
        activity = session.scalars(select(Activity).order_by(Activity.id.desc()).limit(1)).one()
        with changing(session, activity) as change:
            activity.passback, activity.attempts, activity.opened_at = passback, attempts, now()
            stored = {add_question(change, question).id: question for question in asked}
        return Classroom(lms_activity, teacher, people, activity.id, passback, stored, maximum)
