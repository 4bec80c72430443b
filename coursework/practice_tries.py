"""Telling practice tries from the work that an activity had before it became practice."""

from sqlalchemy import ColumnElement, false, select

from coursework.tables import Event, Passback, Submission
from coursework.visibility import Viewer


def tried_in_practice(viewer: Viewer) -> ColumnElement[bool]:
    """For a query of submissions. Tries from an earlier spell of practice have been graded work since."""
    if viewer.activity.passback is not Passback.PRACTICE:
        return false()
    saves = select(Event.at, Event.detail).filter_by(activity_id=viewer.activity.id, kind="settings changed")
    switches = [at for at, detail in viewer.session.execute(saves) if "passback" in detail.get("changed", ())]
    typed_here = ~Submission.imported
    return typed_here & (Submission.submitted_at >= max(switches)) if switches else typed_here
