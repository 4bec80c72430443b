"""Every coursework table. Deleting a row deletes what hangs from it, in the database itself."""

from coursework.tables.answers import Answer, Decision, How, Proposal, Submission
from coursework.tables.assignments import Allowance, Assignment, Passback, Question, Scheme, SchemeVersion
from coursework.tables.authoring import Trial, UnfinishedQuestion
from coursework.tables.deliveries import Delivery, DeliveryState, Gradebook, Hitch, Ruling, Stage
from coursework.tables.desk import Audit, AuditItem, Hold
from coursework.tables.events import Event
from coursework.tables.imports import Alias, Import, ImportState, Upload, WorksheetRow
from coursework.tables.people import Course, Member, Role, Visit
from coursework.tables.students import Appeal, AppealState, Draft

__all__ = [
    "Alias",
    "Allowance",
    "Answer",
    "Appeal",
    "AppealState",
    "Assignment",
    "Audit",
    "AuditItem",
    "Course",
    "Decision",
    "Delivery",
    "DeliveryState",
    "Draft",
    "Event",
    "Gradebook",
    "Hitch",
    "Hold",
    "How",
    "Import",
    "ImportState",
    "Member",
    "Passback",
    "Proposal",
    "Question",
    "Role",
    "Ruling",
    "Scheme",
    "SchemeVersion",
    "Stage",
    "Submission",
    "Trial",
    "UnfinishedQuestion",
    "Upload",
    "Visit",
    "WorksheetRow",
]
