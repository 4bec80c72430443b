"""Which addresses the tool will deal with.

An LMS must be on https, so only a server with a trusted certificate for its name ever receives a request.
That rules out internal services without ruling out an on-campus LMS at a private address.
"""

import re
from urllib.parse import urlsplit

from runtime.settings import LOOPBACK_HOSTS, Settings

# Strict, because an origin is written into a header, and because URL parsers disagree about odd hosts.
ORIGIN = re.compile(
    r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?(?:[/?#]|\Z)", re.ASCII | re.I
)
DEFAULT_PORTS = {"http": "80", "https": "443"}

LOGIN_PATH = "/lti/login"
LAUNCH_PATH = "/lti/launch"
KEYS_PATH = "/lti/jwks"
REGISTER_PATH = "/lti/register"


def origin_of(url: str | None) -> str | None:
    """Scheme, host and port, or None for anything but a plain web address."""
    match = ORIGIN.match(url or "")
    if match is None:
        return None
    scheme, host, port = match[1].lower(), match[2].lower(), match[3]
    return f"{scheme}://{host}" if port in (None, DEFAULT_PORTS[scheme]) else f"{scheme}://{host}:{port}"


def site_of(url: str | None) -> str | None:
    """The host, with its port if it has one."""
    origin = origin_of(url)
    return origin and origin.partition("://")[2]


def safe_origin(url: str | None, settings: Settings) -> str | None:
    """The origin, if it is on https or, like the tool itself in a trial, on loopback."""
    origin = origin_of(url)
    if origin is None or origin.startswith("https:"):
        return origin
    on_loopback = {urlsplit(address).hostname for address in (origin, settings.public_url)} <= LOOPBACK_HOSTS
    return origin if on_loopback else None
