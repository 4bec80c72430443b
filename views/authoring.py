"""The set-up page: an activity's questions and settings, and the way back to the LMS after deep linking."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from coursework.authoring import questions, settings
from coursework.errors import OvertakenError, RefusedError
from coursework.lookups import question_in
from coursework.tables import Passback, Role
from lti.tables import Registration
from views import authoring_settings
from views.access import allow
from views.arrival import HANDLE
from views.authoring_fields import FieldsError
from views.context import change, db, here, services
from views.errors import STATUSES

blueprint = Blueprint("authoring", __name__)


@blueprint.get("/setup")
@allow(Role.INSTRUCTOR)
def edit() -> str:
    return _page(authoring_settings.shown(settings.Choices.of(here().assignment)))


@blueprint.post("/setup")
@allow(Role.INSTRUCTOR)
def save() -> ResponseReturnValue:
    form, finishing = request.form.to_dict(), "finish" in request.form
    try:
        choices = authoring_settings.chosen(form, finishing)
        confirmed = authoring_settings.passback_in(form.get("confirmed"))
        with change() as c:
            settings.save_settings(c, choices, form.get("seen", ""), confirmed)
            if finishing:
                settings.open_to_students(c)
    except RefusedError as error:
        return _refused(form, error), STATUSES.get(type(error), 422)
    if finishing and (deep_link := here().visit.deep_link):
        return _return_to_lms(deep_link)
    return back_to_setup("opened" if finishing else "saved")


@blueprint.post("/setup/questions/<int:question_id>/move")
@allow(Role.INSTRUCTOR)
def move(question_id: int) -> ResponseReturnValue:
    with change() as c:
        index = min(request.form.get("to", 0, type=int), len(c.assignment.questions))
        questions.move_question(c, question_in(c.assignment, question_id), index)
        c.record("question moved", question_id=question_id)
    return back_to_setup("moved", question=question_id)


@blueprint.get("/setup/questions/<int:question_id>/delete")
@allow(Role.INSTRUCTOR)
def confirm_deletion(question_id: int) -> str:
    question = question_in(here().assignment, question_id)
    answers = questions.answers_at_stake(db(), question)
    return render_template("authoring/delete.html", question=question, answers=answers)


@blueprint.post("/setup/questions/<int:question_id>/delete")
@allow(Role.INSTRUCTOR)
def delete(question_id: int) -> ResponseReturnValue:
    with change() as c:
        agreed = request.form.get("answers", 0, type=int)
        questions.delete_question(c, question_in(c.assignment, question_id), agreed)
    return back_to_setup("deleted")


@blueprint.post("/setup/unfinished/<int:unfinished_id>/delete")
@allow(Role.INSTRUCTOR)
def discard(unfinished_id: int) -> ResponseReturnValue:
    with change() as c:
        c.session.delete(questions.unfinished_in(c.session, c.assignment, unfinished_id))
    return back_to_setup("deleted")


def back_to_setup(done: str, question: int | None = None) -> ResponseReturnValue:
    return redirect(url_for("authoring.edit", done=done, question=question), 303)


def _page(form: Mapping[str, str], **more: object) -> str:
    assignment = here().assignment
    return render_template(
        "authoring/setup.html",
        form=form,
        platform=db().get_one(Registration, assignment.course.registration_id).platform,
        total=settings.total_marks(assignment),
        answer_counts=questions.answer_counts(db(), assignment.questions),
        unfinished=questions.unfinished_questions(db(), assignment),
        **{"errors": {}} | more,
    )


def _refused(form: dict[str, str], error: RefusedError) -> str:
    if isinstance(error, settings.UnconfirmedError):
        return _page(form, effect=str(error))
    if isinstance(error, OvertakenError):
        return _page(form | {"seen": settings.Choices.of(here().assignment).stamp}, overtaken=str(error))
    return _page(form, errors=error.messages if isinstance(error, FieldsError) else {"": str(error)})


def _return_to_lms(deep_link: dict[str, Any]) -> str:
    assignment = here().assignment
    return_url, jwt = services().lms.sign_deep_link(
        assignment.course.registration_id,
        deep_link,
        title=assignment.title,
        maximum=None if assignment.passback is Passback.PRACTICE else settings.total_marks(assignment),
        custom={HANDLE: assignment.handle},
        due_at=assignment.due_at,
    )
    return render_template("launch/deep_link_return.html", return_url=return_url, jwt=jwt)
