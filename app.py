"""The `markalign` command and the web application: wiring only."""

from importlib import import_module
from typing import TYPE_CHECKING

import click

from commands import Commands

if TYPE_CHECKING:
    from flask import Flask

    from runtime.settings import Settings

# Far above the longest set of answers. An upload raises its own limit.
MAX_REQUEST_BYTES = 8 * 2**20


def create_app(settings: "Settings | None" = None) -> "Flask":
    # Imported here so that `markalign score` starts without the web stack.
    from flask import Flask

    import views
    from jobs.services import Services
    from runtime.settings import Settings
    from views import access, context, errors, headers, wording

    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    app.extensions["markalign"] = Services(settings or Settings())
    app.teardown_appcontext(context.close_db)
    app.after_request(headers.add_headers)
    access.guard(app)
    errors.explain_errors(app)
    wording.install_wording(app)
    for prefix, names in ((None, views.OPEN_PAGES), (access.VISIT_PATH, views.VISIT_PAGES)):
        for name in names:
            app.register_blueprint(import_module(f"views.{name}").blueprint, url_prefix=prefix)
    return app


@click.group(cls=Commands)
@click.version_option(package_name="markalign")
def main() -> None:
    """Mark short answers against a teacher's scheme."""
