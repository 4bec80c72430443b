"""How the tool describes itself to an LMS that is adding it."""

from typing import Any
from urllib.parse import urlencode

from lti.addresses import KEYS_PATH, LAUNCH_PATH, LOGIN_PATH, site_of
from lti.platforms import Dialect, canvas
from lti.vocabulary import SCOPES, TOOL_CONFIGURATION

TITLE = "Markalign"
DESCRIPTION = "Short answers, marked against your scheme and approved by you."


def login_url(public_url: str, site: str | None = None) -> str:
    """`site` tells apart self-hosted LMSs that have the same issuer and client id."""
    return public_url + LOGIN_PATH + (f"?{urlencode({'site': site})}" if site else "")


def client_registration(public_url: str, dialect: Dialect, site: str | None) -> dict[str, Any]:
    """The request of Dynamic Registration."""
    launch_url = public_url + LAUNCH_PATH
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": TITLE,
        "initiate_login_uri": login_url(public_url, site if dialect.shares_issuer else None),
        "redirect_uris": [launch_url],
        "jwks_uri": public_url + KEYS_PATH,
        "scope": " ".join(SCOPES),
        TOOL_CONFIGURATION: {
            "domain": site_of(public_url),
            "target_link_uri": launch_url,
            "description": DESCRIPTION,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "custom_parameters": dict(dialect.variables),
            **dialect.configuration(launch_url),
        },
    }


def canvas_developer_key(public_url: str, site: str | None = None) -> dict[str, Any]:
    """The JSON that a Canvas administrator pastes into a new LTI key."""
    launch_url = public_url + LAUNCH_PATH
    placement = {
        "placement": canvas.PLACEMENT,
        "message_type": "LtiDeepLinkingRequest",
        "target_link_uri": launch_url,
        "text": TITLE,
        **canvas.DIALOG,
    }
    return {
        "title": TITLE,
        "description": DESCRIPTION,
        "oidc_initiation_url": login_url(public_url, site),
        "target_link_uri": launch_url,
        "public_jwk_url": public_url + KEYS_PATH,
        "scopes": list(SCOPES),
        "custom_fields": dict(canvas.Canvas.variables),
        "extensions": [
            {
                "platform": site_of(canvas.ISSUER),
                "domain": site_of(public_url),
                "tool_id": TITLE.lower(),
                "privacy_level": "public",
                "settings": {"text": TITLE, "placements": [placement]},
            }
        ],
    }
