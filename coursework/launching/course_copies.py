"""Course copy and "duplicate activity". No LMS says which link a new one came from, so it is worked out."""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from coursework.authoring.reuse import copy_question, copy_settings, courses_taught_by
from coursework.changes import Change
from coursework.tables import Activity, Course, Member
from runtime.database import now

# What Moodle (in any language) and Canvas add to the title of a duplicate.
DUPLICATE_SUFFIX = re.compile(r" (\([^()]*\)|Copy( \d+)?)$")


def original_of(
    session: Session,
    member: Member,
    teaching: bool,
    link_title: str,
    handle: str | None,
    earlier_courses: Sequence[str],
) -> Activity | None:
    """The activity that a new link is a copy of.

    Any student can read a handle in their own launch, so it opens only this course, those that the LMS
    says this one was copied from, and those that the visitor teaches.
    """
    lineage = [member.course.context_id, *earlier_courses]
    within_reach: ColumnElement[bool] = Course.context_id.in_(lineage)
    if teaching and handle:
        within_reach |= Course.id.in_(courses_taught_by(member))
    titles = (link_title, DUPLICATE_SUFFIX.sub("", link_title))
    query = (
        select(Activity, Course.context_id)
        .join(Activity.course)
        .where(Course.registration_id == member.course.registration_id, within_reach)
        .where(Activity.handle == handle if handle else Activity.link_title.in_(titles))
        .where(Activity.questions.any(), Activity.link_id.is_not(None) | Activity.opened_at.is_not(None))
        .order_by(Activity.id)
    )
    ranked: dict[tuple[int, int], list[Activity]] = {}
    for activity, context_id in session.execute(query):
        nearness = lineage.index(context_id) if context_id in lineage else len(lineage)
        # Within a course a duplicate's title gains a suffix; a course copy keeps titles as they are.
        expected = titles[1] if nearness == 0 and titles[1] != titles[0] else titles[0]
        named_so = activity.link_title == expected
        if handle or (named_so and (nearness > 0 or expected != link_title)):
            ranked.setdefault((0 if named_so else 1, nearness), []).append(activity)
    best = ranked[min(ranked)] if ranked else []
    return best[0] if best and (handle or len(best) == 1) else None


def copy_into(change: Change, original: Activity) -> None:
    """Give an empty activity the original's settings and its own copy of the questions. Never answers."""
    activity = change.activity
    copy_settings(original, activity)
    if original.course_id == activity.course_id:
        activity.due_at = original.due_at
    # A title is only a likely match, so the instructor looks before students do.
    if original.opened_at and original.handle == activity.handle:
        activity.opened_at = now()
    for question in original.questions:
        copy_question(change, question)
    change.record("copied")
