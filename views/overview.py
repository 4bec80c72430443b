"""The teacher's home: where the class stands, approving, and the gradebook."""

import time
from math import ceil

from flask import Blueprint, Response, g, jsonify, redirect, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response as Redirect

from coursework import appeals, extensions, gradebook
from coursework.approval import approve, ready_to_approve
from coursework.lookups import WITH_MARKED_ANSWERS
from coursework.overview import class_list
from coursework.overview.class_list import Progress
from coursework.tables import DeliveryState, Gradebook, Hitch, Submission
from lti.errors import EXPLANATIONS, Reason
from lti.tables import Registration
from views import overview_work
from views.access import STAFF, allow
from views.context import change, db, here

blueprint = Blueprint("overview", __name__)
overview_work.add_routes(blueprint)

PAGE_SIZE = 50
# SQLite has one writer at a time, and students handing in must not wait for a whole class's approval.
APPROVED_TOGETHER = 50
GIVE_WAY_SECONDS = 0.03


@blueprint.get("/class")
@allow(*STAFF)
def show() -> str:
    assignment = here().assignment
    everyone = class_list.standings(db(), assignment)
    kind, search = request.args.get("only", ""), request.args.get("find", "")[:200]
    chosen = class_list.matching(everyone, kind, search)
    pages = max(ceil(len(chosen) / PAGE_SIZE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    shown = chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    handed_in = {s.student.id: s.work.submitted_at for s in shown if s.work and not s.work.imported}
    counts = class_list.tally(everyone)
    states = [standing.delivery.state for standing in everyone if standing.delivery]
    return render_template(
        "overview/class.html",
        counts=counts,
        class_size=counts[class_list.SUBMITTED] + counts[Progress.MISSING],
        deliveries={state.value: states.count(state) for state in DeliveryState},
        unsettled=sum(1 for standing in everyone if standing.in_trouble)
        - states.count(DeliveryState.CONFLICT),
        ready=[s.work.id for s in everyone if s.work and s.progress is Progress.READY],
        shown=shown,
        late=class_list.late_members(db(), assignment, handed_in),
        blind=class_list.under_audit(db(), assignment),
        open_appeals=appeals.open_count(db(), assignment),
        extensions=extensions.granted_count(db(), assignment),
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
    ready = ready_to_approve(here().assignment)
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
    if "here" not in g:
        # The page for an ended visit, or for an outage.
        return {}
    assignment = here().assignment
    return {
        "platform": db().get_one(Registration, assignment.course.registration_id).platform,
        "column": db().get(Gradebook, assignment.id),
        "may_approve": here().actor.may_approve(assignment),
    }


@blueprint.app_template_filter("why")
def why(reason: str) -> str:
    ours: dict[str, str] = {
        Hitch.NO_COLUMN: _(
            "This activity has no gradebook column. In the LMS, give it a grade (in Canvas, add it as an "
            "assignment), then open it again."
        ),
        Hitch.UNMATCHED: _("This imported student is not matched to anyone in the LMS."),
        Hitch.IGNORED: _("The LMS accepted the mark, but went on showing its own."),
    }
    return ours.get(reason) or _(EXPLANATIONS[Reason(reason)])
