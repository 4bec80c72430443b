"""From a verified launch to a visit, and to the right first page."""

from datetime import timedelta

from flask import Response, make_response, redirect, render_template, url_for
from flask_babel import gettext as _

from coursework.launching import activities, members
from coursework.launching.gradebook_launch import work_of, work_with_receipt
from coursework.launching.lms_dates import LmsDates, is_locked, keep_dates
from coursework.launching.visits import begin_visit
from coursework.tables import Activity, Course, Member, Role, Submission, Visit
from coursework.visibility import Actor, Viewer
from lti.errors import LaunchError, LmsError
from lti.launch import Launch, LaunchKind
from lti.roles import LmsRole
from lti.verification import LEEWAY_SECONDS
from runtime.database import now, transaction
from views.common.access import set_visit_cookie
from views.common.context import db, services

# The custom parameter that carries `Activity.handle` through deep linking and every copy.
HANDLE = "markalign_activity"
CLOCK_LEEWAY = timedelta(seconds=LEEWAY_SECONDS)


def arrive(launch: Launch, cookies_work: bool) -> Response:
    role = _course_role(launch)
    session = db()
    with transaction(session):
        course = _course(launch, role)
        member = _member(launch, course, role)
        activity, work = _subject(launch, member, role)
        if activity is None:
            return make_response(render_template("launching/not_ready.html"))
        if role is Role.STUDENT and is_locked(launch.unlock_at, CLOCK_LEEWAY):
            return make_response(render_template("launching/not_ready.html", locked=True))
        if role is Role.STUDENT and launch.submission is None:
            keep_dates(
                session, activity, member, LmsDates(launch.due_at, launch.lock_at, launch.allowed_attempts)
            )
        visit, secret = begin_visit(
            session,
            member_id=member.id,
            activity_id=activity.id,
            role=role,
            deep_link=launch.deep_link,
            locale=launch.locale,
            timezone=launch.timezone,
        )
        first_page = _first_page(launch, visit, activity, work)
    if not cookies_work:
        return make_response(render_template("launching/arrival.html", first_page=first_page, secret=secret))
    response = make_response(redirect(first_page, 303))
    set_visit_cookie(response, visit.id, secret)
    return response


def _course_role(launch: Launch) -> Role:
    if launch.role is LmsRole.NONE:
        raise LaunchError(
            _("You are not a teacher, assistant or student in this course, so there is nothing to show you."),
            _("The course's teacher or your LMS administrator can give you one of those roles."),
        )
    who = launch.registration_id, launch.context_id, launch.sub
    known = None if launch.role is LmsRole.STUDENT else members.known_member(db(), *who)
    listed_as_learner = known is not None and known.listed_role is Role.STUDENT
    try:
        role = Role(services().lms.course_role(launch, listed_as_learner))
    except LmsError as error:
        if (last_time := members.staff_role_last_time(known)) is None:
            raise LaunchError(
                _("The class list, which tells teachers from assistants, could not be read.")
                + f" {_(error.explanation)}",
                _("Try again in a minute. If it goes on, tell your LMS administrator."),
            ) from error
        role = last_time
    if launch.kind is LaunchKind.DEEP_LINK and role is not Role.INSTRUCTOR:
        raise LaunchError(
            _("Only an instructor can add a Markalign activity."), _("Ask the course's instructor to add it.")
        )
    return role


def _course(launch: Launch, role: Role) -> Course:
    told = {
        "title": launch.context_title,
        "class_list_url": launch.roster_url,
        "line_items_url": launch.line_items_url,
    }
    return members.course_for(db(), launch.registration_id, launch.context_id, role, **told)


def _member(launch: Launch, course: Course, role: Role) -> Member:
    fields = ("name", "email", "lms_user_id", "sourced_id")
    told = {field: value for field in fields if (value := getattr(launch, field))}
    return members.member_for(
        db(), course, launch.sub, role, launched_at=now(), is_test_student=launch.is_test_student, **told
    )


def _subject(launch: Launch, member: Member, role: Role) -> tuple[Activity | None, Submission | None]:
    """The activity that the launch opens, and the student's work that it asks for, if any."""
    if launch.kind is LaunchKind.DEEP_LINK:
        return activities.unlinked_activity(db(), member), None
    if launch.submission is not None:
        # SpeedGrader's link id has been known to be wrong, so the receipt decides.
        if work := work_with_receipt(db(), member, role, launch.submission):
            return work.activity, work
        raise LaunchError(
            _("That work is not in this course, or it has been erased."),
            _("Open the activity from the course page to see the work that is there."),
        )
    link = activities.Link(
        launch.link_id or "",
        launch.link_title or "",
        launch.custom.get(HANDLE),
        launch.line_item_url,
        launch.context_history,
    )
    activity = activities.linked_activity(db(), member, role, link)
    if activity is None or launch.for_user is None:
        return activity, None
    return activity, work_of(Viewer(db(), activity, Actor(member.id, role)), launch.for_user)


def _first_page(launch: Launch, visit: Visit, activity: Activity, work: Submission | None) -> str:
    if visit.role is Role.STUDENT:
        return url_for("student.home", visit_id=visit.id)
    if work is not None:
        return url_for("class_tab.work", visit_id=visit.id, submission_id=work.id)
    if visit.role is Role.INSTRUCTOR and activity.opened_at is None:
        return url_for("authoring.edit", visit_id=visit.id)
    passed_over = visit.role is Role.INSTRUCTOR and activities.passed_over(
        db(), activity, launch.custom.get(HANDLE)
    )
    return url_for("class_tab.show", visit_id=visit.id, done="questions-kept" if passed_over else None)
