"""Dynamic Registration, and Canvas's pasted JSON configuration."""

import secrets
from urllib.parse import urlencode, urlsplit

from sandbox.loopback import is_loopback
from sandbox.records import RefusalError, Tool
from sandbox.site import Site
from sandbox.vocabulary import (
    CANVAS,
    DEEP_LINKING_REQUEST,
    PLATFORM_CONFIGURATION,
    RESOURCE_LINK_REQUEST,
    SCOPES,
    TOOL_CONFIGURATION,
    Json,
)

NAMES = ("name", "given_name", "family_name")
PRIVACY_LEVELS = {"public": (*NAMES, "email"), "name_only": NAMES, "email_only": ("email",)}


def begin(site: Site, invitation_url: str) -> str:
    """The address that the LMS opens for its administrator."""
    if not is_loopback(invitation_url):
        raise RefusalError(400, "The practice LMS connects only to a tool on localhost or 127.0.0.1.")
    token = secrets.token_urlsafe(24)
    site.registration_tokens.add(token)
    query = urlencode({"openid_configuration": site.endpoint("configuration"), "registration_token": token})
    return f"{invitation_url}{'&' if '?' in invitation_url else '?'}{query}"


def platform_configuration(site: Site) -> Json:
    moodle = site.kind == "moodle"
    placements = ["ContentArea"] if moodle else ["assignment_selection", "link_selection"]
    platform: Json = {
        "product_family_code": site.kind,
        "version": "4.5.6 (Build: 20250811)" if moodle else "vCloud",
        "messages_supported": [
            {"type": RESOURCE_LINK_REQUEST},
            {"type": DEEP_LINKING_REQUEST, "placements": placements},
        ],
        "variables": ["Context.id", "Context.id.history", "Context.title", "ResourceLink.id", "User.id"],
    }
    return {
        "issuer": site.issuer,
        "token_endpoint": site.token_url,
        "token_endpoint_auth_methods_supported": ["private_key_jwt"],
        "token_endpoint_auth_signing_alg_values_supported": ["RS256"],
        "jwks_uri": site.jwks_url,
        "authorization_endpoint": site.auth_url,
        "registration_endpoint": site.endpoint("registration"),
        "scopes_supported": [*SCOPES, "openid"],
        "response_types_supported": ["id_token"],
        "subject_types_supported": ["public", "pairwise"],
        "id_token_signing_alg_values_supported": ["RS256"],
        "claims_supported": ["sub", "iss", *NAMES, "email"],
        PLATFORM_CONFIGURATION: platform | ({} if moodle else {CANVAS + "account_name": site.name}),
    }


def register(site: Site, description: Json) -> Json:
    """Add the tool that describes itself so, and return the reply."""
    try:
        settings = _tool_settings(site, description)
    except (KeyError, TypeError, AttributeError) as error:
        raise RefusalError(400, f"The registration is incomplete: {error}") from error
    tool = site.add_tool(**settings)
    configuration = dict(description[TOOL_CONFIGURATION])
    if site.kind == "moodle":
        configuration |= {"version": "1.3.0", "deployment_id": tool.deployment_id}
    granted = {"client_id": tool.client_id, "scope": " ".join(tool.scopes), TOOL_CONFIGURATION: configuration}
    return description | {"logo_uri": description.get("logo_uri", "")} | granted


def _tool_settings(site: Site, description: Json) -> Json:
    configuration, moodle = description[TOOL_CONFIGURATION], site.kind == "moodle"
    target = configuration["target_link_uri"]
    if moodle and configuration["domain"] != urlsplit(target).netloc:
        raise RefusalError(400, "domain_targetlinkuri_mismatch")
    if description["token_endpoint_auth_method"] != "private_key_jwt":
        raise RefusalError(400, "invalid_token_endpoint_auth_method")
    addresses = [target, description["initiate_login_uri"], description["jwks_uri"]]
    if not all(map(is_loopback, [*addresses, *description["redirect_uris"]])):
        raise RefusalError(400, "The practice LMS registers only addresses on localhost or 127.0.0.1")
    pickers = [m for m in configuration.get("messages", []) if m["type"] == DEEP_LINKING_REQUEST]
    privacy = PRIVACY_LEVELS.get(configuration.get(CANVAS + "privacy_level"), ())
    return {
        "name": description["client_name"],
        "login_url": description["initiate_login_uri"],
        "launch_url": target,
        "jwks_url": description["jwks_uri"],
        "redirect_uris": description["redirect_uris"],
        "deep_link_url": pickers[0].get("target_link_uri") if pickers else None,
        "scopes": tuple(scope for scope in SCOPES if scope in description.get("scope", "").split()),
        "custom": configuration.get("custom_parameters", {}),
        "shared": tuple(configuration.get("claims", ())) if moodle else privacy,
        # Moodle holds a new tool as pending until an administrator activates it.
        "active": not moodle,
    }


def add_tool_from_json(site: Site, configuration: Json) -> Tool:
    """Make a developer key from the JSON that a Canvas administrator pastes."""
    for name in ("title", "description", "oidc_initiation_url", "target_link_uri", "public_jwk_url"):
        if not configuration.get(name):
            raise RefusalError(422, f"The configuration has no {name}")
    extensions = configuration.get("extensions", [])
    canvas: Json = next((e for e in extensions if e.get("platform") == "canvas.instructure.com"), {})
    placements = canvas.get("settings", {}).get("placements", [])
    picker: Json = next((p for p in placements if p.get("message_type") == DEEP_LINKING_REQUEST), {})
    return site.add_tool(
        name=configuration["title"],
        login_url=configuration["oidc_initiation_url"],
        launch_url=configuration["target_link_uri"],
        jwks_url=configuration["public_jwk_url"],
        deep_link_url=picker.get("target_link_uri"),
        scopes=tuple(configuration.get("scopes", ())),
        custom=configuration.get("custom_fields", {}),
        shared=PRIVACY_LEVELS.get(canvas.get("privacy_level", ""), ()),
    )
