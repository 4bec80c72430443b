"""Error pages: what went wrong and what to do, as a page or as JSON for a script."""

import errno
import logging

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from flask_babel import gettext as _
from sqlalchemy import exc
from werkzeug.exceptions import BadRequest, HTTPException

from coursework.errors import ForbiddenError, MissingError, OvertakenError, RefusedError
from views.common.context import db

log = logging.getLogger(__name__)

RETRY_SECONDS = 10
STATUSES = {ForbiddenError: 403, MissingError: 404, OvertakenError: 409}
# PostgreSQL calls some failures to write its log internal errors.
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)


def explain_errors(app: Flask) -> None:
    app.register_error_handler(RefusedError, _refused)
    app.register_error_handler(HTTPException, _http_error)
    for outage in OUTAGES:
        app.register_error_handler(outage, unavailable)
    app.register_error_handler(OSError, _system_error)
    for too_big in (exc.DataError, OverflowError):
        app.register_error_handler(too_big, _out_of_range)


def status_of(refusal: RefusedError) -> int:
    return STATUSES.get(type(refusal), 422)


def _refused(error: RefusedError) -> Response:
    return _explain(str(error), status_of(error))


def unavailable(error: Exception) -> Response:
    log.error("the database or the disk is unavailable", exc_info=error)
    g.pop("visitor", None)
    if request.method == "GET" or db().info.get("may have committed"):
        message = _("Markalign cannot reach its storage just now. Saved work is safe. Try again in a minute.")
    else:
        message = _(
            "Markalign cannot reach its storage just now, so nothing was saved. Try again in a minute."
        )
    response = _explain(message, 503)
    response.headers["Retry-After"] = RETRY_SECONDS
    return response


def _system_error(error: OSError) -> Response:
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        raise error
    return unavailable(error)


def _out_of_range(error: Exception) -> Response:
    """A number from a form or a query that no column can hold."""
    log.warning("a value was out of range", exc_info=error)
    db().rollback()
    return _http_error(BadRequest())


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if status >= 500:
        # The page must not read rows, since the fault may be the database's.
        g.pop("visitor", None)
    messages = {
        400: _("The request was incomplete. Reload the page and try again."),
        401: _("This visit has ended. Open the activity again from your course page; saved work is kept."),
        404: _("There is no such page. Open the activity from your course page."),
        405: _("There is no such page. Open the activity from your course page."),
        413: _("That is more than Markalign accepts at once. Nothing was changed."),
        429: _(
            "That was too many requests at once, and the last was not saved. Wait a moment and try again."
        ),
    }
    unexpected = _("Something went wrong on our side. Try again; if it goes on, tell your administrator.")
    response = _explain(messages.get(status, unexpected), status)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _explain(message: str, status: int) -> Response:
    if request.accept_mimetypes.best == "application/json":
        return make_response(jsonify(error=message), status)
    return make_response(render_template("error.html", message=message, status=status), status)
