"""Carrying out a plan, in one transaction and in few statements: others wait while it holds the lock.

Every answer that it touches is left unread. The scorer then learns from the marks and works out what the
gradebook is owed a few students at a time, which would take far too long for a whole class here.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from flask_babel import gettext as _
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import aliased

from coursework.changes import Change
from coursework.errors import OvertakenError
from coursework.imports.bulk import insert_raw
from coursework.imports.marks import store_marks
from coursework.imports.owners import hand_over
from coursework.imports.planning import ImportPlan, Step, current_attempts
from coursework.proposals.waking import wake_scorer
from coursework.tables import (
    Alias,
    Answer,
    Decision,
    Event,
    Member,
    Question,
    Role,
    Submission,
    WorksheetRow,
)
from runtime.database import Base

# Steps, each with the id of its member or of its submission.
Placed = list[tuple[Step, int]]


def store_plan(change: Change, plan: ImportPlan, questions: Mapping[int, Question]) -> None:
    """`questions` has the question for each id that the plan uses."""
    _check_still_true(change, plan)
    people = _members(change, plan.steps)
    _remember(change, people)
    placed = _submissions(change, [(step, member) for step, member in people if step.answers or step.marked])
    _answers(change, placed, {key: question.id for key, question in questions.items()})
    _carry_over(change, [submission for step, submission in placed if step.new_attempt and step.standing])
    store_marks(change, placed, questions)
    _record(change, plan, placed)
    if change.activity.opened_at is None:
        # Otherwise opening it would offer the questions to whoever missed the quiz.
        change.activity.takes_answers = False
    wake_scorer(change)


def _insert(change: Change, table: type[Base], rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        change.session.connection().execute(insert(table), rows)


def _check_still_true(change: Change, plan: ImportPlan) -> None:
    current = current_attempts(change.session, change.activity)
    members = set(change.session.scalars(select(Member.id).filter_by(course_id=change.activity.course_id)))
    for step in plan.steps:
        arrival = step.arrival
        gone = arrival.member_id is not None and arrival.member_id not in members
        taken = arrival.kept_as is not None and arrival.member_id in current
        if gone or taken or current.get(arrival.holder_id or 0) != step.standing:
            raise OvertakenError(_("Someone's work changed while the file was being read."))


def _members(change: Change, steps: Sequence[Step]) -> Placed:
    made = {
        index: Member(
            course_id=change.activity.course_id,
            role=Role.STUDENT,
            name=step.arrival.name,
            email=step.arrival.email,
            sourced_id=step.arrival.sourced_id,
        )
        for index, step in enumerate(steps)
        if step.arrival.member_id is None
    }
    change.session.add_all(made.values())
    change.session.flush()
    for step in steps:
        _link(change, step)
    return [(step, step.arrival.member_id or made[index].id) for index, step in enumerate(steps)]


def _link(change: Change, step: Step) -> None:
    """Work that was kept without a link goes to the student whom it has turned out to belong to."""
    if step.arrival.kept_as and step.arrival.member_id:
        hand_over(change, step.arrival.kept_as, step.arrival.member_id)
        if step.standing:
            change.record("linked to roster", step.standing.id)


def _remember(change: Change, people: Placed) -> None:
    here = {"activity_id": change.activity.id}
    aliases = {step.arrival.alias: member for step, member in people if step.arrival.alias}
    change.session.execute(delete(Alias).filter_by(**here).where(Alias.digest.in_(aliases)))
    _insert(change, Alias, [here | {"digest": key, "member_id": member} for key, member in aliases.items()])
    rows = {member: cells for step, member in people if (cells := step.arrival.worksheet_cells)}
    change.session.execute(delete(WorksheetRow).filter_by(**here).where(WorksheetRow.member_id.in_(rows)))
    _insert(change, WorksheetRow, [here | {"member_id": key, "cells": cells} for key, cells in rows.items()])


def _submissions(change: Change, people: Placed) -> Placed:
    session = change.session
    outdone = [step.standing.id for step, _member in people if step.standing and step.new_attempt]
    session.execute(update(Submission).where(Submission.id.in_(outdone)).values(current=False))
    session.execute(
        update(Answer).where(Answer.submission_id.in_(outdone)).values(current=False, unscored=False)
    )
    grown = [s.standing.id for s, _member in people if s.standing and s.answers and not s.new_attempt]
    session.execute(
        update(Submission).where(Submission.id.in_(grown)).values(approved_at=None, approved_by_id=None)
    )
    attempts = [
        {
            "activity_id": change.activity.id,
            "member_id": member,
            "attempt": step.standing.attempt + 1 if step.standing else 1,
            "imported": True,
            "comment": "" if step.standing else step.arrival.comment,
        }
        for step, member in people
        if step.new_attempt
    ]
    _insert(change, Submission, attempts)
    current = current_attempts(session, change.activity)
    return [(step, current[member].id) for step, member in people]


def _answers(change: Change, placed: Placed, question_ids: Mapping[int, int]) -> None:
    columns = (
        "submission_id",
        "question_id",
        "text",
        "fingerprint",
        "looks_cut",
        "current",
        "unread",
        "revision",
    )
    rows = [
        (
            submission_id,
            question_ids[written.question_id],
            written.text,
            words,
            written.looks_cut,
            True,
            True,
            0,
        )
        for step, submission_id in placed
        for written, words in step.answers
    ]
    insert_raw(change.session, Answer, columns, rows)


def _carry_over(change: Change, submission_ids: Sequence[int]) -> None:
    """A new attempt keeps the last one's unchanged answers, and the decisions on them."""
    new, old, copy = aliased(Submission), aliased(Submission), aliased(Answer)
    previous = (old.activity_id == new.activity_id) & (old.member_id == new.member_id)
    earlier = (
        select(new.id)
        .join_from(new, old, previous & (old.attempt == new.attempt - 1))
        .join(Answer, Answer.submission_id == old.id)
        .where(new.id.in_(submission_ids))
    )
    same_question = (copy.submission_id == new.id) & (copy.question_id == Answer.question_id)
    kept = (Answer.question_id, Answer.text, Answer.fingerprint, Answer.looks_cut)
    unchanged = earlier.add_columns(*kept).outerjoin(copy, same_question).where(copy.id.is_(None))
    change.session.execute(insert(Answer).from_select([Answer.submission_id, *kept], unchanged))
    decided = [column for column in Decision.__table__.columns if column.name != "answer_id"]
    decisions = (
        earlier.join(copy, same_question & (copy.fingerprint == Answer.fingerprint))
        .join(Decision, Decision.answer_id == Answer.id)
        .with_only_columns(copy.id, *decided)
    )
    change.session.execute(insert(Decision).from_select([Decision.answer_id, *decided], decisions))


def _record(change: Change, plan: ImportPlan, placed: Placed) -> None:
    events = [
        {
            "activity_id": change.activity.id,
            "kind": "answers imported",
            "actor_id": change.actor_id,
            "submission_id": submission_id,
            "detail": {
                "answers": len(step.answers),
                "marks": len(step.marked),
                "reopened": bool(step.standing and step.standing.approved and step.answers),
            },
        }
        for step, submission_id in placed
    ]
    _insert(change, Event, events)
    tally = plan.tally
    change.record("file imported", students=tally.students, answers=tally.answers, marks=tally.marks)
