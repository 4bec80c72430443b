"""The practice LMS's Flask application."""

from typing import Any

from flask import Flask, abort, g, render_template

from sandbox.canvas import CanvasSite
from sandbox.loopback import HOSTS
from sandbox.moodle import MoodleSite
from sandbox.records import RefusalError, format_time
from sandbox.site import Site
from sandbox.views import course_pages, front_page, gradebook_pages, oidc, roster_and_grades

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
        app.register_blueprint(oidc.blueprint_for(dialect), url_prefix="/<site>")
        app.register_blueprint(roster_and_grades.blueprint_for(dialect), url_prefix="/<site>")
    return app
