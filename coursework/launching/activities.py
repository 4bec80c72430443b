"""Finding, or making, the activity that a launch is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from coursework.authoring.copy_offers import copy_into
from coursework.authoring.snapshots import keep_snapshot
from coursework.changes import Change
from coursework.launching.course_copies import originals_of, titles_back_from
from coursework.tables import Activity, Course, Event, Member, Role, Submission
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


def passed_over(session: Session, activity: Activity, handle: str | None) -> bool:
    """Whether other questions were recently chosen for this link, and not used because it has work."""
    chosen = _chosen(activity.course_id, handle).where(Activity.created_at > now() - RECENTLY)
    return handle not in (None, activity.handle) and session.scalar(chosen) is not None


def _find_or_make(session: Session, member: Member, role: Role, link: Link) -> Activity | None:
    here = {"course_id": member.course_id, "link_id": link.id}
    activity = row_with(session, Activity, **here)
    if activity and link.handle in (None, activity.handle):
        return activity
    # A whole class may open a new link in the same second.
    session.execute(select(Course.id).filter_by(id=member.course_id).with_for_update(key_share=True))
    chosen = session.scalar(_chosen(member.course_id, link.handle))
    # With the activity's own lock, or work handed in at this moment would be hidden.
    linked = session.scalar(select(Activity).filter_by(**here).with_for_update(key_share=True))
    if linked is not None:
        # Selecting content again never hides work that was handed in.
        has_work = session.scalar(select(exists().where(Submission.activity_id == linked.id)))
        if chosen is None or linked.handle == link.handle or has_work:
            return linked
        keep_snapshot(session, linked, now())
        linked.link_id = linked.opened_at = None
        session.flush()
    if chosen and chosen.link_id is None and (linked or not _is_duplicate_of(link, chosen)):
        # A duplicate that was renamed looks like the original, which will then be made from this snapshot.
        keep_snapshot(session, chosen, now())
        chosen.link_id = link.id
        return chosen
    return _copy(session, member, role is Role.INSTRUCTOR, link)


def _chosen(course_id: int, handle: str | None) -> Select[Activity]:
    """What deep linking made in this course, as against the copies that share its handle."""
    is_copy = exists().where(Event.activity_id == Activity.id, Event.kind == "copied")
    return select(Activity).filter_by(course_id=course_id, handle=handle or "").where(~is_copy)


def _is_duplicate_of(link: Link, activity: Activity) -> bool:
    return activity.title in titles_back_from(link.title)[1:]


def _copy(session: Session, member: Member, teaching: bool, link: Link) -> Activity | None:
    """An instructor whose link is a copy of nothing gets an empty activity."""
    likely, others = originals_of(session, member, teaching, link.title, link.handle, link.earlier_courses)
    if not likely and not teaching:
        return None
    activity = Activity(course_id=member.course_id, link_id=link.id, title=link.title)
    activity.author_id = member.id if teaching else likely[0].activity.author_id
    session.add(activity)
    session.flush()
    if likely:
        activity.handle = link.handle or activity.handle
        copy_into(Change(session, activity, None), likely, others)
    return activity
