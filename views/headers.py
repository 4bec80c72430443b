"""Headers on every response: a strict content security policy, and no caching of people's work."""

from flask import Response, request

from lti.registrations import frame_origins
from views.context import db


def add_headers(response: Response) -> Response:
    headers = response.headers
    headers["X-Content-Type-Options"] = "nosniff"
    headers.setdefault("Referrer-Policy", "same-origin")
    if request.endpoint == "static":
        return response
    headers.setdefault("Cache-Control", "no-store")
    if response.mimetype == "text/html" and "Content-Security-Policy" not in headers:
        # A server error may be the database's, and must still get its page.
        origins = frame_origins(db()) if response.status_code < 500 else []
        sites = " ".join(["'self'", *origins])
        headers["Content-Security-Policy"] = (
            f"default-src 'self'; base-uri 'none'; object-src 'none'; form-action {sites}; frame-ancestors {sites}"
        )
    return response
