"""The way in from an LMS.

A launch must end in the browser that began it, or one person could be signed in as another. So the browser
keeps a secret from login to launch: in a partitioned cookie, else in the LMS's Platform Storage, else in an
ordinary cookie in a new window.
"""

import logging
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, jsonify, make_response, redirect, request

from lti.addresses import KEYS_PATH, LAUNCH_PATH, LOGIN_PATH, origin_of, site_of
from lti.errors import Fixer, LaunchError, Problem
from lti.login import LOGIN_SECONDS, Login
from lti.platforms import dialect_of
from lti.tables import Registration
from lti.tool_description import canvas_developer_key
from views.common.access import public
from views.common.context import services
from views.common.cookies import Forms, cookie_forms, remove_cookies, sent_cookie, set_cookies
from views.launching import arrival
from views.launching.pages import ANY_FRAME, launch_page

blueprint = Blueprint("launch", __name__)
log = logging.getLogger(__name__)

MAX_FORM_BYTES = 2**18


@blueprint.before_request
def limit_size() -> None:
    request.max_content_length = MAX_FORM_BYTES


@blueprint.route(LOGIN_PATH, methods=["GET", "POST"])
@public
def login() -> Response:
    """Runs twice, to learn whether a cookie comes back before the LMS's one-use hint is spent."""
    logins = services().lms.logins
    hints = request.values.to_dict()
    if "state" not in hints:
        return _try_cookie(logins.identify(hints, request.origin or request.referrer))
    begun, lms = logins.resume(hints.pop("state"))
    if begun.belongs_to(_cookie(begun)):
        return make_response(redirect(logins.authorize_url(begun, lms, hints)))
    if "new_window" in hints or request.headers.get("Sec-Fetch-Dest") == "document":
        raise LaunchError(Problem.NO_COOKIES, Fixer.BROWSER)
    return _without_cookies(lms, hints)


@blueprint.route(LAUNCH_PATH, methods=["GET", "POST"])
@public
def launch() -> Response:
    if "error" in request.form:
        raise LaunchError(Problem.LMS_REFUSED, Fixer.YOU, request.form["error"][:60])
    if not request.form.get("id_token") or not request.form.get("state"):
        raise LaunchError(Problem.NOT_FROM_LMS, Fixer.YOU)
    service = services().lms
    begun, lms = service.logins.resume(request.form["state"])
    cookies_work = begun.belongs_to(_cookie(begun))
    if not cookies_work and not begun.belongs_to(_stored_secret()):
        return _without_secret(begun, lms)
    verified = service.verifier.verify(begun, lms, request.form["id_token"])
    response = make_response(arrival.arrive(verified, cookies_work))
    remove_cookies(response, _cookie_forms(begun))
    return response


@blueprint.get(KEYS_PATH)
@public
def jwks() -> Response:
    return jsonify(services().lms.keys.jwks())


@blueprint.get("/lti/canvas.json")
@public
def canvas_configuration() -> Response:
    return jsonify(canvas_developer_key(services().settings.public_url, request.args.get("site")))


@blueprint.app_errorhandler(LaunchError)
def explain(error: LaunchError) -> Response:
    """An LMS that is not connected must be able to show this too, or its user would see an empty frame."""
    log.warning("Launch refused: %s", error.problem)
    return launch_page("problem", ANY_FRAME, 400, error=error)


def _try_cookie(lms: Registration) -> Response:
    logins = services().lms.logins
    begun, secret = logins.begin(lms)
    query = urlencode(request.args.to_dict() | {"state": logins.state(begun)})
    # 307 repeats the form, which keeps the LMS's hints out of the address.
    response = make_response(redirect(f"{LOGIN_PATH}?{query}", 307))
    set_cookies(response, _cookie_forms(begun), secret, max_age=LOGIN_SECONDS)
    return response


def _without_cookies(lms: Registration, hints: dict[str, str]) -> Response:
    logins = services().lms.logins
    storage = None
    if target := hints.get("lti_storage_target", "")[:100]:
        begun, secret = logins.begin(lms, target)
        storage = _storage(begun, lms) | {"value": secret, "next": logins.authorize_url(begun, lms, hints)}
    # A hosted Canvas's own domain is unknown until its first launch has been verified.
    frames = ANY_FRAME if dialect_of(lms.platform).has_other_domains else lms.origins
    again = hints | {"site": site_of(lms.authorize_url), "new_window": "yes"}
    return launch_page("no_cookies", frames, storage=storage, hints=again)


def _without_secret(begun: Login, lms: Registration) -> Response:
    if services().lms.verifier.is_spent(begun):
        raise LaunchError(Problem.REPLAYED, Fixer.YOU)
    if begun.storage_target is None or "secret" in request.form:
        raise LaunchError(Problem.OTHER_BROWSER, Fixer.YOU)
    fields = {name: request.form[name] for name in ("id_token", "state")}
    return launch_page("read_storage", ANY_FRAME, storage=_storage(begun, lms), fields=fields)


def _storage(begun: Login, lms: Registration) -> dict[str, Any]:
    return {
        "target": begun.storage_target,
        "origin": origin_of(lms.authorize_url),
        "parents": lms.origins,
        "key": begun.slot,
    }


def _stored_secret() -> str | None:
    """Only our own page can vouch for Platform Storage: anyone may post the secret of their own login."""
    return request.form.get("secret") if request.origin == services().settings.public_url else None


def _cookie(begun: Login) -> str | None:
    return sent_cookie(_cookie_forms(begun))


def _cookie_forms(begun: Login) -> Forms:
    return cookie_forms(begun.slot)
