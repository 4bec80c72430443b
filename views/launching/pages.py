"""Pages shown before anyone is signed in, inside an LMS whose address the tool may not know yet."""

from collections.abc import Sequence
from typing import Any

from flask import Response, make_response, render_template

# Only for a page that holds no school's data and can change nothing.
ANY_FRAME = ("*",)


def launch_page(template: str, frames: Sequence[str], status: int = 200, **context: Any) -> Response:
    response = make_response(render_template(f"launching/{template}.html", **context), status)
    # No form-action: browsers apply it to redirects too, and a login passes through the LMS's own.
    response.headers["Content-Security-Policy"] = (
        f"default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors {' '.join(frames)}"
    )
    # Under no-referrer a form would post "Origin: null", and could not be told from another site's.
    response.headers["Referrer-Policy"] = "strict-origin"
    response.headers["Cache-Control"] = "no-store"
    return response
