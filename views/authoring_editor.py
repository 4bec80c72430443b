"""The question editor. Every button posts the whole form, so nothing that was typed is ever lost."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from coursework.authoring import questions
from coursework.errors import RefusedError
from coursework.lookups import question_in
from coursework.schemes import add_question
from coursework.tables import Role
from views.access import allow
from views.authoring import back_to_setup
from views.authoring_sheet import Sheet
from views.context import change, here

blueprint = Blueprint("authoring_editor", __name__)


@blueprint.get("/setup/questions/new")
@blueprint.get("/setup/questions/<int:question_id>")
@allow(Role.INSTRUCTOR)
def edit(question_id: int | None = None) -> str:
    question = question_in(here().assignment, question_id) if question_id else None
    sheet = (
        Sheet.of(question.scheme, question.word_limit, questions.stamp_of(question)) if question else Sheet()
    )
    return render_template("authoring/question.html", sheet=sheet, errors={})


@blueprint.post("/setup/questions/new")
@blueprint.post("/setup/questions/<int:question_id>")
@allow(Role.INSTRUCTOR)
def save(question_id: int | None = None) -> ResponseReturnValue:
    sheet = Sheet.posted(request.form)
    try:
        scheme, limit = sheet.read()
        with change() as c:
            if question_id:
                questions.save_question(c, question_in(c.assignment, question_id), scheme, limit, sheet.seen)
            else:
                add_question(c, scheme, limit)
    except RefusedError as error:
        return render_template("authoring/question.html", sheet=sheet, errors={"": str(error)}), 422
    return back_to_setup("question")
