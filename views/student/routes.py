"""A student's pages: answering, the receipt, feedback and asking for another look."""

from typing import Any

from flask import Blueprint, get_template_attribute, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug.exceptions import Unauthorized

from coursework.answering import drafts, feedback
from coursework.answering.dates_and_attempts import Terms, obstacle, terms_for, terms_from
from coursework.answering.handing_in import hand_in
from coursework.answering.mark_changes import mark_history
from coursework.answering.practice import is_practice_try, practice_feedback
from coursework.appeals.asking import AppealRights, appeal_rights, make_appeal
from coursework.current_work import standing_attempt
from coursework.errors import RefusedError
from coursework.lookups import attempts_of, current_submission, found, submission_in
from coursework.passback.gradebook import scale_of
from coursework.tables import Role, Submission
from runtime.database import transaction
from views.common.access import STAFF, allow
from views.common.context import change, db, viewer, visitor
from views.common.errors import status_of
from views.common.sending_once import repeatable
from views.student.forms import blank_answers, draw_form, form_page, sent_answers, sent_texts

blueprint = Blueprint("student", __name__)


@blueprint.get("/answer")
@allow(Role.STUDENT)
def home() -> str:
    terms = _terms()
    last = _last_attempt() if terms.used else None
    if last is None or is_practice_try(last):
        return form_page(terms, last)
    return _work_page(terms, last)


@blueprint.get("/answer/again")
@allow(Role.STUDENT)
def again() -> str:
    return form_page(_terms(), _last_attempt())


@blueprint.get("/answer/attempts/<int(max=1000000):attempt>")
@allow(Role.STUDENT)
def earlier(attempt: int) -> str:
    work = feedback.attempt_in(viewer(), visitor().actor.member_id, attempt)
    return home() if work.current else _work_page(_terms(), work)


@blueprint.post("/answer")
@allow(Role.STUDENT)
@repeatable
def submit() -> ResponseReturnValue:
    typed = sent_answers()
    try:
        with change() as c:
            is_latest = hand_in(c, typed, request.form["asked"], blanks_meant="blanks" in request.form)
    except RefusedError as refusal:
        if typed.can_be_kept:
            with transaction(db()):
                drafts.save_draft(db(), typed)
        page = form_page(_terms(), _last_attempt(), sent=typed, refusal=refusal)
        return page, status_of(refusal)
    receipt = url_for(".home") if is_latest else url_for(".earlier", attempt=typed.attempt)
    return jsonify(next=receipt) if _wants_json() else redirect(receipt, 303)


@blueprint.post("/answer/draft")
@allow(Role.STUDENT)
@repeatable
def autosave() -> ResponseReturnValue:
    typed = sent_answers()
    with transaction(db()):
        revision = drafts.save_draft(db(), typed)
    if revision is not None:
        return jsonify(revision=revision)
    draft = found(drafts.draft_of(db(), typed.activity_id, typed.member_id))
    if draft.attempt != typed.attempt:
        return jsonify(error=_("You have handed in from another tab, so this text is not being saved.")), 409
    if draft.tab == typed.tab:
        return jsonify(revision=draft.revision)
    return jsonify(revision=draft.revision, texts=draft.texts), 409


@blueprint.get("/answer/checked")
@allow(Role.STUDENT)
def checked() -> ResponseReturnValue:
    """Practice feedback, as markup for each place on the page, once the scorer has finished."""
    checks = practice_feedback(viewer(), found(_last_attempt()))
    if checks is None:
        return jsonify(ready=False)
    one, total = (get_template_attribute("student/practice.html", name) for name in ("check", "total"))
    parts = {f"check-{question_id}": one(check) for question_id, check in checks.items()}
    return jsonify(ready=True, parts=parts | {"check-total": total(checks)})


@blueprint.get("/answer/scored")
@allow(Role.STUDENT)
def scored() -> ResponseReturnValue:
    return jsonify(ready=not feedback.provisional_to_come(found(_last_attempt())))


@blueprint.post("/answer/appeals")
@allow(Role.STUDENT)
def appeal() -> ResponseReturnValue:
    form = request.form
    answer_id = form.get("answer", 0, type=int)
    try:
        with change() as c:
            make_appeal(c, visitor().actor.member_id, answer_id, form.get("point", ""), form["reason"])
    except RefusedError as refusal:
        shown = found(feedback.attempt_with(viewer(), answer_id) or _last_attempt())
        page = _work_page(_terms(), shown, refusal=refusal, appealed=answer_id, typed=form)
        return page, status_of(refusal)
    return redirect(_address_of(found(feedback.attempt_with(viewer(), answer_id)), done="appealed"), 303)


@blueprint.get("/preview")
@allow(*STAFF)
def preview() -> str:
    activity = visitor().activity
    terms = terms_from(activity, None)
    # The questions are shown even before the activity opens, and after it closes.
    hidden = not activity.takes_answers or not activity.questions
    reason = obstacle(activity, terms) if hidden else None
    return draw_form(terms, blank_answers(terms), preview=True, obstacle=reason, other={})


@blueprint.errorhandler(401)
def visit_ended(_error: Unauthorized) -> ResponseReturnValue:
    """Words sent without scripts after a visit has ended are handed back, to be copied."""
    message = _(
        "This visit has ended. Open the activity again from your course page; what was saved is kept."
    )
    if _wants_json():
        return jsonify(error=message), 401
    texts = [*sent_texts().values(), request.form.get("reason", "")]
    return render_template("student/ended.html", message=message, status=401, texts=texts), 401


def _wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _address_of(work: Submission, done: str) -> str:
    return (
        url_for(".home", done=done) if work.current else url_for(".earlier", attempt=work.attempt, done=done)
    )


def _last_attempt() -> Submission | None:
    return current_submission(viewer(), visitor().actor.member_id)


def _terms() -> Terms:
    return terms_for(db(), visitor().activity, visitor().actor.member_id)


def _work_page(terms: Terms, submission: Submission, **context: Any) -> str:
    session, activity, marks = db(), visitor().activity, viewer().marks()
    draft = drafts.draft_of(session, activity.id, submission.member_id)
    attempts = attempts_of(viewer(), submission.member_id) if terms.used > 1 else [submission]
    standing = standing_attempt(attempts)
    # The approved mark that this attempt has replaced, or would.
    previous = standing_attempt(each for each in attempts if each.attempt < submission.attempt)
    return render_template(
        "student/work.html",
        submission=submission,
        terms=terms,
        may_try_again=obstacle(activity, terms) is None,
        has_draft=bool(drafts.texts_in(draft, terms.next_attempt)),
        grade=marks.grade(submission),
        has_teachers_marks=feedback.has_teachers_marks(submission),
        provisional_to_come=feedback.provisional_to_come(submission),
        in_gradebook=feedback.gradebook_differs(session, submission),
        column_maximum=scale_of(viewer(), submission),
        answers=feedback.returned_answers(viewer(), submission),
        attempts=attempts[::-1],
        standing=standing,
        previous=previous,
        previous_grade=previous and marks.grade(submission_in(viewer(), previous.id)),
        history=mark_history(viewer(), submission) if terms.released else None,
        appeals=appeal_rights(session, submission, submission is standing)
        if terms.released
        else AppealRights(),
        **context,
    )
