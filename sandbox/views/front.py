"""The front page, where a visitor picks a site and a person, and each site's administration."""

from flask import Blueprint, current_app, redirect, render_template, request
from werkzeug import Response

from sandbox import registration
from sandbox.courses import Course
from sandbox.records import Person
from sandbox.views.current import current_site

blueprint = Blueprint("front", __name__)


def _progress(course: Course, student: Person) -> str:
    grades = [column.grade(student) for column in course.columns]
    if any(grade.set_by == "tool" or grade.attempts for grade in grades):
        return "answered"
    if any(student in activity.answered for activity in course.activities):
        return "answered"
    return "opened" if any(student in activity.opened for activity in course.activities) else "waiting"


def by_progress(course: Course) -> dict[str, list[Person]]:
    """The students, by what the LMS can tell of their work."""
    students: dict[str, list[Person]] = {"waiting": [], "opened": [], "answered": []}
    for student in course.people("student"):
        students[_progress(course, student)].append(student)
    return students


@blueprint.get("/")
def front_page() -> str:
    sites = list(current_app.config["SITES"].values())
    return render_template("front.html", sites=sites, by_progress=by_progress)


@blueprint.get("/<site>/")
def site_page() -> str:
    return render_template("front.html", sites=[current_site()], by_progress=by_progress)


@blueprint.get("/<site>/post_message_forwarding")
def storage_frame() -> str:
    return render_template("storage.html")


@blueprint.get("/<site>/admin")
def admin() -> str:
    return render_template("admin.html")


@blueprint.post("/<site>/admin")
def connect() -> str:
    source = registration.begin(current_site(), request.form.get("invitation", "").strip())
    return render_template("frame.html", title="Connect a tool", source=source)


@blueprint.post("/<site>/admin/tools/<int:tool_id>/activate")
def activate(tool_id: int) -> Response:
    site = current_site()
    for tool in site.tools:
        tool.active |= tool.id == tool_id
    return redirect(f"{site.url}/admin", 303)
