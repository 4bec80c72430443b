"""A login and launch by pylti1p3 alone, through its Flask classes."""

import time
from urllib.parse import parse_qsl, urlsplit

from flask import Flask, request
from pylti1p3.contrib.flask import FlaskMessageLaunch, FlaskOIDCLogin, FlaskRequest
from pylti1p3.tool_config import ToolConfDict

from lti.vocabulary import CLAIM
from sandbox.keys import SigningKey

TOOL = "https://tool.invalid"


class PlainTool:
    def __init__(self, claims):
        self._claims, self._key = claims, SigningKey()
        lms = {
            "client_id": claims["aud"],
            "auth_login_url": "https://lms.invalid/auth",
            "auth_token_url": "https://lms.invalid/token",
            "key_set": {"keys": [self._key.jwk]},
            "deployment_ids": [claims[f"{CLAIM}/deployment_id"]],
        }
        config = ToolConfDict({claims["iss"]: lms})
        app = Flask(__name__)
        app.config.update(TESTING=True, SECRET_KEY="for this test only")

        @app.get("/login")
        def login():
            return FlaskOIDCLogin(FlaskRequest(), config).redirect(f"{request.host_url}launch")

        @app.post("/launch")
        def launch():
            return FlaskMessageLaunch(FlaskRequest(), config).get_launch_data()

        self._browser = app.test_client()

    def signed_form(self, **changes):
        """Log in, and answer as the LMS would. A claim that is changed to None is left out."""
        hints = {"iss": self._claims["iss"], "login_hint": "5"}
        redirect = self._browser.get(f"{TOOL}/login", query_string=hints)
        asked = dict(parse_qsl(urlsplit(redirect.location).query))
        fresh = {"nonce": asked["nonce"], "iat": int(time.time()), "exp": int(time.time()) + 600}
        claims = {
            name: value for name, value in (self._claims | fresh | changes).items() if value is not None
        }
        return {"state": asked["state"], "id_token": self._key.sign(claims)}

    def launch(self, form):
        return self._browser.post(f"{TOOL}/launch", data=form).json
