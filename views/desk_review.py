"""The pages beside a question's desk: marked answers, checks on them, and the blind sample."""

from decimal import Decimal

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from coursework.authoring.adoption import adopt_alternative, adopt_misconception
from coursework.desk import alike, audits, phrases, review, sampling
from coursework.desk.piles import stack_of
from coursework.lookups import question_in
from coursework.tables import Role
from views.access import STAFF, allow
from views.context import change, db, here
from views.desk import closed_in_practice

blueprint = Blueprint("desk_review", __name__)
blueprint.before_request(closed_in_practice)

QUESTION = "/desk/question/<int:question_id>"
LAST_PAGE = 10_000


@blueprint.get(f"{QUESTION}/marked")
@allow(*STAFF)
def marked(question_id: int) -> str:
    question = question_in(here().assignment, question_id)
    marks = review.marks_given(db(), question)
    wanted = request.args.get("mark", type=float)
    mark: Decimal | None = next((mark for mark, _count in marks if float(mark) == wanted), None)
    page = min(max(request.args.get("page", 1, type=int), 1), LAST_PAGE)
    asked = review.Search(request.args.get("words", "").strip()[:200], mark, "unread" in request.args, page)
    rows, more = review.marked_answers(db(), question, asked)
    return render_template(
        "desk/marked.html", question=question, marks=marks, asked=asked, rows=rows, more=more
    )


@blueprint.get(f"{QUESTION}/checks")
@allow(*STAFF)
def checks(question_id: int) -> str:
    question = question_in(here().assignment, question_id)
    return render_template(
        "desk/checks.html",
        question=question,
        pairs=alike.marked_differently(db(), question),
        phrases=phrases.uncovered_phrases(db(), question),
    )


@blueprint.post(f"{QUESTION}/adopt")
@allow(Role.INSTRUCTOR)
def adopt(question_id: int) -> ResponseReturnValue:
    wording = request.form["wording"]
    with change() as c:
        question = question_in(c.assignment, question_id)
        if request.form["as"] == "misconception":
            adopt_misconception(c, question, wording)
        else:
            adopt_alternative(c, question, request.form["point"], wording)
    return redirect(url_for(".checks", question_id=question_id, done="adopted"), 303)


@blueprint.get(f"{QUESTION}/sample")
@allow(*STAFF)
def audit(question_id: int) -> str:
    question = question_in(here().assignment, question_id)
    stack = stack_of(db(), question, here().actor.member_id)
    standing = audits.standing_of(db(), stack)
    return render_template(
        "desk/audit.html", question=question, stack=stack, standing=standing, finding_of=sampling.Finding
    )


@blueprint.post(f"{QUESTION}/sample")
@allow(*STAFF)
def draw_sample(question_id: int) -> ResponseReturnValue:
    with change() as c:
        audits.draw_sample(c, question_in(c.assignment, question_id), _number("size"))
    return _to_desk(question_id)


@blueprint.post(f"{QUESTION}/sample/accept")
@allow(*STAFF)
def accept_rest(question_id: int) -> ResponseReturnValue:
    with change() as c:
        audits.accept_rest(c, question_in(c.assignment, question_id), _number("count"))
    return _to_desk(question_id)


@blueprint.post(f"{QUESTION}/sample/set-aside")
@allow(*STAFF)
def set_aside(question_id: int) -> ResponseReturnValue:
    with change() as c:
        audits.set_aside(c, question_in(c.assignment, question_id))
    return _to_desk(question_id)


def _to_desk(question_id: int) -> ResponseReturnValue:
    return redirect(url_for("desk.question", question_id=question_id), 303)


def _number(name: str) -> int:
    number = request.form.get(name, type=int)
    return abort(400) if number is None else number
