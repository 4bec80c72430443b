"""Who and where the current request is. The address names the person, so two tabs can be two people."""

from typing import Any

from flask import Blueprint, g

from sandbox.courses import Activity, Course
from sandbox.records import Person, RefusalError, Role
from sandbox.site import Site

EDITORS: tuple[Role, ...] = ("teacher", "designer", "admin")
GRADERS: tuple[Role, ...] = ("teacher", "assistant", "admin")


def current_site() -> Site:
    site: Site = g.site
    return site


def find_course(number: int | None) -> Course:
    if (course := current_site().courses.get(number or 0)) is None:
        raise RefusalError(404, "There is no such course.")
    return course


def find_person(number: int | None) -> Person:
    if (person := current_site().people.get(number or 0)) is None:
        raise RefusalError(404, "There is no such person.")
    return person


def find_activity(number: int) -> Activity:
    course: Course = g.course
    for activity in course.activities:
        if activity.id == number:
            return activity
    raise RefusalError(404, "There is no such activity in this course.")


def require(roles: tuple[Role, ...]) -> None:
    if g.role not in roles:
        raise RefusalError(403, f"{g.person.name} may not do that in this course.")


def course_blueprint(name: str) -> Blueprint:
    """Pages of one course as one person: sets `g.person`, `g.course`, `g.role` and `g.home`."""
    blueprint = Blueprint(name, __name__, url_prefix="/<site>/as/<int:person_id>/courses/<int:course_id>")

    @blueprint.url_value_preprocessor
    def enter(_: str | None, values: dict[str, Any] | None) -> None:
        assert values is not None
        person, course = find_person(values.pop("person_id")), find_course(values.pop("course_id"))
        enrolment = course.enrolments.get(person)
        if enrolment is None or enrolment.suspended:
            raise RefusalError(403, f"{person.name} is not enrolled in {course.title}.")
        g.person, g.course, g.role, g.home = person, course, enrolment.role, g.site.page_url(person, course)
        g.edits, g.grades = g.role in EDITORS, g.role in GRADERS

    return blueprint
