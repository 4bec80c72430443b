"""The front page, where a visitor picks a site and a person, and each site's administration."""

from flask import Blueprint, current_app, redirect, render_template, request
from werkzeug import Response

from sandbox import registration
from sandbox.courses import Course
from sandbox.records import Person
from sandbox.views.current_request import current_site

blueprint = Blueprint("front", __name__)


def by_progress(course: Course) -> dict[str, list[Person]]:
    """The students, by what the LMS can tell of their work."""
    answered = {post.person for column in course.columns for post in column.posts}
    answered = answered.union(*(activity.answered for activity in course.activities))
    opened = set[Person]().union(*(activity.opened for activity in course.activities))
    students: dict[str, list[Person]] = {"waiting": [], "opened": [], "answered": []}
    for student in course.people("student"):
        stage = "answered" if student in answered else "opened" if student in opened else "waiting"
        students[stage].append(student)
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
