"""The teacher's home: where the class stands, approving, and the gradebook."""

import time
from math import ceil

from flask import Blueprint, Response, g, jsonify, redirect, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response as Redirect

from coursework.answering import extensions
from coursework.appeals import asking
from coursework.lookups import WITH_MARKED_ANSWERS
from coursework.marking.approval import approve, ready_to_approve
from coursework.passback import gradebook
from coursework.reports import class_tab
from coursework.reports.class_tab import Progress
from coursework.tables import DeliveryProblem, DeliveryState, GradebookColumn, Submission
from lti.errors import EXPLANATIONS, Reason
from lti.tables import Registration
from views.class_tab import one_student
from views.common.access import STAFF, allow
from views.common.context import change, db, visitor

blueprint = Blueprint("class_tab", __name__)
one_student.add_routes(blueprint)

PAGE_SIZE = 50
# SQLite has one writer at a time, and students handing in must not wait for a whole class's approval.
APPROVED_TOGETHER = 50
GIVE_WAY_SECONDS = 0.03


@blueprint.get("/class")
@allow(*STAFF)
def show() -> str:
    activity = visitor().activity
    everyone = class_tab.student_rows(db(), activity)
    kind, search = request.args.get("only", ""), request.args.get("find", "")[:200]
    chosen = class_tab.matching(everyone, kind, search)
    pages = max(ceil(len(chosen) / PAGE_SIZE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    shown = chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    handed_in = {s.student.id: s.work.submitted_at for s in shown if s.work and not s.work.imported}
    counts = class_tab.counts_by_filter(everyone)
    states = [standing.delivery.state for standing in everyone if standing.delivery]
    return render_template(
        "class_tab/class.html",
        counts=counts,
        class_size=counts[class_tab.SUBMITTED] + counts[Progress.MISSING],
        deliveries={state.value: states.count(state) for state in DeliveryState},
        unsettled=sum(1 for standing in everyone if standing.in_trouble)
        - states.count(DeliveryState.CONFLICT),
        ready=[s.work.id for s in everyone if s.work and s.progress is Progress.READY],
        shown=shown,
        late=class_tab.late_members(db(), activity, handed_in),
        blind=class_tab.under_audit(db(), activity),
        open_appeals=asking.open_count(db(), activity),
        extensions=extensions.granted_count(db(), activity),
        found=len(chosen),
        kind=kind,
        search=search,
        page=page,
        pages=pages,
    )


@blueprint.post("/class/approve")
@allow(*STAFF)
def approve_marked() -> Redirect:
    """Those that the page counted, and that are still fully marked."""
    counted = set(request.form.get("ready", "").split())
    ready = ready_to_approve(visitor().activity)
    chosen = [each for each in db().scalars(ready.with_only_columns(Submission.id)) if str(each) in counted]
    approved = 0
    for start in range(0, len(chosen), APPROVED_TOGETHER):
        if start:
            time.sleep(GIVE_WAY_SECONDS)
        with change() as current:
            some = ready.where(Submission.id.in_(chosen[start : start + APPROVED_TOGETHER]))
            submissions = db().scalars(some.options(WITH_MARKED_ANSWERS)).all()
            approve(current, submissions)
        approved += len(submissions)
    return redirect(url_for(".show", approved=approved), 303)


@blueprint.post("/class/retry")
@allow(*STAFF)
def retry_all() -> Redirect:
    with change() as current:
        gradebook.retry(current)
    return redirect(url_for(".show", done="retrying"), 303)


@blueprint.post("/class/check")
@allow(*STAFF)
def check() -> Redirect:
    with change() as current:
        gradebook.look_again(current, asked=True)
    return redirect(url_for(".show", done="checking"), 303)


@blueprint.post("/class/opened")
@allow(*STAFF)
def opened() -> Response:
    with change() as current:
        gradebook.look_again(current)
    return jsonify({})


@blueprint.context_processor
def about_the_gradebook() -> dict[str, object]:
    if "visitor" not in g:
        # The page for an ended visit, or for an outage.
        return {}
    activity = visitor().activity
    return {
        "platform": db().get_one(Registration, activity.course.registration_id).platform,
        "column": db().get(GradebookColumn, activity.id),
        "may_approve": visitor().actor.may_approve(activity),
    }


@blueprint.app_template_filter("why")
def why(reason: str) -> str:
    ours: dict[str, str] = {
        DeliveryProblem.NO_COLUMN: _(
            "This activity has no gradebook column. In the LMS, give it a grade (in Canvas, add it as an "
            "assignment), then open it again."
        ),
        DeliveryProblem.UNMATCHED: _("This imported student is not matched to anyone in the LMS."),
        DeliveryProblem.IGNORED: _("The LMS accepted the mark, but went on showing its own."),
    }
    return ours.get(reason) or _(EXPLANATIONS[Reason(reason)])
