"""The claims of a launch that every platform sends."""

from urllib.parse import urlencode

from sandbox.site import PendingLaunch, Site
from sandbox.vocabulary import (
    AGS_CLAIM,
    AGS_SCOPES,
    DEEP_LINKING,
    DEEP_LINKING_REQUEST,
    LTI,
    NRPS_CLAIM,
    ROSTER_READ,
    Json,
)


def launch_claims(site: Site, launch: PendingLaunch, nonce: str) -> Json:
    tool, now = launch.tool, int(site.clock())
    claims: Json = {
        "nonce": nonce,
        "iat": now,
        "exp": now + site.id_token_seconds,
        "iss": site.issuer,
        "aud": tool.client_id,
        "sub": launch.person.sub,
        **tool.identify(launch.person),
        LTI + "version": "1.3.0",
        LTI + "message_type": launch.message_type,
        LTI + "deployment_id": tool.deployment_id,
        LTI + "target_link_uri": launch.target,
        LTI + "roles": site.launch_roles[launch.role],
        LTI + "context": launch.course.context | {"type": [site.context_type]},
        LTI + "launch_presentation": {"locale": launch.person.locale},
        LTI + "tool_platform": {"product_family_code": site.kind, "name": site.name},
        LTI + "custom": custom_claim(site, launch),
        **_services(site, launch),
    }
    if activity := launch.activity:
        link = {"id": activity.link_id, "title": activity.title, "description": activity.description}
        claims[LTI + "resource_link"] = link
    if launch.message_type == DEEP_LINKING_REQUEST:
        query = urlencode({"course": launch.course.id, "id": tool.id, "user": launch.person.id})
        claims[DEEP_LINKING + "deep_linking_settings"] = {
            "accept_types": ["ltiResourceLink"],
            "deep_link_return_url": f"{site.endpoint('deep_link_return')}?{query}",
        }
    site.finish_claims(launch, claims)
    return claims


def custom_claim(site: Site, launch: PendingLaunch) -> dict[str, str | None]:
    """Custom values with their variables expanded. An unknown variable stays as its literal name."""
    values = launch.tool.custom | (launch.activity.custom if launch.activity else {}) | launch.custom
    variables = _shared_variables(launch) | site.variables(launch)
    return {key: variables.get(value, value) for key, value in values.items()}


def _shared_variables(launch: PendingLaunch) -> dict[str, str | None]:
    course, identity = launch.course, launch.person.identity
    variables: dict[str, str | None] = {
        "$Context.id": course.context_id,
        "$Context.title": course.title,
        "$Context.id.history": ",".join(earlier.context_id for earlier in course.history),
        "$User.id": str(launch.person.id),
        "$User.username": launch.person.username,
        "$Person.name.full": identity["name"],
        "$Person.name.given": identity["given_name"],
        "$Person.name.family": identity["family_name"],
        "$Person.email.primary": identity["email"],
    }
    if launch.activity:
        variables["$ResourceLink.id"] = launch.activity.link_id
        variables["$ResourceLink.title"] = launch.activity.title
    return variables


def _services(site: Site, launch: PendingLaunch) -> Json:
    tool, claims = launch.tool, {}
    if scopes := [scope for scope in AGS_SCOPES if scope in tool.scopes]:
        endpoint: Json = {"scope": scopes, "lineitems": site.columns_url(launch.course, tool)}
        if launch.activity and (column := site.launch_column(launch.activity)):
            endpoint["lineitem"] = site.column_url(column)
        claims[AGS_CLAIM] = endpoint
    if ROSTER_READ in tool.scopes:
        claims[NRPS_CLAIM] = {
            "context_memberships_url": site.roster_url(launch.course, tool),
            "service_versions": site.roster_versions,
        }
    return claims
