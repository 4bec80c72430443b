"""Error pages: what went wrong and what to do, as a page or as JSON for a script."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_babel import gettext as _
from werkzeug.exceptions import HTTPException

from coursework.errors import ForbiddenError, MissingError, OvertakenError, RefusedError

STATUSES = {ForbiddenError: 403, MissingError: 404, OvertakenError: 409}


def explain_errors(app: Flask) -> None:
    app.register_error_handler(RefusedError, _refused)
    app.register_error_handler(HTTPException, _http_error)


def _refused(error: RefusedError) -> Response:
    return _explain(str(error), STATUSES.get(type(error), 422))


def _http_error(error: HTTPException) -> Response:
    messages = {
        400: _("The request was incomplete. Reload the page and try again."),
        401: _("This visit has ended. Open the activity again from your course page; saved work is kept."),
        404: _("There is no such page. Open the activity from your course page."),
        405: _("There is no such page. Open the activity from your course page."),
        413: _("That is more than Markalign accepts at once. Nothing was changed."),
    }
    unexpected = _("Something went wrong on our side. Try again; if it goes on, tell your administrator.")
    return _explain(messages.get(error.code or 500, unexpected), error.code or 500)


def _explain(message: str, status: int) -> Response:
    if request.accept_mimetypes.best == "application/json":
        return make_response(jsonify(error=message), status)
    return make_response(render_template("error.html", message=message, status=status), status)
