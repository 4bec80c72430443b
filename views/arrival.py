"""From a verified launch to a visit, and to the right first page."""

from datetime import timedelta

from flask import Response, make_response, redirect, render_template, url_for
from flask_babel import gettext as _
from sqlalchemy import select

from coursework import entry
from coursework.lookups import current_submission
from coursework.tables import Allowance, Assignment, Course, Member, Role, Submission, Visit
from coursework.visits import begin_visit
from lti.errors import LaunchError, LmsError
from lti.launch import Launch, LaunchKind
from lti.roles import LmsRole
from lti.verification import LEEWAY_SECONDS
from runtime.database import get_or_create, now, row_with, transaction
from runtime.queue import Job, wake
from views.access import set_visit_cookie
from views.context import db, services

# The custom parameter that carries `Assignment.handle` through deep linking and every copy.
HANDLE = "markalign_activity"
ROSTER_STAYS_FRESH = timedelta(minutes=1)
CLOCK_LEEWAY = timedelta(seconds=LEEWAY_SECONDS)


def arrive(launch: Launch, cookies_work: bool) -> Response:
    role = _course_role(launch)
    session = db()
    with transaction(session):
        course = _course(launch, role)
        member = _member(launch, course, role)
        assignment, work = _subject(launch, member, role)
        if assignment is None:
            return make_response(render_template("not_ready.html"))
        if role is Role.STUDENT and launch.unlock_at and launch.unlock_at > now() + CLOCK_LEEWAY:
            return make_response(render_template("not_ready.html", locked=True))
        if role is Role.STUDENT and launch.submission is None:
            _note_dates(launch, assignment, member)
        visit, secret = begin_visit(
            session,
            member_id=member.id,
            assignment_id=assignment.id,
            role=role,
            deep_link=launch.deep_link,
            locale=launch.locale,
            timezone=launch.timezone,
        )
        first_page = _first_page(launch, visit, assignment, work)
    if not cookies_work:
        return make_response(render_template("arrival.html", first_page=first_page, secret=secret))
    response = make_response(redirect(first_page, 303))
    set_visit_cookie(response, visit.id, secret)
    return response


def _course_role(launch: Launch) -> Role:
    if launch.role is LmsRole.NONE:
        raise LaunchError(
            _("You are not a teacher, assistant or student in this course, so there is nothing to show you."),
            _("The course's teacher or your LMS administrator can give you one of those roles."),
        )
    known = None if launch.role is LmsRole.STUDENT else _known_member(launch)
    listed_as_learner = known is not None and known.roster_role is Role.STUDENT
    try:
        role = Role(services().lms.course_role(launch, listed_as_learner))
    except LmsError as error:
        role = _role_last_time(known, error)
    if launch.kind is LaunchKind.DEEP_LINK and role is not Role.INSTRUCTOR:
        raise LaunchError(
            _("Only an instructor can add a Markalign activity."), _("Ask the course's instructor to add it.")
        )
    return role


def _known_member(launch: Launch) -> Member | None:
    query = select(Member).filter_by(sub=launch.sub).join(Member.course)
    return db().scalar(query.filter_by(registration_id=launch.registration_id, context_id=launch.context_id))


def _role_last_time(known: Member | None, error: LmsError) -> Role:
    if known is None or known.role is Role.STUDENT:
        raise LaunchError(
            _("The class list, which tells teachers from assistants, could not be read.")
            + f" {_(error.explanation)}",
            _("Try again in a minute. If it goes on, tell your LMS administrator."),
        ) from error
    return known.role


def _course(launch: Launch, role: Role) -> Course:
    course = entry.course_for(db(), launch.registration_id, launch.context_id)
    course.title = launch.context_title or course.title
    course.roster_url = launch.roster_url or course.roster_url
    course.line_items_url = launch.line_items_url or course.line_items_url
    # To the day, or every launch of a rush would wait its turn to write the same row.
    if course.visited_at.date() != now().date():
        course.visited_at = now()
    fresh = course.roster_read_at and now() - course.roster_read_at < ROSTER_STAYS_FRESH
    if role is not Role.STUDENT and course.roster_url and not fresh:
        wake(db(), Job.READ_ROSTER, course.id)
    return course


def _member(launch: Launch, course: Course, role: Role) -> Member:
    fields = ("name", "email", "lms_user_id", "sourced_id")
    told = {field: value for field in fields if (value := getattr(launch, field))}
    return entry.member_for(
        db(), course, launch.sub, role, launched_at=now(), is_test_student=launch.is_test_student, **told
    )


def _subject(launch: Launch, member: Member, role: Role) -> tuple[Assignment | None, Submission | None]:
    """The assignment that the launch opens, and the student's work that it asks for, if any."""
    session = db()
    if launch.kind is LaunchKind.DEEP_LINK:
        session.add(new := Assignment(course_id=member.course_id, author_id=member.id))
        session.flush()
        return new, None
    if launch.submission is not None:
        # SpeedGrader's link id has been known to be wrong, so the receipt decides, within this course.
        query = select(Submission).filter_by(receipt=launch.submission).join(Submission.assignment)
        if role is Role.STUDENT:
            # Such a launch has no dates, so a classmate's receipt would open an activity that is locked.
            query = query.where(Submission.member_id == member.id)
        work = session.scalar(query.where(Assignment.course_id == member.course_id))
        if work is None:
            raise LaunchError(
                _("That work is not in this course, or it has been erased."),
                _("Open the activity from the course page to see the work that is there."),
            )
        return work.assignment, current_submission(session, work.assignment, work.member_id)
    assignment = _linked_assignment(launch, member, role)
    if assignment is None or launch.for_user is None:
        return assignment, None
    student_id = session.scalar(select(Member.id).filter_by(course_id=member.course_id, sub=launch.for_user))
    return assignment, current_submission(session, assignment, student_id) if student_id else None


def _linked_assignment(launch: Launch, member: Member, role: Role) -> Assignment | None:
    title = launch.link_title or ""
    assignment = entry.assignment_for(
        db(), member, role, launch.link_id or "", title, launch.custom.get(HANDLE), launch.context_history
    )
    if assignment is not None:
        assignment.link_title = title or assignment.link_title
        assignment.line_item_url = launch.line_item_url or assignment.line_item_url
    return assignment


def _note_dates(launch: Launch, assignment: Assignment, member: Member) -> None:
    key = {"assignment_id": assignment.id, "member_id": member.id}
    dates = (launch.due_at, launch.lock_at, launch.allowed_attempts)
    allowance = get_or_create(db(), Allowance, key) if any(dates) else row_with(db(), Allowance, **key)
    if allowance is not None:
        allowance.lms_due_at, allowance.lms_lock_at, allowance.lms_attempts = dates


def _first_page(launch: Launch, visit: Visit, assignment: Assignment, work: Submission | None) -> str:
    if visit.role is Role.STUDENT:
        return url_for("student.home", visit_id=visit.id)
    if work is not None:
        return url_for("overview.work", visit_id=visit.id, submission_id=work.id)
    if visit.role is Role.INSTRUCTOR and assignment.opened_at is None:
        return url_for("authoring.edit", visit_id=visit.id)
    passed_over = visit.role is Role.INSTRUCTOR and entry.passed_over(
        db(), assignment, launch.custom.get(HANDLE)
    )
    return url_for("overview.show", visit_id=visit.id, done="questions-kept" if passed_over else None)
