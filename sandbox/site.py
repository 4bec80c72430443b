"""One school's LMS: its people, courses, tools, keys and tokens. Subclasses supply the dialect."""

import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from flask import Response

from sandbox.courses import Activity, Column, Course
from sandbox.faults import Faults
from sandbox.gradebook import Gradebook
from sandbox.keys import SigningKey
from sandbox.records import Person, RefusalError, Role, Tool
from sandbox.vocabulary import RESOURCE_LINK_REQUEST, Json

TOKEN_SECONDS = 3600


@dataclass
class PendingLaunch:
    """A launch between the login initiation and the signed token."""

    tool: Tool
    course: Course
    person: Person
    role: Role
    target: str
    activity: Activity | None = None
    message_type: str = RESOURCE_LINK_REQUEST
    for_user: Person | None = None
    custom: dict[str, str] = field(default_factory=dict)


class Site(ABC):
    kind: ClassVar[str]
    paths: ClassVar[dict[str, str]]
    launch_roles: ClassVar[dict[Role, list[str]]]
    roster_roles: ClassVar[dict[Role, list[str]]]
    roster_versions: ClassVar[list[str]]
    context_type: ClassVar[str]
    review_label: ClassVar[str]
    id_token_seconds: ClassVar[int]
    gradebook_class: ClassVar[type[Gradebook]]

    def __init__(self, base_url: str, slug: str, name: str, seed: int) -> None:
        self.slug, self.name, self.url = slug, name, f"{base_url}/{slug}"
        self.lock = threading.RLock()
        self.clock: Callable[[], float] = time.time
        self.edit_claims: Callable[[Json], object] | None = None
        self.gradebook = self.gradebook_class(self)
        self.faults = Faults(f"{seed}/{slug}")
        self.calls: Counter[str] = Counter()
        self.people: dict[int, Person] = {}
        self.courses: dict[int, Course] = {}
        self.tools: list[Tool] = []
        self.pending_launches: dict[str, PendingLaunch] = {}
        self.registration_tokens: set[str] = set()
        self.auth_url, self.token_url, self.jwks_url = map(self.endpoint, ("auth", "token", "jwks"))
        self._by_sub: dict[str, Person] = {}
        self._tokens: dict[str, tuple[Tool, list[str], float]] = {}
        self._last_ids: Counter[str] = Counter()

    def next_id(self, kind: str) -> int:
        """Small integers, which repeat between sites as Moodle's do."""
        with self.lock:
            self._last_ids[kind] += 1
            return self._last_ids[kind]

    def add_person(self, name: str, email: str | None = None) -> Person:
        number = self.next_id("person")
        username = f"user{number}"
        email = email or f"{username}@{self.slug}.example.invalid"
        person = Person(number, self.opaque_id("person", number), name, username, email)
        self.people[number] = self._by_sub[person.sub] = self._by_sub[str(number)] = person
        return person

    def find_person(self, user_id: str) -> Person | None:
        """By launch `sub` or numeric id: Canvas takes both, and on Moodle they are the same."""
        return self._by_sub.get(user_id)

    def add_course(self, title: str, label: str | None = None) -> Course:
        number = self.next_id("course")
        self.courses[number] = Course(number, self, title, label or f"C{number}", self.clock())
        return self.courses[number]

    def unenrol(self, course: Course, person: Person) -> None:
        with self.lock:
            del course.enrolments[person]
            self.gradebook.forget(course, person)

    def override(self, column: Column, person: Person, score: float | None, comment: str | None) -> None:
        with self.lock:
            self.gradebook.override(column, person, score, comment)

    def set_maximum(self, column: Column, maximum: float) -> None:
        with self.lock:
            self.gradebook.set_maximum(column, maximum)

    def add_tool(self, base_url: str = "", **settings: Any) -> Tool:
        """Register by hand. `settings` are fields of `Tool`, and replace Markalign's usual addresses."""
        number = self.next_id("tool")
        client_id, deployment_id = self.new_tool_ids(number)
        fields: Json = {
            "client_id": client_id,
            "deployment_id": deployment_id,
            **{f"{name}_url": f"{base_url}/lti/{name}" for name in ("login", "launch", "jwks")},
        } | settings
        fields.setdefault("redirect_uris", [fields["launch_url"]])
        tool = Tool(number, **fields)
        self.tools.append(tool)
        return tool

    @property
    def tool(self) -> Tool:
        """The active tool that was registered last."""
        for tool in reversed(self.tools):
            if tool.active:
                return tool
        raise RefusalError(409, f"{self.name} has no active tool. An administrator must connect one.")

    def find_tool(self, client_id: object) -> Tool:
        for tool in self.tools:
            if tool.client_id == client_id and tool.active:
                return tool
        raise RefusalError(400, "No active tool has that client id")

    @cached_property
    def key(self) -> SigningKey:
        with self.lock:
            # Two first launches at once must not each make a key.
            key: SigningKey = vars(self).get("key") or SigningKey()
            vars(self)["key"] = key
            return key

    def sign(self, claims: Json) -> str:
        return self.key.sign(claims)

    def rotate_keys(self) -> None:
        self.key = SigningKey()

    def issue_token(self, tool: Tool, scopes: list[str]) -> str:
        token = secrets.token_hex(16)
        self._tokens[token] = (tool, scopes, self.clock() + TOKEN_SECONDS)
        return token

    def token_holder(self, token: str, *any_of: str) -> Tool:
        """The tool that holds this access token, if it is live and has one of these scopes."""
        tool, scopes, expires = self._tokens.get(token, (None, [], 0))
        live = expires > self.clock() and set(scopes) & set(any_of)
        if live and tool and tool.active and tool in self.tools:
            return tool
        raise RefusalError(401, "Unauthorized")

    def expire_tokens(self) -> None:
        self._tokens.clear()

    def endpoint(self, name: str, **values: object) -> str:
        path = self.paths[name]
        for key, value in values.items():
            path = path.replace(f"<int:{key}>", str(value))
        return self.url + path

    def page_url(self, person: Person, course: Course, rest: str = "") -> str:
        """The address of a course page, as this person."""
        return f"{self.url}/as/{person.id}/courses/{course.id}{rest}"

    def roster_url(self, course: Course, tool: Tool) -> str:
        return self.endpoint("roster", course_id=course.id, binding=tool.id)

    def columns_url(self, course: Course, tool: Tool) -> str:
        return self.endpoint("columns", course_id=course.id) + self.service_query(tool)

    def column_url(self, column: Column, rest: str = "") -> str:
        path = self.endpoint("column", course_id=column.course.id, column_id=column.id)
        return path + rest + self.service_query(column.tool)

    @property
    def issuer(self) -> str:
        return self.url

    @abstractmethod
    def opaque_id(self, kind: str, number: int) -> str:
        """The id that a tool sees for a person, course or link."""

    @abstractmethod
    def new_tool_ids(self, number: int) -> tuple[str, str]:
        """A client id and a deployment id."""

    def service_query(self, tool: Tool) -> str:
        return ""

    @abstractmethod
    def login_parameters(self, launch: PendingLaunch) -> dict[str, str]: ...

    @abstractmethod
    def variables(self, launch: PendingLaunch) -> dict[str, str | None]: ...

    @abstractmethod
    def finish_claims(self, launch: PendingLaunch, claims: Json) -> None: ...

    @abstractmethod
    def launch_column(self, activity: Activity) -> Column | None:
        """The line item that a launch names."""

    @abstractmethod
    def turn_into_review(self, launch: PendingLaunch, activity: Activity, student: Person) -> None:
        """Turn a launch into the one that the gradebook's review link makes."""

    @abstractmethod
    def member(self, person: Person) -> Json:
        """The platform's own fields in a roster entry."""

    def roster_message(self, launch: PendingLaunch) -> Json:
        """What one activity's roster tells of the launch that this person would make."""
        return {}

    @abstractmethod
    def describe_column(self, column: Column) -> Json: ...

    @abstractmethod
    def check_request(self, course: Course | None) -> None:
        """Refuse a service request that the platform would, whatever its token."""

    @abstractmethod
    def page(self, items: list[Any], roster: bool) -> tuple[list[Any], dict[str, str] | None]:
        """The page that the current request asks for, and the query values of the next one."""

    @abstractmethod
    def refusal_reply(self, refusal: RefusalError) -> Response: ...
