"""Keeping a course's members in step with the LMS's class list."""

from datetime import datetime, timedelta

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from coursework.tables import Activity, Course, Member, Role
from lti.client import Lms
from lti.errors import LmsError
from lti.roles import LmsRole
from lti.roster_members import RosterMember
from runtime.database import now, transaction

DETAILS = ("name", "email", "lms_user_id", "sourced_id")
RETRY_AFTER = timedelta(minutes=5)
# A course that nobody opens is not worth asking about. The next staff launch asks again.
RETRIED_WHILE_VISITED = timedelta(days=2)


def awaiting_a_retry() -> Select[int]:
    return select(Course.id).where(Course.class_list_retry_at <= now())


def read_class_list(session: Session, lms: Lms, course_id: int) -> None:
    course = session.get(Course, course_id)
    if course is None or course.class_list_url is None:
        return
    began, listed, problem, passing = now(), [], None, False
    try:
        listed = _listed(session, lms, course, course.class_list_url)
    except LmsError as error:
        problem, passing = error.reason, error.retryable
    with transaction(session):
        # The strongest lock: it also holds back a launch that would add one of these people meanwhile.
        course = session.scalar(select(Course).filter_by(id=course_id).with_for_update())
        if course is None or (course.class_list_read_at and course.class_list_read_at > began):
            return
        course.class_list_problem = problem
        worth_retrying = passing and now() - course.visited_at < RETRIED_WHILE_VISITED
        course.class_list_retry_at = now() + RETRY_AFTER if worth_retrying else None
        if problem is None:
            course.class_list_read_at = began
            _merge(session, course, listed, began)


def _listed(session: Session, lms: Lms, course: Course, url: str) -> list[RosterMember]:
    registration_id, in_course = course.registration_id, Member.course_id == course.id
    numbered = set(session.scalars(select(Member.sub).where(in_course, Member.lms_user_id != "")))
    links = select(Activity.link_id).where(Activity.course_id == course.id, Activity.link_id.is_not(None))
    link_id = session.scalar(links.order_by(Activity.id.desc()).limit(1))
    session.rollback()
    listed = [
        person
        for person in lms.roster(registration_id, url)
        if person.active and person.role is not LmsRole.NONE and not person.is_test_student
    ]
    lacking = any(person.lms_user_id is None and person.sub not in numbered for person in listed)
    return lms.with_user_ids(registration_id, url, link_id, listed) if lacking and link_id else listed


def _merge(session: Session, course: Course, listed: list[RosterMember], began: datetime) -> None:
    known = select(Member).where(Member.course_id == course.id, Member.sub.is_not(None))
    unlisted = {member.sub: member for member in session.scalars(known)}
    for person in listed:
        member = unlisted.pop(person.sub, None) or Member(course_id=course.id, sub=person.sub)
        session.add(member)
        # An LMS may list its assistants as students, so a staff launch that the list denied still stands.
        arriving = member.launched_at is None or not member.enrolled
        if arriving or member.role in (Role.STUDENT, member.listed_role):
            member.role = Role(person.role)
        member.listed_role, member.enrolled = Role(person.role), True
        for detail in DETAILS:
            setattr(member, detail, getattr(person, detail) or getattr(member, detail) or "")
    # An empty list is an LMS that will not tell, not a course that everyone has left.
    for member in unlisted.values() if listed else ():
        just_launched = member.launched_at is not None and member.launched_at >= began
        # An administrator may teach here without ever being on the list.
        belongs_on_it = member.listed_role is not None or member.role is Role.STUDENT
        if belongs_on_it and not just_launched and not member.is_test_student:
            member.enrolled, member.listed_role = False, None
