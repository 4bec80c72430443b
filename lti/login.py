"""The first half of a launch: OpenID Connect's third-party login.

The browser is given a secret, whose digest is the nonce (OpenID Connect Core, 15.5.2). The state is sealed,
so any process can read it, and nothing is stored for a visitor who has yet to prove anything.
"""

import hashlib
import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from sqlalchemy import bindparam

from lti.addresses import LAUNCH_PATH, site_of
from lti.errors import Fixer, LaunchError, Problem
from lti.registrations import connected, has_deployment, if_connected
from lti.tables import Registration
from runtime.database import Database
from runtime.encryption import Cipher, DecryptionError
from runtime.settings import Settings

LOGIN_SECONDS = 600

_BY_ISSUER = connected().filter_by(issuer=bindparam("iss"))
_BY_CLIENT = _BY_ISSUER.filter_by(client_id=bindparam("client_id"))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(frozen=True)
class Login:
    registration_id: int
    nonce: str
    expires: int
    # The frame that keeps the browser's secret, where the LMS's Platform Storage stands in for a cookie.
    storage_target: str | None

    @property
    def slot(self) -> str:
        """The name under which the browser keeps its secret: one for each login, so tabs do not clash."""
        return f"lti-{self.nonce[:16]}"

    def belongs_to(self, secret: str | None) -> bool:
        return secret is not None and secrets.compare_digest(digest(secret), self.nonce)


class Logins:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._cipher = Cipher(settings.secret_key, "login state")
        self._redirect_uri = settings.public_url + LAUNCH_PATH

    def identify(self, hints: Mapping[str, str], referrer: str | None) -> Registration:
        """Hints are unsigned. They only choose whose signature the launch must then carry."""
        if not hints.get("iss") or not hints.get("login_hint"):
            raise LaunchError(Problem.NOT_FROM_LMS, Fixer.YOU)
        if not (hints["iss"] + hints.get("client_id", "")).isprintable():
            raise LaunchError(Problem.UNKNOWN_LMS, Fixer.TOOL_ADMIN)
        query = _BY_CLIENT if hints.get("client_id") else _BY_ISSUER
        deployment = hints.get("lti_deployment_id") or hints.get("deployment_id") or ""
        with self._database.reading() as session:
            found = list(session.scalars(query, {"iss": hints["iss"], "client_id": hints.get("client_id")}))
            # By its sign-in address alone, since an LMS can claim any further origin that it likes.
            found = [lms for lms in found if site_of(lms.authorize_url) == hints.get("site")] or found
            for site in (hints.get("canvas_domain"), site_of(referrer)):
                found = [lms for lms in found if site in map(site_of, lms.origins)] or found
            if len(found) > 1 and deployment.isprintable():
                found = [lms for lms in found if has_deployment(session, lms, deployment)] or found
        if len(found) == 1:
            return found[0]
        detail = f"issuer {hints['iss'][:200]}, client id {hints.get('client_id', '?')[:200]}"
        if found:
            raise LaunchError(Problem.AMBIGUOUS_LMS, Fixer.LMS_ADMIN, detail)
        raise LaunchError(Problem.UNKNOWN_LMS, Fixer.TOOL_ADMIN, detail)

    def begin(self, lms: Registration, storage_target: str | None = None) -> tuple[Login, str]:
        """A new login, and the secret that its browser must keep."""
        secret = secrets.token_urlsafe()
        return Login(lms.id, digest(secret), int(time.time()) + LOGIN_SECONDS, storage_target), secret

    def state(self, login: Login) -> str:
        fields = [login.registration_id, login.nonce, login.expires, login.storage_target]
        return self._cipher.seal(json.dumps(fields))

    def resume(self, state: str) -> tuple[Login, Registration]:
        try:
            login = Login(*json.loads(self._cipher.unseal(state)))
        except DecryptionError:
            raise LaunchError(Problem.OTHER_BROWSER, Fixer.YOU) from None
        if time.time() > login.expires:
            raise LaunchError(Problem.EXPIRED, Fixer.YOU)
        lms = if_connected(self._database, login.registration_id)
        if lms is None:
            raise LaunchError(Problem.UNKNOWN_LMS, Fixer.TOOL_ADMIN)
        return login, lms

    def authorize_url(self, login: Login, lms: Registration, hints: Mapping[str, str]) -> str:
        """Going here spends the LMS's login hint."""
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": lms.client_id,
            # Never the launch's own target, which the LMS would not find among the registered addresses.
            "redirect_uri": self._redirect_uri,
            "state": self.state(login),
            "nonce": login.nonce,
        } | {name: hints[name] for name in ("login_hint", "lti_message_hint") if name in hints}
        return f"{lms.authorize_url}{'&' if '?' in lms.authorize_url else '?'}{urlencode(query)}"
