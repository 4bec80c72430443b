"""How the class did on each question, and how well the proposals stood up."""

from flask import Blueprint, render_template, request

from coursework.lookups import question_in
from coursework.reports import insight
from views.access import STAFF, allow
from views.context import db, here

blueprint = Blueprint("insight", __name__)


@blueprint.get("/insight")
@allow(*STAFF)
def show() -> str:
    assignment = here().assignment
    summaries = insight.summaries(db(), assignment)
    scored = [question_id for question_id, summary in summaries.items() if summary.scored]
    if not scored:
        waiting = any(summary.answers for summary in summaries.values())
        return render_template("insight.html", question=None, waiting=waiting)
    question = question_in(assignment, request.args.get("question", scored[0], type=int))
    detail = insight.detail_of(db(), question)
    return render_template("insight.html", question=question, summaries=summaries, detail=detail)
