"""Courses in the practice LMS, each with one activity that is open in the tool."""

from dataclasses import dataclass

from sqlalchemy import select

from benchmarks.drills import writing
from benchmarks.drills.client import Client
from benchmarks.drills.install import Install
from coursework.authoring.schemes import add_question
from coursework.changes import changing
from coursework.tables import Activity, Passback
from lti.invitations import invite
from runtime.database import now
from sandbox import Browser, PracticeLMS
from sandbox.courses import Activity as LmsActivity
from sandbox.records import Person
from sandbox.site import Site
from scoring.records import Question

PLATFORMS = ("moodle", "canvas")


@dataclass(frozen=True, eq=False)
class Classroom:
    lms_activity: LmsActivity
    teacher: Person
    students: list[Person]
    activity_id: int
    passback: Passback
    # By the tool's id, in order.
    questions: dict[int, Question]


def connect(install: Install, lms: PracticeLMS, platform: str) -> Site:
    site, services = lms.add_site(platform), install.services
    Browser().register(site, invite(services.database, services.settings, platform))
    return site


def open_classroom(
    install: Install, site: Site, students: int, questions: int, passback: Passback, attempts: int = 1
) -> Classroom:
    asked = writing.questions(questions)
    course = site.add_course(f"Course {len(site.courses) + 1}")
    teacher = course.enrol("Tess Teacher", "teacher")
    people = [course.enrol(writing.name(len(site.people))) for _ in range(students)]
    lms_activity = course.add_activity("Short answers", float(sum(question.max_score for question in asked)))
    with Client() as client:
        client.launch(lms_activity, teacher)
    with install.services.session() as session:
        activity = session.scalars(select(Activity).order_by(Activity.id.desc()).limit(1)).one()
        with changing(session, activity) as change:
            activity.passback, activity.attempts, activity.opened_at = passback, attempts, now()
            stored = {add_question(change, question).id: question for question in asked}
        return Classroom(lms_activity, teacher, people, activity.id, passback, stored)
