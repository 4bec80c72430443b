"""A launch between the login initiation and the signed token."""

from dataclasses import dataclass, field

from sandbox.courses import Activity, Course
from sandbox.records import Person, Role, Tool
from sandbox.vocabulary import RESOURCE_LINK_REQUEST


@dataclass
class PendingLaunch:
    tool: Tool
    course: Course
    person: Person
    role: Role
    target: str
    activity: Activity | None = None
    message_type: str = RESOURCE_LINK_REQUEST
    for_user: Person | None = None
    custom: dict[str, str] = field(default_factory=dict)
