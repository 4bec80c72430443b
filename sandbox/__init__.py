"""A practice LMS that speaks LTI 1.3 as Moodle or as Canvas. It meets the tool only over HTTP."""

from sandbox.browser import Browser
from sandbox.courses import Activity, Course
from sandbox.page import Form, Page
from sandbox.records import Grade, Person, Tool
from sandbox.server import PracticeLMS
from sandbox.site import Site

__all__ = ["Activity", "Browser", "Course", "Form", "Grade", "Page", "Person", "PracticeLMS", "Site", "Tool"]
