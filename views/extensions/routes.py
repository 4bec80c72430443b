"""The staff page that gives one student more time or another attempt."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from coursework.answering import extensions
from coursework.answering.terms import terms_for
from coursework.errors import RefusedError
from coursework.tables import Allowance
from views.authoring.settings_form import due_in
from views.common.access import STAFF, allow
from views.common.context import change, db, visitor
from views.common.errors import STATUSES
from views.common.fields import Checker
from views.common.filters import visitor_timezone

blueprint = Blueprint("extensions", __name__)


@blueprint.get("/extensions")
@allow(*STAFF)
def show() -> str:
    if (member_id := request.args.get("student", type=int)) is not None:
        return _student_page(member_id)
    session, activity = db(), visitor().activity
    return render_template(
        "extensions/list.html",
        granted=extensions.granted(session, activity),
        students=extensions.students_matching(session, activity, request.args.get("find", "")),
        most=extensions.STUDENTS_SHOWN,
    )


@blueprint.post("/extensions/<int:member_id>")
@allow(*STAFF)
def grant(member_id: int) -> ResponseReturnValue:
    form, check = request.form, Checker()
    until = due_in(check, form.get("due_at", ""), form.get("zone", ""))
    try:
        check.finish()
        with change() as c:
            extensions.extend(c, member_id, until, form.get("attempt", type=int))
    except RefusedError as refusal:
        return _student_page(member_id, refusal=refusal, typed=form), STATUSES.get(type(refusal), 422)
    return redirect(url_for(".show", done="granted"), 303)


@blueprint.post("/extensions/<int:member_id>/remove")
@allow(*STAFF)
def remove(member_id: int) -> ResponseReturnValue:
    with change() as c:
        extensions.take_back(c, member_id)
    return redirect(url_for(".show", done="removed"), 303)


def _student_page(member_id: int, **context: Any) -> str:
    session, activity = db(), visitor().activity
    student = extensions.student_in(session, activity, member_id)
    return render_template(
        "extensions/student.html",
        student=student,
        terms=terms_for(session, activity, student.id),
        allowance=session.get(Allowance, (activity.id, student.id)),
        zone=visitor_timezone().key,
        **context,
    )
