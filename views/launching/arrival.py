"""From a verified launch to a visit, and to the right first page."""

from datetime import timedelta

from flask import Response, make_response, redirect, render_template, url_for
from flask_babel import gettext as _
from sqlalchemy import select

from coursework.launching import activities, members
from coursework.launching.visits import begin_visit
from coursework.lookups import current_submission
from coursework.tables import Activity, Allowance, Course, Member, Role, Submission, Visit
from lti import launch as lti
from lti.errors import LmsError
from lti.verification import LEEWAY_SECONDS
from runtime.database import get_or_create, now, row_with, transaction
from runtime.queue import Job, wake
from views.common.access import set_visit_cookie
from views.common.context import db, services

# The custom parameter that carries `Activity.handle` through deep linking and every copy.
HANDLE = "markalign_activity"
ROSTER_STAYS_FRESH = timedelta(minutes=1)
CLOCK_LEEWAY = timedelta(seconds=LEEWAY_SECONDS)


def arrive(launch: lti.Launch, cookies_work: bool) -> Response:
    role = _course_role(launch)
    session = db()
    with transaction(session):
        course = _course(launch, role)
        member = _member(launch, course, role)
        activity, work = _subject(launch, member, role)
        if activity is None:
            return make_response(render_template("launching/not_ready.html"))
        if role is Role.STUDENT and launch.unlock_at and launch.unlock_at > now() + CLOCK_LEEWAY:
            return make_response(render_template("launching/not_ready.html", locked=True))
        if role is Role.STUDENT and launch.submission is None:
            _note_dates(launch, activity, member)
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


def _course_role(launch: lti.Launch) -> Role:
    if launch.role is lti.Role.NONE:
        raise lti.LaunchError(
            _("You are not a teacher, assistant or student in this course, so there is nothing to show you."),
            _("The course's teacher or your LMS administrator can give you one of those roles."),
        )
    known = None if launch.role is lti.Role.STUDENT else _known_member(launch)
    listed_as_learner = known is not None and known.listed_role is Role.STUDENT
    try:
        role = Role(services().lms.course_role(launch, listed_as_learner))
    except LmsError as error:
        role = _role_last_time(known, error)
    if launch.kind is lti.Kind.DEEP_LINK and role is not Role.INSTRUCTOR:
        raise lti.LaunchError(
            _("Only an instructor can add a Markalign activity."), _("Ask the course's instructor to add it.")
        )
    return role


def _known_member(launch: lti.Launch) -> Member | None:
    query = select(Member).filter_by(sub=launch.sub).join(Member.course)
    return db().scalar(query.filter_by(registration_id=launch.registration_id, context_id=launch.context_id))


def _role_last_time(known: Member | None, error: LmsError) -> Role:
    if known is None or known.role is Role.STUDENT:
        raise lti.LaunchError(
            _("The class list, which tells teachers from assistants, could not be read.")
            + f" {_(error.explanation)}",
            _("Try again in a minute. If it goes on, tell your LMS administrator."),
        ) from error
    return known.role


def _course(launch: lti.Launch, role: Role) -> Course:
    course = members.course_for(db(), launch.registration_id, launch.context_id)
    course.title = launch.context_title or course.title
    course.class_list_url = launch.roster_url or course.class_list_url
    course.line_items_url = launch.line_items_url or course.line_items_url
    # To the day, or every launch of a rush would wait its turn to write the same row.
    if course.visited_at.date() != now().date():
        course.visited_at = now()
    fresh = course.class_list_read_at and now() - course.class_list_read_at < ROSTER_STAYS_FRESH
    if role is not Role.STUDENT and course.class_list_url and not fresh:
        wake(db(), Job.READ_ROSTER, course.id)
    return course


def _member(launch: lti.Launch, course: Course, role: Role) -> Member:
    fields = ("name", "email", "lms_user_id", "sourced_id")
    told = {field: value for field in fields if (value := getattr(launch, field))}
    return members.member_for(
        db(), course, launch.sub, role, launched_at=now(), is_test_student=launch.is_test_student, **told
    )


def _subject(launch: lti.Launch, member: Member, role: Role) -> tuple[Activity | None, Submission | None]:
    """The activity that the launch opens, and the student's work that it asks for, if any."""
    session = db()
    if launch.kind is lti.Kind.DEEP_LINK:
        session.add(new := Activity(course_id=member.course_id, author_id=member.id))
        session.flush()
        return new, None
    if launch.submission is not None:
        # SpeedGrader's link id has been known to be wrong, so the receipt decides, within this course.
        query = select(Submission).filter_by(receipt=launch.submission).join(Submission.activity)
        if role is Role.STUDENT:
            # Such a launch has no dates, so a classmate's receipt would open an activity that is locked.
            query = query.where(Submission.member_id == member.id)
        work = session.scalar(query.where(Activity.course_id == member.course_id))
        if work is None:
            raise lti.LaunchError(
                _("That work is not in this course, or it has been erased."),
                _("Open the activity from the course page to see the work that is there."),
            )
        return work.activity, current_submission(session, work.activity, work.member_id)
    activity = _linked_activity(launch, member, role)
    if activity is None or launch.for_user is None:
        return activity, None
    student_id = session.scalar(select(Member.id).filter_by(course_id=member.course_id, sub=launch.for_user))
    return activity, current_submission(session, activity, student_id) if student_id else None


def _linked_activity(launch: lti.Launch, member: Member, role: Role) -> Activity | None:
    title = launch.link_title or ""
    activity = activities.activity_for(
        db(), member, role, launch.link_id or "", title, launch.custom.get(HANDLE), launch.context_history
    )
    if activity is not None:
        activity.link_title = title or activity.link_title
        activity.line_item_url = launch.line_item_url or activity.line_item_url
    return activity


def _note_dates(launch: lti.Launch, activity: Activity, member: Member) -> None:
    key = {"activity_id": activity.id, "member_id": member.id}
    dates = (launch.due_at, launch.lock_at, launch.allowed_attempts)
    allowance = get_or_create(db(), Allowance, key) if any(dates) else row_with(db(), Allowance, **key)
    if allowance is not None:
        allowance.lms_due_at, allowance.lms_lock_at, allowance.lms_attempts = dates


def _first_page(launch: lti.Launch, visit: Visit, activity: Activity, work: Submission | None) -> str:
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
