"""Everything that the rest of the tool asks of an LMS."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from lti import deep_linking, replies
from lti.addresses import LAUNCH_PATH
from lti.checkup import check_connection
from lti.claims import custom_values
from lti.connector import Connector
from lti.errors import LmsError, Reason
from lti.keys import KeyRing
from lti.launch import Kind, Launch
from lti.login import Logins
from lti.platform_keys import PlatformKeys
from lti.platforms import Dialect, dialect_of
from lti.records import LmsResult, RosterMember, ScoreMessage
from lti.registrations import if_connected
from lti.roles import INSTRUCTOR, TEST_USER, Role, roster_role
from lti.tables import Registration
from lti.transport import Transport
from lti.verification import Verifier
from lti.vocabulary import CLAIM, LINE_ITEM_SCOPE, RESULT_SCOPE, ROSTER_SCOPE, SCORE_SCOPE
from runtime.database import Database
from runtime.settings import Settings

SCORE = "application/vnd.ims.lis.v1.score+json"
RESULTS = "application/vnd.ims.lis.v2.resultcontainer+json"
LINE_ITEMS = "application/vnd.ims.lis.v2.lineitemcontainer+json"
MEMBERS = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class Lms:
    """One for each process, shared by its threads. Call it outside any writing session.

    Every call that goes to an LMS fails with `LmsError`.
    """

    def __init__(self, database: Database, settings: Settings, transport: Transport | None = None) -> None:
        self._database = database
        self._launch_url = settings.public_url + LAUNCH_PATH
        self.transport = transport or Transport()
        self.keys = KeyRing(database, settings)
        self._connector = Connector(self.transport, self.keys)
        self._platform_keys = PlatformKeys(self.transport)
        self.logins = Logins(database, settings)
        self.verifier = Verifier(database, settings, self._platform_keys)

    def dialect(self, registration_id: int) -> Dialect:
        return dialect_of(self._registration(registration_id).platform)

    def roster(
        self, registration_id: int, roster_url: str, link_id: str | None = None, role: str | None = None
    ) -> list[RosterMember]:
        """With `link_id`, only those who can open that activity, and on Canvas their numeric ids too."""
        lms = self._registration(registration_id)
        url = _service_url(roster_url, rlid=link_id, role=role)
        members = {
            member.user_id: _roster_member(dialect_of(lms.platform), member)
            for page in self._connector.pages(lms, ROSTER_SCOPE, url, MEMBERS)
            for member in replies.parse(replies.MEMBERS, page).members
        }
        return list(members.values())

    def course_role(self, launch: Launch, listed_as_learner: bool = False) -> Role:
        """The launch's role, except that an assistant who launched as an instructor is found out."""
        in_doubt = dialect_of(launch.platform).hides_assistants and launch.role is Role.INSTRUCTOR
        # Only those who may edit the course can make a deep link.
        if not in_doubt or launch.kind is Kind.DEEP_LINK or launch.roster_url is None:
            return launch.role
        listed = partial(self.roster, launch.registration_id, launch.roster_url)
        # Someone is waiting, and a large class takes Moodle far longer to list than its teachers do.
        if _role_in(listed(role=INSTRUCTOR), launch.sub) is Role.INSTRUCTOR:
            return Role.INSTRUCTOR
        # An administrator or manager may be on neither list.
        is_assistant = listed_as_learner or _role_in(listed(), launch.sub) is Role.STUDENT
        return Role.ASSISTANT if is_assistant else Role.INSTRUCTOR

    def find_line_item(self, registration_id: int, line_items_url: str, link_id: str) -> str | None:
        """The activity's own column, for a launch that names none. It is the first: others came later."""
        lms = self._registration(registration_id)
        url = _service_url(line_items_url, resource_link_id=link_id)
        pages = self._connector.pages(lms, LINE_ITEM_SCOPE, url, LINE_ITEMS)
        items = (item for page in pages for item in replies.parse(replies.LINE_ITEMS, page))
        return next((item.id for item in items if item.link_id == link_id), None)

    def read_result(self, registration_id: int, line_item_url: str, sub: str) -> LmsResult | None:
        """None when the LMS has no number for this student."""
        lms = self._registration(registration_id)
        results = self._results(lms, _service_url(line_item_url, "/results", user_id=sub))
        return next((each for each in results if dialect_of(lms.platform).same_user(sub, each.sub)), None)

    def read_results(self, registration_id: int, line_item_url: str) -> dict[str, LmsResult]:
        lms = self._registration(registration_id)
        url = _service_url(line_item_url, "/results", limit=dialect_of(lms.platform).results_page)
        return {result.sub: result for result in self._results(lms, url)}

    def post_score(self, registration_id: int, line_item_url: str, message: ScoreMessage) -> bool:
        """False when this LMS is best told nothing. Even True does not mean that its gradebook changed."""
        lms = self._registration(registration_id)
        dialect = dialect_of(lms.platform)
        score = dialect.compose(message)
        if score is None:
            return False
        url = _service_url(line_item_url, "/scores")
        reply = self._connector.call(lms, SCORE_SCOPE, "POST", url, {"Content-Type": SCORE}, json=score)
        if not reply.ok:
            raise reply.error(dialect.score_reason(reply))
        return True

    def review_url(self, submission: str) -> str:
        """An address that the LMS can launch to show one piece of work; see `Launch.submission`."""
        return _service_url(self._launch_url, submission=submission)

    def sign_deep_link(
        self,
        registration_id: int,
        deep_link: Mapping[str, Any],
        *,
        title: str,
        maximum: Decimal | None,
        custom: Mapping[str, str],
        due_at: datetime | None = None,
    ) -> tuple[str, str]:
        """Where to post, and what. Without a maximum the activity has no gradebook column."""
        activity = deep_linking.Activity(self._launch_url, title, maximum, custom, due_at)
        signer = self.keys.signer(self._registration(registration_id))
        return deep_link["deep_link_return_url"], deep_linking.sign_response(signer, deep_link, activity)

    def check(self, registration_id: int) -> list[str]:
        """What is wrong with this connection and how to mend it; empty when all is well."""
        return check_connection(self._registration(registration_id), self._platform_keys, self._connector)

    def _registration(self, registration_id: int) -> Registration:
        lms = if_connected(self._database, registration_id)
        if lms is None:
            raise LmsError(Reason.DISCONNECTED)
        return lms

    def _results(self, lms: Registration, url: str) -> Iterator[LmsResult]:
        for page in self._connector.pages(lms, RESULT_SCOPE, url, RESULTS):
            for result in replies.parse(replies.RESULTS, page):
                if result.score is not None:
                    maximum = Decimal(1) if result.maximum is None else result.maximum
                    yield LmsResult(result.user_id, result.score, maximum, result.comment)


def _service_url(url: str, suffix: str = "", **query: str | None) -> str:
    """Moodle's addresses end in a query, which the suffix must go before."""
    parts = urlsplit(url)
    added = urlencode({name: value for name, value in query.items() if value is not None})
    path = parts.path.rstrip("/") + suffix if suffix else parts.path
    return parts._replace(path=path, query="&".join(filter(None, (parts.query, added)))).geturl()


def _role_in(members: list[RosterMember], sub: str) -> Role | None:
    return next((member.role for member in members if member.sub == sub), None)


def _roster_member(dialect: Dialect, member: replies.Member) -> RosterMember:
    custom = custom_values(member.message[0].get(f"{CLAIM}/custom") if member.message else None)
    return RosterMember(
        sub=member.user_id,
        role=roster_role(member.roles),
        active=member.status == "Active",
        name=member.full_name,
        email=member.email,
        sourced_id=member.lis_person_sourcedid,
        lms_user_id=dialect.lms_user_id(member.user_id, custom),
        is_test_student=TEST_USER in member.roles,
    )
