"""The role that a launch establishes. One that cannot be established is the lesser one.

Moodle launches a non-editing teacher exactly as it does a teacher. Only its roster, a deep linking request,
which needs the right to edit the course, and an administrator's role tell them apart.
"""

from typing import NamedTuple

from lti.client import Lms
from lti.launch import Launch, LaunchKind
from lti.platforms import dialect_of
from lti.roles import LmsRole


class Remembered(NamedTuple):
    """What earlier launches and rosters told of this person and course."""

    roster_url: str | None = None
    listed: LmsRole | None = None
    adds_activities: bool = False


class EstablishedRole(NamedTuple):
    role: LmsRole
    # See `Lms.listed_role`.
    listed: LmsRole | None
    # Whether `role` is only the lesser of two that the LMS would not tell apart.
    in_doubt: bool = False


def establish_role(lms: Lms, launch: Launch, before: Remembered) -> EstablishedRole:
    adding = launch.kind is LaunchKind.DEEP_LINK
    # Moodle leaves the roster's address out of a deep linking request.
    roster_url = launch.roster_url or (before.roster_url if adding else None)
    listed = lms.listed_role(launch, roster_url, before.listed is LmsRole.STUDENT and not adding)
    may_be_assistant = dialect_of(launch.platform).hides_assistants and launch.role is LmsRole.INSTRUCTOR
    if not may_be_assistant or adding or launch.is_administrator:
        return EstablishedRole(launch.role, listed)
    if listed is LmsRole.STUDENT:
        return EstablishedRole(LmsRole.ASSISTANT, listed)
    if (listed or before.listed) is LmsRole.INSTRUCTOR or before.adds_activities:
        return EstablishedRole(LmsRole.INSTRUCTOR, listed)
    return EstablishedRole(LmsRole.ASSISTANT, listed, in_doubt=True)
