"""Authorised calls to an LMS's services.

This stands in for pylti1p3's ServiceConnector, which keeps a token past its expiry, never renews a refused
one, and lower-cases the address of the next page.
"""

import secrets
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import jwt

from lti import replies
from lti.errors import PASSING, LmsError, Reason
from lti.keys import KeyRing
from lti.platforms import dialect_of
from lti.tables import Registration
from lti.transport import Reply, Transport

RENEW_EARLY_SECONDS = 60
ASSERTION_SECONDS = 300
# An LMS whose clock is behind ours refuses an assertion from the future.
BACKDATE_SECONDS = 30
MAX_PAGES = 5000


@dataclass
class _Held:
    lock: threading.Lock = field(default_factory=threading.Lock)
    token: str = field(default="", repr=False)
    good_until: float = float("-inf")


class Connector:
    def __init__(self, transport: Transport, keys: KeyRing) -> None:
        self._transport = transport
        self._keys = keys
        # By registration, since Canvas schools share an issuer. By scope, since Canvas refuses a whole
        # request for a token if its administrator has withheld any one of the scopes in it.
        self._held: dict[tuple[int, str], _Held] = {}

    def call(
        self, lms: Registration, scope: str, method: str, url: str, headers: dict[str, str], **options: Any
    ) -> Reply:
        def attempt(token: str) -> Reply:
            authorised = headers | {"Authorization": f"Bearer {token}"}
            return self._transport.request(method, url, lms.origins, headers=authorised, **options)

        token = self._token(lms, scope)
        reply = attempt(token)
        return attempt(self._token(lms, scope, refused=token)) if reply.status == 401 else reply

    def pages(self, lms: Registration, scope: str, url: str, media_type: str) -> Iterator[Reply]:
        seen = {url}
        while True:
            reply = self.call(lms, scope, "GET", url, {"Accept": media_type})
            if not reply.ok:
                raise reply.error(dialect_of(lms.platform).reason(reply))
            yield reply
            if reply.next_url is None:
                return
            if reply.next_url in seen or len(seen) >= MAX_PAGES:
                raise LmsError(Reason.BAD_REPLY)
            seen.add(url := reply.next_url)

    def request_token(self, lms: Registration, scope: str) -> replies.Token:
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._assertion(lms),
            "scope": scope,
        }
        reply = self._transport.request("POST", lms.token_url, lms.origins, data=form)
        if not reply.ok:
            reason = dialect_of(lms.platform).reason(reply)
            raise reply.error(reason if reason in PASSING else Reason.NOT_AUTHORISED)
        token = replies.parse(replies.TOKEN, reply)
        # Moodle drops a scope that it does not allow, and says nothing.
        if token.scope is not None and scope not in token.scope.split():
            raise LmsError(Reason.NOT_AUTHORISED)
        return token

    def _token(self, lms: Registration, scope: str, refused: str | None = None) -> str:
        held = self._held.setdefault((lms.id, scope), _Held())
        with held.lock:
            if held.token == refused or time.monotonic() >= held.good_until:
                token = self.request_token(lms, scope)
                held.token = token.access_token
                held.good_until = time.monotonic() + token.expires_in - RENEW_EARLY_SECONDS
            return held.token

    def _assertion(self, lms: Registration) -> str:
        key, moment = self._keys.current(), int(time.time())
        claims = {
            "iss": lms.client_id,
            "sub": lms.client_id,
            "aud": lms.token_audience or lms.token_url,
            "iat": moment - BACKDATE_SECONDS,
            "exp": moment + ASSERTION_SECONDS - BACKDATE_SECONDS,
            "jti": secrets.token_urlsafe(),
        }
        return jwt.encode(claims, self._keys.private_pem(key), "RS256", headers={"kid": key.kid})
