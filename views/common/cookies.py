"""The cookies that keep a visit's secret, and those by which a launch knows who used the browser before."""

import re
import secrets
from collections.abc import Sequence
from typing import Any

from flask import Response, request

from coursework.launching.visits import VISIT_REMEMBERED
from views.common.context import services

Forms = dict[str, dict[str, Any]]

BROWSER_ID = re.compile(r"[0-9a-f]{32}")
MOST_BROWSER_IDS = 8
# More would overfill a proxy's buffer. The rest open nothing, and go when tried or when the browser closes.
MOST_COOKIES_REMOVED = 6


def cookie_forms(name: str, path: str = "/") -> Forms:
    """The names and attributes under which one value is kept, so that it comes back inside an LMS's frame."""
    plain = {"httponly": True, "path": path}
    partitioned = plain | {"secure": True, "samesite": "None", "partitioned": True}
    if services().settings.public_url.startswith("https:"):
        # The prefix stops a neighbouring subdomain from planting one, but allows no path.
        return {f"__Host-{name}" if path == "/" else name: partitioned}
    # Safari keeps no Secure cookie from plain http, even on loopback.
    return {name: partitioned, f"{name}-plain": plain}


def sent_cookie(forms: Forms) -> str | None:
    return next((request.cookies[name] for name in forms if name in request.cookies), None)


def set_cookies(response: Response, forms: Forms, value: str, **options: Any) -> None:
    for name, attributes in forms.items():
        response.set_cookie(name, value, **attributes, **options)


def remove_cookies(response: Response, forms: Forms) -> None:
    for name, attributes in forms.items():
        response.delete_cookie(name, **attributes)


def visit_cookie(visit_id: str) -> Forms:
    return cookie_forms("visit", f"/v/{visit_id}")


def remove_visit_cookies(response: Response, visit_ids: Sequence[str]) -> None:
    for visit_id in visit_ids[:MOST_COOKIES_REMOVED]:
        remove_cookies(response, visit_cookie(visit_id))


def browser_ids(stored: str | None = None) -> list[str]:
    """This browser's ids, from its cookies and the LMS's Platform Storage, or else a new one."""
    sent = {value for name, value in request.cookies.items() if name in _browser_cookie(value)}
    ids = sorted(filter(BROWSER_ID.fullmatch, sent))[:MOST_BROWSER_IDS]
    if stored and BROWSER_ID.fullmatch(stored):
        ids.insert(0, stored)
    return ids or [secrets.token_hex(16)]


def keep_browser_id(response: Response, browser_id: str) -> None:
    set_cookies(response, _browser_cookie(browser_id), browser_id, max_age=VISIT_REMEMBERED)


def _browser_cookie(browser_id: str) -> Forms:
    """Named after its value, so that two first launches at once leave both their ids."""
    forms = cookie_forms(f"browser-{browser_id[:8]}")
    name, partitioned = next(iter(forms.items()))
    # Where the browser allows it, this joins a frame to a window of the tool's own.
    return forms | {f"{name}-shared": partitioned | {"partitioned": False}}
