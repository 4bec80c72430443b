"""A site that behaves as Moodle 4.5."""

import hashlib
import json
import re
import secrets
from typing import Any, ClassVar

from flask import Response, jsonify, request

from sandbox.courses import Activity, Column, Course
from sandbox.moodle_grades import MoodleGradebook
from sandbox.records import Person, RefusalError, Role, Tool, format_time
from sandbox.site import PendingLaunch, Site
from sandbox.vocabulary import (
    DEEP_LINKING,
    INSTITUTION,
    LTI,
    MEMBER,
    NRPS_CLAIM,
    REVIEW_REQUEST,
    SYSTEM,
    Json,
)

SERVICES = "/mod/lti/services.php"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json; charset=utf-8"
LEARNERS: tuple[Role, ...] = ("student", "observer", "designer", "guest", "test_student")


class MoodleSite(Site):
    kind = "moodle"
    paths: ClassVar = {
        "auth": "/mod/lti/auth.php",
        "token": "/mod/lti/token.php",
        "jwks": "/mod/lti/certs.php",
        "configuration": "/mod/lti/openid-configuration.php",
        "registration": "/mod/lti/openid-registration.php",
        "deep_link_return": "/mod/lti/contentitem_return.php",
        "roster": SERVICES + "/CourseSection/<int:course_id>/bindings/<int:binding>/memberships",
        "columns": SERVICES + "/<int:course_id>/lineitems",
        "column": SERVICES + "/<int:course_id>/lineitems/<int:column_id>/lineitem",
    }
    launch_roles: ClassVar[dict[Role, list[str]]] = {
        "teacher": [MEMBER + "Instructor"],
        "assistant": [MEMBER + "Instructor"],
        "admin": [INSTITUTION + "Administrator", MEMBER + "Instructor", SYSTEM + "Administrator"],
        **{role: [MEMBER + "Learner"] for role in LEARNERS},
    }
    # A non-editing teacher launches as Instructor, yet is listed as Learner.
    roster_roles: ClassVar[dict[Role, list[str]]] = {
        "teacher": ["Instructor"],
        "assistant": ["Learner"],
        "student": ["Learner"],
        "observer": ["Learner"],
        "designer": ["Learner"],
    }
    roster_versions: ClassVar = ["1.0", "2.0"]
    context_type = "CourseSection"
    review_label = "Grade analysis"
    id_token_seconds = 60
    gradebook_class = MoodleGradebook

    def opaque_id(self, kind: str, number: int) -> str:
        return str(number)

    def new_tool_ids(self, number: int) -> tuple[str, str]:
        return secrets.token_hex(8)[:15], str(number)

    def service_query(self, tool: Tool) -> str:
        return f"?type_id={tool.id}"

    def login_parameters(self, launch: PendingLaunch) -> dict[str, str]:
        hint: Json = {"cmid": launch.activity.id} if launch.activity else {}
        hint["launchid"] = f"ltilaunch_{secrets.randbits(63)}"
        return {"lti_message_hint": json.dumps(hint, separators=(",", ":"))}

    def variables(self, launch: PendingLaunch) -> dict[str, str | None]:
        enrolment = launch.course.enrolments.get(launch.person)
        return {
            "$Context.label": launch.course.label,
            "$CourseSection.timeFrame.begin": format_time(launch.course.started),
            "$Moodle.Person.userGroupIds": ",".join(enrolment.groups if enrolment else ()),
            "$Person.address.timezone": "99",
        }

    def finish_claims(self, launch: PendingLaunch, claims: Json) -> None:
        course, person, custom = launch.course, launch.person, claims[LTI + "custom"]
        custom |= {re.sub("[^a-z0-9]", "_", key.lower()): value for key, value in custom.items()}
        claims[LTI + "lis"] = {"person_sourcedid": "", "course_section_sourcedid": ""}
        claims[LTI + "ext"] = {"user_username": person.username, "lms": "moodle-2"}
        guid = hashlib.sha256(self.url.encode()).hexdigest()[:32]
        claims[LTI + "tool_platform"] |= {"version": "2024100706", "guid": guid, "description": self.name}
        if launch.for_user:
            claims[LTI + "for_user"] = {"user_id": launch.for_user.sub}
        if launch.activity:
            return_url = self.page_url(person, course)
            claims[LTI + "launch_presentation"] |= {"document_target": "iframe", "return_url": return_url}
            if NRPS_CLAIM in claims:
                custom["context_memberships_url"] = claims[NRPS_CLAIM]["context_memberships_url"]
            return
        claims.pop(NRPS_CLAIM, None)
        claims[DEEP_LINKING + "deep_linking_settings"] |= {
            "accept_presentation_document_targets": ["frame", "iframe", "window"],
            "accept_multiple": True,
            **dict.fromkeys(("accept_copy_advice", "accept_unsigned", "auto_create", "can_confirm"), False),
            "title": launch.tool.name,
            "text": "",
        }

    def launch_column(self, activity: Activity) -> Column | None:
        """Once two line items point at one link, launches name neither."""
        return activity.columns[0] if len(activity.columns) == 1 and not activity.left_behind else None

    def turn_into_review(self, launch: PendingLaunch, activity: Activity, student: Person) -> None:
        launch.message_type, launch.for_user = REVIEW_REQUEST, student
        if (column := self.launch_column(activity)) and column.review:
            launch.target = column.review.get("url") or launch.target
            launch.custom = column.review.get("custom", {})

    def member(self, person: Person) -> Json:
        return {"lis_person_sourcedid": "", "ext_user_username": person.username}

    def describe_column(self, column: Column) -> Json:
        fields: Json = {"resourceId": column.resource_id, "tag": column.tag}
        if column.activity:
            fields |= dict.fromkeys(("resourceLinkId", "ltiLinkId"), column.activity.link_id)
        if column.review is not None:
            fields["submissionReview"] = column.review
        return fields

    def check_request(self, course: Course | None) -> None:
        """Moodle checks neither the course's state nor the User-Agent."""

    def page(self, items: list[Any], roster: bool) -> tuple[list[Any], dict[str, str] | None]:
        start = request.args.get("from", 0, type=int)
        end = start + (request.args.get("limit", type=int) or len(items))
        return items[start:end], {"from": str(end)} if end < len(items) else None

    def refusal_reply(self, refusal: RefusalError) -> Response:
        # The explanation is in the reason phrase, which must stay on one line of ASCII.
        status = f"{refusal.status} {refusal.message.encode('unicode_escape').decode()[:2000]}"
        if request.path.endswith("/scores") and refusal.status in (400, 409, 500):
            return Response("[]", status, content_type=SCORE_TYPE)
        echo = {"method": request.method, "url": request.full_path, "accept": request.headers.get("Accept")}
        echo |= {"contentType": request.content_type} if request.content_type else {}
        reply = jsonify(status=refusal.status, reason=refusal.message, request=echo)
        reply.status = status
        return reply
