"""The smallest LTI tool that can talk to the practice LMS. It shows each launch's verified claims."""

import secrets
import threading
import time
from datetime import UTC, datetime
from urllib.parse import urlencode

import jwt
import requests
from flask import Flask, jsonify, redirect, request
from werkzeug.serving import make_server

from sandbox.keys import SigningKey
from sandbox.vocabulary import DEEP_LINKING, LTI, SCOPES

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"


class Probe:
    def __init__(self):
        self.key = SigningKey()
        self.site = None
        self.logins = []
        self.description = None
        self.registered = None
        app = Flask(__name__)
        app.post("/lti/login")(self.login)
        app.post("/lti/launch")(self.launch)
        app.get("/lti/jwks")(self.jwks)
        app.get("/invitation")(self.register)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://localhost:{self.server.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def jwks(self):
        return {"keys": [self.key.jwk]}

    def auth_query(self, login, state="state"):
        return {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "redirect_uri": f"{self.url}/lti/launch",
            "state": state,
            "nonce": secrets.token_hex(8),
            **{name: login[name] for name in ("client_id", "login_hint", "lti_message_hint")},
        }

    def login(self):
        self.logins.append(request.form.to_dict())
        state = secrets.token_hex(8)
        reply = redirect(f"{self.site.auth_url}?{urlencode(self.auth_query(request.form, state))}")
        reply.set_cookie("state", state, secure=True, samesite="None", partitioned=True)
        return reply

    def launch(self):
        if "id_token" not in request.form:
            return request.form.to_dict(), 400
        if request.cookies.get("state") != request.form["state"]:
            return {"error": "no cookie"}, 400
        token = request.form["id_token"]
        keys = jwt.PyJWKSet.from_dict(requests.get(self.site.jwks_url).json())
        key = keys[jwt.get_unverified_header(token)["kid"]]
        return jsonify(jwt.decode(token, key, ["RS256"], options={"verify_aud": False}))

    def register(self):
        headers = {"Authorization": f"Bearer {request.args['registration_token']}"}
        platform = requests.get(request.args["openid_configuration"], headers=headers).json()
        self.registered = requests.post(
            platform["registration_endpoint"], json=self.description, headers=headers
        )
        return "", self.registered.status_code

    def sign(self, tool, audience, key=None, **claims):
        now = int(time.time())
        basics = {"iss": tool.client_id, "aud": audience, "iat": now, "exp": now + 60}
        return (key or self.key).sign(basics | claims)

    def ask_for_token(self, site, tool=None, scopes=SCOPES, audience=None, key=None):
        tool = tool or site.tool
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.sign(tool, audience or site.token_url, key, sub=tool.client_id, jti="1"),
            "scope": " ".join(scopes),
        }
        return requests.post(site.token_url, form)

    def session(self, site, **options):
        session = requests.Session()
        session.headers["Authorization"] = (
            f"Bearer {self.ask_for_token(site, **options).json()['access_token']}"
        )
        return session

    def return_items(self, request_claims, items, key=None):
        claims = {
            "nonce": "1",
            LTI + "message_type": "LtiDeepLinkingResponse",
            LTI + "version": "1.3.0",
            LTI + "deployment_id": request_claims[LTI + "deployment_id"],
            DEEP_LINKING + "content_items": items,
        }
        address = request_claims[DEEP_LINKING + "deep_linking_settings"]["deep_link_return_url"]
        return requests.post(address, {"JWT": self.sign(self.site.tool, self.site.issuer, key, **claims)})


class School:
    """A site with the probe, a course, a teacher, a student and an activity."""

    def __init__(self, lms, probe, kind):
        self.site = probe.site = lms.add_site(kind)
        self.tool = self.site.add_tool(probe.url)
        self.course = self.site.add_course("Biology 101", "BIO101")
        self.teacher = self.course.enrol("Tess Teacher", "teacher")
        self.ana = self.course.enrol("Ana García")
        self.activity = self.course.add_activity("Osmosis")
        self.api = probe.session(self.site)

    @property
    def grade(self):
        return self.activity.grade(self.ana)

    def post(self, given=None, progress="FullyGraded", column=None, timeout=60, **fields):
        score = {
            "userId": self.ana.sub,
            "activityProgress": "Completed",
            "gradingProgress": progress,
            "timestamp": datetime.now(UTC).isoformat(),
            **({} if given is None else {"scoreGiven": given, "scoreMaximum": 10}),
        }
        address = self.site.column_url(column or self.activity.column, "/scores")
        return self.api.post(
            address, json=score | fields, headers={"Content-Type": SCORE_TYPE}, timeout=timeout
        )

    def results(self):
        return self.api.get(self.site.column_url(self.activity.column, "/results")).json()
