"""The course page, its activities and the frames that launch the tool."""

from flask import g, redirect, render_template, request
from werkzeug import Response

from sandbox.records import RefusalError
from sandbox.site import PendingLaunch
from sandbox.views.current_request import (
    EDITORS,
    GRADERS,
    course_blueprint,
    current_site,
    find_activity,
    find_person,
    require,
)
from sandbox.views.oidc import initiate_login
from sandbox.vocabulary import DEEP_LINKING_REQUEST

blueprint = course_blueprint("course")


@blueprint.get("")
def home() -> str:
    return render_template("course.html")


@blueprint.get("/activities/<int:activity_id>")
def activity_page(activity_id: int) -> str:
    activity, source = find_activity(activity_id), f"{g.home}/activities/{activity_id}/launch"
    if "student" not in request.args:
        return render_template("frame.html", title=activity.title, source=source)
    student = find_person(request.args.get("student", type=int))
    title = f"{g.site.review_label}: {student.name}"
    return render_template("frame.html", title=title, source=f"{source}?student={student.id}")


@blueprint.get("/activities/<int:activity_id>/launch")
def launch_activity(activity_id: int) -> str:
    activity = find_activity(activity_id)
    launch = PendingLaunch(activity.tool, g.course, g.person, g.role, activity.url, activity)
    if request.args.get("view") == "student":
        require(GRADERS)
        launch.role = "student"
    if "student" in request.args:
        student = find_person(request.args.get("student", type=int))
        if student is not g.person:
            require(GRADERS)
        if not any(column.own for column in activity.columns):
            raise RefusalError(404, f"{activity.title} has no grade column.")
        current_site().turn_into_review(launch, activity, student)
    return initiate_login(launch)


@blueprint.get("/choose")
def choose() -> str:
    require(EDITORS)
    return render_template("frame.html", title="Add an activity", source=f"{g.home}/choose/launch")


@blueprint.get("/choose/launch")
def launch_chooser() -> str:
    require(EDITORS)
    tool = current_site().tool
    target = tool.deep_link_url or tool.launch_url
    return initiate_login(PendingLaunch(tool, g.course, g.person, g.role, target, None, DEEP_LINKING_REQUEST))


@blueprint.post("/activities")
def add_link() -> Response:
    require(EDITORS)
    title, maximum = request.form.get("title", "").strip(), request.form.get("maximum", 0.0, type=float)
    if not title or not 0 < maximum <= 10_000:
        raise RefusalError(400, "Give the activity a name, and a maximum grade above 0 and up to 10,000.")
    return redirect(f"{g.home}/activities/{g.course.add_activity(title, maximum).id}", 303)


@blueprint.post("/activities/<int:activity_id>/duplicate")
def duplicate(activity_id: int) -> Response:
    require(EDITORS)
    find_activity(activity_id).duplicate()
    return redirect(g.home, 303)


@blueprint.post("/copy")
def copy() -> Response:
    """Copy the course, and bring its class along so that a visitor can answer in the copy."""
    require(EDITORS)
    copied = g.course.copy()
    for person, enrolment in list(g.course.enrolments.items()):
        copied.enrol(person, enrolment.role, enrolment.groups)
    return redirect(g.site.page_url(g.person, copied), 303)
