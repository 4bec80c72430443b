"""The question editor. Every button posts the whole form, so nothing that was typed is ever lost."""

from typing import Any

from flask import Blueprint, Response, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from coursework.authoring import questions, trials
from coursework.authoring.limits import MAX_POINT, MAX_POINTS, MAX_PROMPT
from coursework.errors import MissingError, OvertakenError, RefusedError
from coursework.grades import plain
from coursework.lookups import question_in
from coursework.schemes import add_question, scores_alike
from coursework.tables import Question, Role, Trial
from exchange.errors import UnreadableFile
from exchange.questions.drafts import DraftQuestion
from scoring.authoring.point_problems import PointProblem, problem_in
from views.access import allow
from views.authoring import back_to_setup
from views.authoring_fields import FieldsError
from views.authoring_sheet import MISCONCEPTION, Row, Sheet, language_names
from views.context import change, db, here
from views.errors import STATUSES
from views.wording import formatted

blueprint = Blueprint("authoring_editor", __name__)


@blueprint.get("/setup/questions/new")
@blueprint.get("/setup/questions/<int:question_id>")
@blueprint.get("/setup/unfinished/<int:unfinished_id>")
@allow(Role.INSTRUCTOR)
def edit(question_id: int | None = None, unfinished_id: int | None = None) -> str:
    assignment = here().assignment
    if question_id is not None:
        question = question_in(assignment, question_id)
        sheet = Sheet.of(question.scheme, question.word_limit, questions.stamp_of(question))
    elif unfinished_id is not None:
        sheet = Sheet.of(
            DraftQuestion.model_validate(questions.unfinished_in(db(), assignment, unfinished_id).content)
        )
    else:
        sheet = Sheet(language=assignment.questions[-1].scheme.language if assignment.questions else "en")
    return editor(sheet, question_id)


@blueprint.post("/setup/questions/new")
@blueprint.post("/setup/questions/<int:question_id>")
@blueprint.post("/setup/unfinished/<int:unfinished_id>")
@allow(Role.INSTRUCTOR)
def save(question_id: int | None = None, unfinished_id: int | None = None) -> ResponseReturnValue:
    sheet = Sheet.posted(request.form)
    # Notes that were pasted and then forgotten become points to check, rather than being dropped.
    action = request.form.get("do") or ("draft" if sheet.notes else None)
    try:
        if action:
            return editor(sheet, question_id, **_rearrange(sheet, action))
        return _store(sheet, question_id, unfinished_id)
    except RefusedError as error:
        return refused(sheet, question_id, error)


@blueprint.post("/setup/check")
@allow(Role.INSTRUCTOR)
def check() -> Response:
    """What the editor shows beside the fields, as they are typed."""
    sheet = Sheet.posted(request.form)
    return jsonify(warnings=_warnings(sheet), total=_total(sheet), prompt=_prompt_preview(sheet))


def editor(sheet: Sheet, question_id: int | None, **more: object) -> str:
    asked = here().assignment.questions
    question = next((question for question in asked if question.id == question_id), None)
    usual: dict[str, object] = {
        "errors": {},
        "action": request.path,
        "question": question,
        "number": asked.index(question) + 1 if question else None,
        "answers": sum(questions.answer_counts(db(), [question] if question else asked[:1]).values()),
        "warnings": _warnings(sheet),
        "total": _total(sheet),
        "prompt_preview": _prompt_preview(sheet),
        "languages": language_names(sheet.language),
    }
    return render_template("authoring/question.html", sheet=sheet, **usual | more)


def refused(sheet: Sheet, question_id: int | None, error: RefusedError, **more: object) -> tuple[str, int]:
    if isinstance(error, OvertakenError) and question_id is not None:
        sheet.seen = questions.stamp_of(question_in(here().assignment, question_id))
        more |= {"overtaken": str(error)}
    elif isinstance(error, MissingError):
        gone = _(
            "This question was deleted while you had it open. Save again to add yours as a new question."
        )
        more |= {"errors": {"": gone}, "action": url_for("authoring_editor.edit")}
    else:
        more |= {"errors": error.messages if isinstance(error, FieldsError) else {"": str(error)}}
    return editor(sheet, question_id, **more), STATUSES.get(type(error), 422)


def _store(sheet: Sheet, question_id: int | None, unfinished_id: int | None) -> ResponseReturnValue:
    scheme, limit = sheet.read()
    question: Question
    trial: Trial | None = None
    with change() as c:
        if unfinished_id is not None:
            unfinished = questions.unfinished_in(c.session, c.assignment, unfinished_id)
            question = questions.finish_question(c, unfinished, scheme, limit)
        elif question_id is None:
            question = add_question(c, scheme, limit)
        else:
            question = question_in(c.assignment, question_id)
            if questions.answer_counts(c.session, [question]) and not scores_alike(question.scheme, scheme):
                questions.check_unchanged(question, sheet.seen)
                trial = trials.preview_revision(c, question, scheme, limit, sheet.seen)
            else:
                questions.save_question(c, question, scheme, limit, sheet.seen)
    if trial is not None:
        return redirect(url_for("authoring_trials.preview", trial_id=trial.id), 303)
    if "another" in request.form:
        return redirect(url_for("authoring_editor.edit", done="question"), 303)
    return back_to_setup("question", question.id)


def _rearrange(sheet: Sheet, action: str) -> dict[str, Any]:
    """Carry out one of the editor's buttons, saving nothing. Returns what the page should point out."""
    verb, _colon, subject = action.partition(":")
    if verb.startswith("add") and verb != "add-reference" and len(sheet.rows) >= MAX_POINTS:
        raise RefusedError(_("A question can have up to %(limit)s points.", limit=MAX_POINTS))
    added: Row | None = None
    match verb:
        case "draft":
            return _draft(sheet)
        case "add-point":
            added = sheet.add_row(group=subject)
        case "add-misconception":
            added = sheet.add_row(MISCONCEPTION)
        case "add-group":
            group = sheet.add_group(2)
            added, *_others = (sheet.add_row(group=group) for _each in range(3))
        case "add-reference":
            sheet.references.append("")
            return {"focus": f"reference-{len(sheet.references)}"}
        case "remove":
            return {"removed": sheet.remove_row(subject)}
        case "ungroup":
            sheet.ungroup(subject)
        case "up":
            sheet.raise_row(subject)
            return {"focus": f"text-{subject}"}
    return {"focus": f"text-{added.id}"} if added else {}


def _draft(sheet: Sheet) -> dict[str, Any]:
    if not sheet.notes:
        raise FieldsError({"notes": _("Paste a model answer or marking notes first.")})
    try:
        return {"drafted": True, "remarks": sheet.draft()}
    except UnreadableFile as error:
        raise FieldsError({"notes": str(error)}) from None


def _warnings(sheet: Sheet) -> dict[str, str]:
    advice = {
        PointProblem.REPEATS_QUESTION: _(
            "This only repeats the question. Write what a right answer adds to it."
        ),
        PointProblem.TWO_IDEAS: _(
            "This seems to hold two ideas. Split it, so that an answer with one gets credit for it."
        ),
        PointProblem.TOPIC_ONLY: _(
            "This names a topic but not the answer. Write what a student would actually say."
        ),
    }
    prompt = sheet.prompt[:MAX_PROMPT]
    faults = {
        row.id: problem_in(row.text[:MAX_POINT], prompt, sheet.language) for row in sheet.rows[:MAX_POINTS]
    }
    return {key: advice[fault] for key, fault in faults.items() if fault}


def _total(sheet: Sheet) -> str:
    reachable, total = sheet.reachable(), sheet.max_score()
    if not reachable:
        why = _("With no points, an answer is compared with the model answers as a whole.")
    elif total < reachable:
        why = _("The points add up to %(sum)s, so marks stop at the total.", sum=plain(reachable))
    elif total > reachable:
        why = _("The points add up to only %(sum)s, so each is scaled up.", sum=plain(reachable))
    else:
        why = _("The total follows the points.")
    return " ".join([_("Out of %(total)s.", total=plain(total)), why])


def _prompt_preview(sheet: Sheet) -> str:
    """Nothing for plain text, which looks as it was typed."""
    prompt = sheet.prompt[:MAX_PROMPT]
    html = formatted(prompt)
    return html if html.striptags() != " ".join(prompt.split()) else ""
