"""The practice LMS's Flask application."""

from typing import Any

from flask import Blueprint, Flask, abort, g, render_template

from sandbox.canvas import CanvasSite
from sandbox.loopback import HOSTS
from sandbox.moodle import MoodleSite
from sandbox.records import RefusalError, format_time
from sandbox.site import Site
from sandbox.views import course_pages, credentials, front_page, gradebook_pages, oidc, roster_and_grades

LARGEST_REQUEST_BYTES = 10_000_000


def _show_mark(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


def create_app(sites: dict[str, Site]) -> Flask:
    app = Flask("sandbox")
    app.config.update(TRUSTED_HOSTS=list(HOSTS), MAX_CONTENT_LENGTH=LARGEST_REQUEST_BYTES, SITES=sites)

    app.add_template_filter(_show_mark, "mark")
    app.add_template_filter(format_time, "time")

    @app.url_value_preprocessor
    def find_site(_: str | None, values: dict[str, Any] | None) -> None:
        if values and "site" in values:
            g.site = sites.get(values.pop("site")) or abort(404)

    @app.errorhandler(RefusalError)
    def explain(refusal: RefusalError) -> tuple[str, int]:
        return render_template("refused.html", message=refusal.message), refusal.status

    app.register_blueprint(front_page.blueprint)
    app.register_blueprint(course_pages.blueprint)
    app.register_blueprint(gradebook_pages.blueprint)
    for dialect in (MoodleSite, CanvasSite):
        app.register_blueprint(_lti_routes(dialect), url_prefix="/<site>")
    return app


def _lti_routes(dialect: type[Site]) -> Blueprint:
    """Each platform serves the same views at its own paths."""
    blueprint, paths = Blueprint(dialect.kind, __name__), dialect.paths
    blueprint.route(paths["auth"], methods=["GET", "POST"])(oidc.authorise)
    blueprint.post(paths["deep_link_return"])(oidc.deep_link_return)
    blueprint.get(paths["jwks"])(credentials.jwks)
    blueprint.post(paths["token"])(credentials.token)
    blueprint.get(paths["configuration"])(credentials.configuration)
    blueprint.post(paths["registration"])(credentials.register)
    blueprint.get(paths["roster"])(roster_and_grades.roster)
    blueprint.get(paths["columns"])(roster_and_grades.list_columns)
    blueprint.post(paths["columns"])(roster_and_grades.create_column)
    blueprint.get(paths["column"])(roster_and_grades.show_column)
    blueprint.put(paths["column"])(roster_and_grades.update_column)
    blueprint.delete(paths["column"])(roster_and_grades.delete_column)
    blueprint.post(paths["column"] + "/scores")(roster_and_grades.post_score)
    blueprint.get(paths["column"] + "/results")(roster_and_grades.list_results)
    blueprint.get(paths["column"] + "/results/<int:person_id>")(roster_and_grades.show_result)
    return blueprint
