"""Keys, access tokens and Dynamic Registration."""

import json

from flask import Response, jsonify, request

from sandbox import registration
from sandbox.keys import claimed, verify
from sandbox.records import RefusalError, Tool
from sandbox.site import TOKEN_SECONDS, Site
from sandbox.views.current_request import current_site
from sandbox.views.service_wrapper import service
from sandbox.vocabulary import Json

GRANT = {
    "grant_type": "client_credentials",
    "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
}


def bearer_token() -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def json_body() -> Json:
    body = request.get_json(force=True, silent=True)
    if not isinstance(body, dict):
        raise RefusalError(400, "The body is not a JSON object")
    return body


@service("jwks")
def jwks() -> Response:
    return jsonify(keys=[current_site().key.jwk])


@service("token")
def token() -> Response:
    site = current_site()
    site.check_request(None)
    # Moodle labels this JSON as HTML.
    label = "text/html" if site.kind == "moodle" else "application/json"
    try:
        tool = _authenticate(site)
        scopes = _granted_scopes(site, tool)
    except RefusalError as refusal:
        error = {"error": "invalid_client", "error_description": refusal.message}
        return Response(json.dumps(error), 400, mimetype=label)
    grant = {
        "access_token": site.issue_token(tool, scopes),
        "token_type": "Bearer",
        "expires_in": TOKEN_SECONDS,
        "scope": " ".join(scopes),
    }
    return Response(json.dumps(grant), mimetype=label)


def _authenticate(site: Site) -> Tool:
    if any(request.form.get(name) != value for name, value in GRANT.items()):
        raise RefusalError(400, "Only a client_credentials grant with a JWT assertion is supported")
    assertion = request.form.get("client_assertion", "")
    tool = site.find_tool(claimed(assertion, "sub"))
    if site.kind == "moodle":
        verify(tool, assertion, None, [])
    else:
        verify(tool, assertion, site.token_url, ["iss", "exp", "iat", "jti"])
    return tool


def _granted_scopes(site: Site, tool: Tool) -> list[str]:
    asked = request.form.get("scope", "").split()
    granted = [scope for scope in asked if scope in tool.scopes]
    # Moodle drops a scope that the tool may not have; Canvas refuses the lot.
    if not granted or (site.kind == "canvas" and granted != asked):
        raise RefusalError(400, "invalid_scope")
    return granted


@service("registration")
def configuration() -> Response:
    site = current_site()
    site.check_request(None)
    if site.kind == "canvas" and bearer_token() not in site.registration_tokens:
        raise RefusalError(401, "Unauthorized")
    return jsonify(registration.platform_configuration(site))


@service("registration")
def register() -> Response:
    site = current_site()
    with site.lock:
        if bearer_token() not in site.registration_tokens:
            raise RefusalError(401, "Unauthorized")
        reply = registration.register(site, json_body())
        site.registration_tokens.remove(bearer_token())
    return jsonify(reply)
