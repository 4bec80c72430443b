"""Finding, or making, the activity that a launch is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.launching.course_copies import copy_into, original_of
from coursework.tables import Activity, Course, Member, Role, Submission
from runtime.database import now, row_with

RECENTLY = timedelta(days=1)


@dataclass(frozen=True)
class Link:
    """What a launch says of the place in the LMS that it came from."""

    id: str
    title: str
    handle: str | None
    line_item_url: str | None
    earlier_courses: Sequence[str]


def unlinked_activity(session: Session, author: Member) -> Activity:
    """For deep linking, which comes before the LMS has made the link."""
    session.add(activity := Activity(course_id=author.course_id, author_id=author.id))
    session.flush()
    return activity


def linked_activity(session: Session, member: Member, role: Role, link: Link) -> Activity | None:
    """None where only an instructor could bring it into being."""
    activity = _find_or_make(session, member, role, link)
    if activity is not None:
        activity.link_title = link.title or activity.link_title
        activity.line_item_url = link.line_item_url or activity.line_item_url
    return activity


def _find_or_make(session: Session, member: Member, role: Role, link: Link) -> Activity | None:
    link_id, handle = link.id, link.handle
    activity = row_with(session, Activity, course_id=member.course_id, link_id=link_id)
    if activity and handle in (None, activity.handle):
        return activity
    # A whole class may open a new link in the same second.
    session.execute(select(Course.id).filter_by(id=member.course_id).with_for_update(key_share=True))
    chosen = session.scalar(_unclaimed(member.course_id, handle))
    linked = select(Activity).filter_by(course_id=member.course_id, link_id=link_id)
    # With the activity's own lock, or work handed in at this moment would be hidden.
    if activity := _claim(session, link_id, session.scalar(linked.with_for_update(key_share=True)), chosen):
        return activity
    teaching = role is Role.INSTRUCTOR
    original = original_of(session, member, teaching, link.title, handle, link.earlier_courses)
    if original is None and not teaching:
        return None
    activity = Activity(course_id=member.course_id, link_id=link_id, title=link.title)
    activity.author_id = original.author_id if original and not teaching else member.id
    session.add(activity)
    session.flush()
    if original is not None:
        activity.handle = handle or activity.handle
        copy_into(Change(session, activity, None), original)
    return activity


def passed_over(session: Session, activity: Activity, handle: str | None) -> bool:
    """Whether other questions were recently chosen for this link, and not used because it has work."""
    chosen = _unclaimed(activity.course_id, handle).where(Activity.created_at > now() - RECENTLY)
    return handle not in (None, activity.handle) and session.scalar(chosen) is not None


def _unclaimed(course_id: int, handle: str | None) -> Select[Activity]:
    return select(Activity).filter_by(course_id=course_id, link_id=None, handle=handle or "")


def _claim(
    session: Session, link_id: str, linked: Activity | None, chosen: Activity | None
) -> Activity | None:
    """Give the link what deep linking chose for it. Choosing again never hides work that was handed in."""
    if chosen is None or (
        linked and session.scalar(select(exists().where(Submission.activity_id == linked.id)))
    ):
        return linked
    if linked is not None:
        linked.link_id = linked.opened_at = None
        session.flush()
    chosen.link_id = link_id
    return chosen
