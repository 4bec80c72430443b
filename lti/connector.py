"""How pylti1p3's grade and roster services reach an LMS.

Its own connector calls any address, waits for ever, never renews a token and lower-cases the next page's
address. `tests/lti/test_pylti1p3_faults.py` shows each fault that this package works around.
"""

import json
from collections.abc import Sequence
from typing import Any

from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse

from lti.access_tokens import AccessTokens
from lti.errors import LmsError, Reason
from lti.platforms import dialect_of
from lti.reply_schemas import LINE_ITEM_TYPE, PAGE_SCHEMAS, RESULTS_TYPE, LineItem, parse
from lti.tables import Registration
from lti.transport import LmsReply, Transport
from lti.vocabulary import LINE_ITEM_SCOPE, RESIZE_SCOPE

MAX_PAGES = 5000


class Connector(ServiceConnector):
    """One for each reading or post, since it remembers the pages that it has read."""

    def __init__(self, lms: Registration, transport: Transport, tokens: AccessTokens) -> None:
        self.dialect = dialect_of(lms.platform)
        self._lms = lms
        self._transport = transport
        self._tokens = tokens
        self._pages_read: set[str] = set()

    def make_service_request(  # type: ignore[override]  # The services name every argument after `url`.
        self, scopes: Sequence[str], url: str, is_post: bool = False, **options: str
    ) -> TServiceConnectorResponse:
        (scope,) = scopes
        if is_post:
            self._send(scope, "POST", url, {"Content-Type": options["content_type"]}, options["data"])
            return {"headers": {}, "body": None, "next_page_url": None}
        body, next_url = self._page(scope, url, options["accept"])
        # pylti1p3 asks for the later pages of everything but results.
        while next_url and options["accept"] == RESULTS_TYPE:
            more, next_url = self._page(scope, next_url, RESULTS_TYPE)
            body += more
        return {"headers": {}, "body": body, "next_page_url": next_url}

    def line_item(self, url: str) -> LineItem:
        return parse(LineItem, self._send(LINE_ITEM_SCOPE, "GET", url, {"Accept": LINE_ITEM_TYPE}))

    def update_line_item(self, url: str, fields: dict[str, Any]) -> None:
        """pylti1p3 has no such call."""
        self._send(RESIZE_SCOPE, "PUT", url, {"Content-Type": LINE_ITEM_TYPE}, json.dumps(fields))

    def _page(self, scope: str, url: str, media_type: str) -> tuple[Any, str | None]:
        if url in self._pages_read or len(self._pages_read) >= MAX_PAGES:
            raise LmsError(Reason.BAD_REPLY)
        self._pages_read.add(url)
        reply = self._send(scope, "GET", url, {"Accept": media_type})
        return parse(PAGE_SCHEMAS[media_type], reply), reply.next_url

    def _send(self, scope: str, method: str, url: str, headers: dict[str, str], data: str = "") -> LmsReply:
        def attempt(token: str) -> LmsReply:
            authorised = headers | {"Authorization": f"Bearer {token}"}
            return self._transport.request(method, url, self._lms.origins, headers=authorised, data=data)

        token = self._tokens.get(self._lms, scope)
        reply = attempt(token)
        if reply.status == 401:
            reply = attempt(self._tokens.get(self._lms, scope, refused=token))
        if not reply.ok:
            reason_of = self.dialect.score_reason if method == "POST" else self.dialect.reason
            raise reply.error(reason_of(reply))
        return reply
