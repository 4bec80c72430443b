"""Course roles. Institution and system roles say nothing about a course, so they grant nothing.

pylti1p3's role classes take every Canvas user for a student, and a learner who tutors for a teacher.
"""

from collections.abc import Collection
from enum import StrEnum

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INSTRUCTOR = f"{MEMBERSHIP}#Instructor"
ADMINISTRATOR = "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


class LmsRole(StrEnum):
    INSTRUCTOR = "instructor"
    ASSISTANT = "assistant"
    STUDENT = "student"
    NONE = "none"


# In order: an assistant carries the Instructor role as well.
COURSE_ROLES = {
    f"{MEMBERSHIP}/Instructor#TeachingAssistant": LmsRole.ASSISTANT,
    INSTRUCTOR: LmsRole.INSTRUCTOR,
    f"{MEMBERSHIP}#Learner": LmsRole.STUDENT,
}


def course_role(roles: Collection[str]) -> LmsRole:
    return next((role for uri, role in COURSE_ROLES.items() if uri in roles), LmsRole.NONE)


def roster_role(roles: Collection[str]) -> LmsRole:
    """A roster may shorten course roles to a bare name, as Moodle's does."""
    return course_role([role if ":" in role else f"{MEMBERSHIP}#{role}" for role in roles])
