"""Course copy and "duplicate activity". No LMS says which link a new one came from, so it is worked out."""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.schemes import add_question
from coursework.tables import Assignment, Course, Member, Question, Role
from runtime.database import now

SETTINGS = (
    "instructions",
    "passback",
    "show_provisional",
    "takes_answers",
    "attempts",
    "accepts_late",
    "assistants_approve",
    "appeal_days",
    "appeal_cap",
)
# What Moodle (in any language) and Canvas add to the title of a duplicate.
DUPLICATE_SUFFIX = re.compile(r" (\([^()]*\)|Copy( \d+)?)$")


def courses_taught_by(member: Member) -> Select[int]:
    """The ids of the courses in this LMS where the same person is an instructor."""
    return (
        select(Member.course_id)
        .join(Member.course)
        .where(Member.sub == member.sub, Member.role == Role.INSTRUCTOR, Member.enrolled)
        .where(Course.registration_id == member.course.registration_id)
    )


def original_of(
    session: Session,
    member: Member,
    teaching: bool,
    link_title: str,
    handle: str | None,
    earlier_courses: Sequence[str],
) -> Assignment | None:
    """The assignment that a new link is a copy of.

    Any student can read a handle in their own launch, so it opens only this course, those that the LMS
    says this one was copied from, and those that the visitor teaches.
    """
    lineage = [member.course.context_id, *earlier_courses]
    within_reach: ColumnElement[bool] = Course.context_id.in_(lineage)
    if teaching and handle:
        within_reach |= Course.id.in_(courses_taught_by(member))
    titles = (link_title, DUPLICATE_SUFFIX.sub("", link_title))
    query = (
        select(Assignment, Course.context_id)
        .join(Assignment.course)
        .where(Course.registration_id == member.course.registration_id, within_reach)
        .where(Assignment.handle == handle if handle else Assignment.link_title.in_(titles))
        .where(
            Assignment.questions.any(), Assignment.link_id.is_not(None) | Assignment.opened_at.is_not(None)
        )
        .order_by(Assignment.id)
    )
    ranked: dict[tuple[int, int], list[Assignment]] = {}
    for assignment, context_id in session.execute(query):
        nearness = lineage.index(context_id) if context_id in lineage else len(lineage)
        # Within a course a duplicate's title gains a suffix; a course copy keeps titles as they are.
        expected = titles[1] if nearness == 0 and titles[1] != titles[0] else titles[0]
        named_so = assignment.link_title == expected
        if handle or (named_so and (nearness > 0 or expected != link_title)):
            ranked.setdefault((0 if named_so else 1, nearness), []).append(assignment)
    best = ranked[min(ranked)] if ranked else []
    return best[0] if best and (handle or len(best) == 1) else None


def copy_into(change: Change, original: Assignment) -> None:
    """Give an empty assignment the original's settings and its own copy of the questions. Never answers."""
    assignment = change.assignment
    copy_settings(original, assignment)
    if original.course_id == assignment.course_id:
        assignment.due_at = original.due_at
    # A title is only a likely match, so the instructor looks before students do.
    if original.opened_at and original.handle == assignment.handle:
        assignment.opened_at = now()
    for question in original.questions:
        copy_question(change, question)
    change.record("copied")


def copy_settings(original: Assignment, assignment: Assignment) -> None:
    for name in SETTINGS:
        setattr(assignment, name, getattr(original, name))
    assignment.title = assignment.title or original.title


def copy_question(change: Change, original: Question) -> Question:
    question = add_question(change, original.scheme, original.word_limit)
    question.copied_from_id = original.id
    return question
