"""An export follows the same foreign keys as erasure does, so a new table cannot be left out of it."""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Table, or_, select
from sqlalchemy.orm import Session

from coursework.tables import Activity, Answer, Course, Event, Member, Question, Submission
from runtime.database import Base

Record = dict[str, Any]
# Would help someone to take over a visit, and says nothing about the person.
WITHHELD = {"secret_hash"}


def course_records(session: Session, course_id: int) -> Iterator[Record]:
    yield from _owned(session, Course.__tablename__, Course.id == course_id)


def person_records(session: Session, member_ids: Collection[int]) -> Iterator[Record]:
    """Their own rows and history, after the titles and prompts that make sense of them."""
    theirs = select(Submission.id).where(Submission.member_id.in_(member_ids))
    courses = select(Member.course_id).where(Member.id.in_(member_ids))
    asked = select(Answer.question_id).where(Answer.submission_id.in_(theirs))
    queries = {
        "courses": select(Course.id, Course.title).where(Course.id.in_(courses)),
        "assignments": select(Activity.id, Activity.course_id, Activity.title).where(
            Activity.course_id.in_(courses)
        ),
        "questions": select(Question.id, Question.activity_id.label("assignment_id"), Question.prompt).where(
            Question.id.in_(asked)
        ),
    }
    for name, query in queries.items():
        yield from ({"record": name, **row} for row in session.execute(query).mappings())
    yield from _owned(session, Member.__tablename__, Member.id.in_(member_ids))
    about_them = (
        Event.submission_id.in_(theirs) | Event.actor_id.in_(member_ids) | Event.student_id.in_(member_ids)
    )
    yield from _rows(session, Base.metadata.tables[Event.__tablename__], about_them)


def _owned(session: Session, root: str, chosen: ColumnElement[bool]) -> Iterator[Record]:
    """The chosen rows of a table, and every row that would be deleted with them."""
    conditions = {root: chosen}
    for table in Base.metadata.sorted_tables:
        owners = [
            key.parent.in_(select(key.column).where(conditions[key.column.table.name]))
            for key in table.foreign_keys
            if key.ondelete == "CASCADE" and key.column.table.name in conditions
        ]
        if owners:
            conditions[table.name] = or_(*owners)
        if table.name in conditions:
            yield from _rows(session, table, conditions[table.name])


def _rows(session: Session, table: Table, condition: ColumnElement[bool]) -> Iterator[Record]:
    """Under their stored names, which are the format of an export."""
    query = select(*(each.label(each.name) for each in table.c if each.name not in WITHHELD)).where(condition)
    rows = session.execute(query.order_by(*table.primary_key), execution_options={"yield_per": 500})
    yield from ({"record": table.name, **row} for row in rows.mappings())
