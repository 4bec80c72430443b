"""The teacher's gradebook and the student's own grades."""

from flask import g, redirect, render_template, request
from werkzeug import Response

from sandbox.courses import Column
from sandbox.records import RefusalError
from sandbox.views.current_request import GRADERS, course_blueprint, current_site, find_person, require

blueprint = course_blueprint("grades")


def _find_column(number: int) -> Column:
    for column in current_site().gradebook.columns(g.course):
        if column.id == number:
            return column
    raise RefusalError(404, "There is no such column in this gradebook.")


@blueprint.get("/grades")
def gradebook() -> str:
    columns = current_site().gradebook.columns(g.course)
    if g.grades:
        return render_template("gradebook.html", columns=columns, students=g.course.people("student"))
    return render_template("my_grades.html", columns=columns)


@blueprint.get("/grades/<int:column_id>/<int:student_id>")
def cell(column_id: int, student_id: int) -> str:
    require(GRADERS)
    column, student = _find_column(column_id), find_person(student_id)
    posts = [post for post in column.posts if post.person is student]
    return render_template("grade.html", column=column, student=student, posts=posts)


@blueprint.post("/grades/<int:column_id>/<int:student_id>")
def edit_cell(column_id: int, student_id: int) -> Response:
    require(GRADERS)
    column, student = _find_column(column_id), find_person(student_id)
    action = request.form.get("action")
    if action == "clear":
        column.clear_override(student)
    elif action in ("lock", "unlock"):
        column.grade(student).locked = action == "lock"
    else:
        score = request.form.get("score", -1.0, type=float)
        if not 0 <= score <= column.maximum:
            raise RefusalError(400, f"Type a grade from 0 to {column.maximum:g}.")
        column.override(student, score, request.form.get("comment", "").strip())
    return redirect(f"{g.home}/grades", 303)


@blueprint.post("/grades/<int:column_id>/hidden")
def set_hidden(column_id: int) -> Response:
    require(GRADERS)
    _find_column(column_id).hidden = request.form.get("hidden") == "yes"
    return redirect(f"{g.home}/grades", 303)
