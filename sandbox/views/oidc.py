"""The endpoints that a browser visits during a launch."""

from flask import render_template, request

from sandbox import deep_linking
from sandbox.launch_claims import launch_claims
from sandbox.records import RefusalError
from sandbox.site import PendingLaunch, Site
from sandbox.views.current_request import current_site, find_course, find_person

FIXED_PARAMETERS = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}


def initiate_login(launch: PendingLaunch) -> str:
    site = current_site()
    fields = {
        "iss": site.issuer,
        "target_link_uri": launch.target,
        "login_hint": launch.person.sub,
        "client_id": launch.tool.client_id,
        "lti_deployment_id": launch.tool.deployment_id,
        **site.login_parameters(launch),
    }
    site.pending_launches[fields["lti_message_hint"]] = launch
    return render_template("autopost.html", action=launch.tool.login_url, fields=fields)


def authorise() -> str:
    site, asked = current_site(), request.values
    tool = site.find_tool(asked.get("client_id"))
    if asked.get("redirect_uri") not in tool.redirect_uris:
        raise RefusalError(400, "Invalid redirect_uri: it must match a registered one exactly.")
    launch = site.pending_launches.pop(asked.get("lti_message_hint", ""), None)
    if launch is None and site.kind == "moodle":
        raise RefusalError(400, "Invalid request: this launch has been used. Open the activity again.")
    if launch is None:
        fields = {"error": "launch_no_longer_valid", "error_description": "The launch has already been used"}
    elif launch.tool is not tool or asked.get("login_hint") != launch.person.sub:
        fields = {"error": "access_denied"}
    elif not asked.get("nonce") or any(asked.get(name) != value for name, value in FIXED_PARAMETERS.items()):
        fields = {"error": "invalid_request"}
    else:
        fields = _signed_fields(site, launch, asked["nonce"])
    fields |= {"state": asked["state"]} if "state" in asked else {}
    return render_template("autopost.html", action=asked["redirect_uri"], fields=fields)


def _signed_fields(site: Site, launch: PendingLaunch, nonce: str) -> dict[str, str]:
    claims = launch_claims(site, launch, nonce)
    if site.edit_claims:
        site.edit_claims(claims)
    if launch.activity:
        launch.activity.opened.add(launch.person)
    storage = site.login_parameters(launch).get("lti_storage_target")
    return {"id_token": site.sign(claims)} | ({"lti_storage_target": storage} if storage else {})


def deep_link_return() -> str:
    site = current_site()
    course = find_course(request.args.get("course", type=int))
    person = find_person(request.args.get("user", type=int))
    tool = next((tool for tool in site.tools if str(tool.id) == request.args.get("id")), None)
    if tool is None:
        raise RefusalError(404, "There is no such tool.")
    added = deep_linking.accept_response(current_site(), course, tool, request.form.get("JWT", ""))
    return render_template("linked.html", added=added, home=site.page_url(person, course))
