"""Deleting imported work: one student's, or that of everyone whom a file brought in."""

from collections.abc import Collection
from typing import NamedTuple

from flask_babel import gettext as _
from sqlalchemy import delete, func

from coursework.answering.submissions import delete_attempts
from coursework.changes import Change
from coursework.errors import OvertakenError
from coursework.form_digests import digest
from coursework.imports.owners import forget_if_unlinked, take_off
from coursework.passback.deliveries import owe_students
from coursework.proposals.waking import teach_scorer
from coursework.tables import Alias, Answer, Decision, Import, Submission, WorksheetRow
from coursework.visibility import Viewer


class AtStake(NamedTuple):
    """What a deletion would take. The teacher agrees to this, and to nothing more."""

    member_ids: list[int]
    answers: int
    marks: int

    @property
    def digest(self) -> str:
        return digest(self)


def brought_by(viewer: Viewer, row: Import) -> list[int]:
    """The members who now have the work that this file began."""
    first_attempts = Submission.id.in_(row.outcome.get("first_attempts", ()))
    return list(viewer.session.scalars(viewer.every_attempt(Submission.member_id).where(first_attempts)))


def at_stake(viewer: Viewer, member_ids: Collection[int]) -> AtStake:
    """Anyone who has since answered in the tool is left out."""
    theirs = viewer.submissions(Submission.member_id).where(
        Submission.imported, Submission.member_id.in_(member_ids)
    )
    counts = viewer.answers(func.count(Answer.id), func.count(Decision.answer_id)).outerjoin(Answer.decision)
    holders = sorted(viewer.session.scalars(theirs))
    answers, marks = viewer.session.execute(counts.where(Submission.member_id.in_(holders))).one()
    return AtStake(holders, answers, marks)


def delete_work(change: Change, member_ids: Collection[int], seen: str) -> AtStake:
    session, here = change.session, {"activity_id": change.activity.id}
    doomed = at_stake(change, member_ids)
    if doomed.digest != seen or not doomed.member_ids:
        raise OvertakenError(_("This work has changed since you opened the page. Nothing was deleted."))
    take_off(change, doomed.member_ids)
    delete_attempts(change, doomed.member_ids)
    for table in (WorksheetRow, Alias):
        session.execute(delete(table).filter_by(**here).where(table.member_id.in_(doomed.member_ids)))
    owe_students(change, doomed.member_ids)
    forget_if_unlinked(change, doomed.member_ids)
    for question in change.activity.questions if doomed.marks else ():
        teach_scorer(change, question)
    change.record("imported work deleted", students=len(doomed.member_ids), answers=doomed.answers)
    return doomed
