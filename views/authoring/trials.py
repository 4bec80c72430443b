"""Trying a scheme before it is saved: the try-it box, and the preview of whose proposals would move."""

from datetime import timedelta

from flask import Blueprint, Response, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from coursework.authoring import questions, trials
from coursework.errors import OvertakenError, RefusedError
from coursework.lookups import found, question_in
from coursework.tables import Role, Trial
from runtime import heartbeats
from runtime.database import now
from scoring.records import Result
from views.authoring.editor import editor, refused
from views.authoring.question_form import QuestionForm
from views.authoring.setup import back_to_setup
from views.common.access import allow
from views.common.context import change, db, visitor

blueprint = Blueprint("authoring_trials", __name__)

MAX_TRIAL_ANSWER = 10_000
# Long enough for a worker to load its models.
FIRST_RESULT_WITHIN = timedelta(seconds=30)
BRIEFLY = timedelta(seconds=3)


@blueprint.post("/setup/try")
@allow(Role.INSTRUCTOR)
def start() -> Response:
    sheet = QuestionForm.posted(request.form)
    if not 0 < len(sheet.sample) <= MAX_TRIAL_ANSWER:
        raise RefusedError(
            _("Type an answer to try, of up to %(limit)s characters.", limit=f"{MAX_TRIAL_ANSWER:,}")
        )
    if sheet.notes:
        raise RefusedError(_("Draft the points from your notes first."))
    scheme, _limit = sheet.read()
    question_id = request.args.get("question", type=int)
    with change() as c:
        question = question_in(c.activity, question_id) if question_id else None
        trial = trials.try_answer(c, question, scheme, sheet.sample)
    return jsonify(poll=url_for("authoring_trials.progress", trial_id=trial.id))


@blueprint.get("/setup/trials/<int(max=2147483647):trial_id>/progress")
@allow(Role.INSTRUCTOR)
def progress(trial_id: int) -> Response:
    trial = _own(trial_id)
    if trial.text is None:
        return jsonify(html=_moves(trial), finished=trial.finished)
    if trial.failed:
        raise RefusedError(
            _(
                "The scorer could not try this. You can still save the question; "
                "if it goes on, tell your administrator."
            )
        )
    if trial.result is None:
        if _unanswered(trial):
            raise RefusedError(
                _(
                    "The scorer is not answering. You can still save the question. "
                    "Ask your administrator whether Markalign's worker is running."
                )
            )
        return jsonify(finished=False)
    result = Result.model_validate(trial.result)
    html = render_template("authoring/tried.html", trial=trial, result=result)
    return jsonify(html=html, finished=True)


@blueprint.get("/setup/changes/<int(max=2147483647):trial_id>")
@allow(Role.INSTRUCTOR)
def preview(trial_id: int) -> str:
    trial, question_id = _revision(trial_id)
    question = question_in(visitor().activity, question_id)
    return render_template("authoring/preview.html", trial=trial, question=question, moves=_moves(trial))


@blueprint.get("/setup/changes/<int(max=2147483647):trial_id>/edit")
@allow(Role.INSTRUCTOR)
def resume(trial_id: int) -> str:
    trial, question_id = _revision(trial_id)
    return editor(_sheet(trial), question_id, action=_editor_url(question_id), unsaved=True)


@blueprint.post("/setup/changes/<int(max=2147483647):trial_id>")
@allow(Role.INSTRUCTOR)
def apply(trial_id: int) -> ResponseReturnValue:
    try:
        with change() as c:
            trial, question_id = _revision(trial_id)
            question = question_in(c.activity, question_id)
            questions.save_question(c, question, trial.scheme, trial.word_limit, trial.seen)
            trial.finished = True
    except OvertakenError as error:
        return refused(_sheet(trial), question_id, error, action=_editor_url(question_id))
    return back_to_setup("rescoring", question_id)


def _own(trial_id: int) -> Trial:
    return trials.trial_in(db(), visitor().activity, visitor().actor.member_id, trial_id)


def _revision(trial_id: int) -> tuple[Trial, int]:
    trial = _own(trial_id)
    return trial, found(trial.question_id if trial.text is None else None)


def _sheet(trial: Trial) -> QuestionForm:
    return QuestionForm.of(trial.scheme, trial.word_limit, trial.seen)


def _editor_url(question_id: int) -> str:
    return url_for("authoring_editor.edit", question_id=question_id)


def _unanswered(trial: Trial) -> bool:
    if trial.finished:
        return False
    waited = now() - trial.created_at
    return (waited > FIRST_RESULT_WITHIN and not trial.tried) or (
        waited > BRIEFLY and not heartbeats.living(db())
    )


def _moves(trial: Trial) -> str:
    return render_template(
        "authoring/moves.html",
        trial=trial,
        preview=trials.preview_of(db(), trial),
        unanswered=_unanswered(trial),
    )
