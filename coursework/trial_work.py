"""Work that staff hand in to try an activity out, as themselves or as Canvas's Test Student."""

from sqlalchemy import ColumnElement, select

from coursework.tables import Member, Submission
from coursework.visibility import Viewer


def by_the_class(viewer: Viewer) -> ColumnElement[bool]:
    """For a query of submissions."""
    trying = select(Member.id).where(Member.course_id == viewer.activity.course_id, ~Member.in_the_class())
    return Submission.member_id.not_in(trying.correlate(None))


def counted(viewer: Viewer) -> ColumnElement[bool]:
    """A trial is counted, and comes to the desk, only until a student hands in."""
    begun = viewer.submissions(Submission.id).where(by_the_class(viewer)).correlate(None).exists()
    return by_the_class(viewer) | ~begun
