"""Static files live under a digest of them all, so a browser keeps them until an upgrade changes one."""

import hashlib
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, request

STATIC_PATH = "/static/<digest>"


def version_assets(app: Flask) -> None:
    files = sorted(path for path in Path(app.root_path, "static").rglob("*") if path.is_file())
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]

    @app.url_defaults
    def give_digest(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint == "static":
            values["digest"] = digest

    @app.url_value_preprocessor
    def take_digest(endpoint: str | None, values: dict[str, Any] | None) -> None:
        # During an upgrade, another machine's page may ask this one. It gets the file, but must not keep it.
        g.lasting = endpoint == "static" and (values or {}).pop("digest") == digest

    @app.after_request
    def keep(response: Response) -> Response:
        if g.get("lasting") and request.endpoint == "static" and response.status_code < 400:
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
