"""Access tokens for an LMS's services: asked for when needed, and kept until they expire or are refused.

pylti1p3's own request throws away the token's lifetime and scope, and allows only 5 seconds between clocks.
"""

import secrets
import threading
import time
from dataclasses import dataclass, field

import jwt

from lti.errors import TEMPORARY, LmsError, Reason
from lti.keys import KeyRing
from lti.platforms import dialect_of
from lti.reply_schemas import AccessToken, parse
from lti.tables import Registration
from lti.transport import Transport

RENEW_EARLY_SECONDS = 60
ASSERTION_SECONDS = 300
# An LMS whose clock is behind ours refuses an assertion from the future.
BACKDATE_SECONDS = 30


@dataclass
class _CachedToken:
    lock: threading.Lock = field(default_factory=threading.Lock)
    token: str = field(default="", repr=False)
    good_until: float = float("-inf")


class AccessTokens:
    def __init__(self, transport: Transport, keys: KeyRing) -> None:
        self._transport = transport
        self._keys = keys
        # By registration, since Canvas schools share an issuer. By scope, since Canvas refuses a whole
        # request for a token if its administrator has withheld any one of the scopes in it.
        self._cached: dict[tuple[int, str], _CachedToken] = {}

    def get(self, lms: Registration, scope: str, refused: str | None = None) -> str:
        cached = self._cached.setdefault((lms.id, scope), _CachedToken())
        with cached.lock:
            if cached.token == refused or time.monotonic() >= cached.good_until:
                token = self.request(lms, scope)
                cached.token = token.access_token
                cached.good_until = time.monotonic() + token.expires_in - RENEW_EARLY_SECONDS
            return cached.token

    def request(self, lms: Registration, scope: str) -> AccessToken:
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._assertion(lms),
            "scope": scope,
        }
        reply = self._transport.request("POST", lms.token_url, lms.origins, data=form)
        if not reply.ok:
            reason = dialect_of(lms.platform).reason(reply)
            raise reply.error(reason if reason in TEMPORARY else Reason.NOT_AUTHORISED)
        token = parse(AccessToken, reply)
        # Moodle drops a scope that it does not allow, and says nothing.
        if token.scope is not None and scope not in token.scope.split():
            raise LmsError(Reason.NOT_AUTHORISED)
        return token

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
