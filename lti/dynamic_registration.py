"""LTI Dynamic Registration: the LMS and the tool exchange their details themselves.

It makes the server fetch an address that a visitor supplied, so it runs only under an invitation.
"""

from contextlib import suppress
from typing import Any

from lti.addresses import origin_of, site_of
from lti.errors import Fixer, LaunchError, LmsError, Problem, Reason
from lti.platforms import canvas, dialect_of
from lti.registrations import Connection, RegistrationError, checked_origins, connect
from lti.reply_schemas import OpenIdConfiguration, RegisteredClient, Schema, parse
from lti.tables import Registration
from lti.tool_description import client_registration
from lti.transport import Transport
from runtime.database import Database
from runtime.settings import Settings

# Blackboard has one issuer for every school, and registers tools and signs launches on one other host.
SPEAKS_FOR = {"https://developer.blackboard.com": "https://blackboard.com"}


class DynamicRegistration:
    def __init__(self, settings: Settings, transport: Transport, registration_token: str | None) -> None:
        self._settings = settings
        self._transport = transport
        self._token = registration_token
        self._headers = {"Accept": "application/json"}
        # Canvas wants the token for its configuration too.
        if registration_token:
            self._headers["Authorization"] = f"Bearer {registration_token}"

    def register(
        self, database: Database, name: str, configuration_url: str, referrer: str | None = None
    ) -> Registration:
        try:
            connection = self._exchange(name, *self._configuration(configuration_url, referrer))
            return connect(database, self._settings, connection, amend=False)
        except RegistrationError as error:
            raise LaunchError(Problem.REGISTRATION_FAILED, Fixer.LMS_ADMIN, str(error)) from None

    def _configuration(self, url: str, referrer: str | None) -> tuple[str, OpenIdConfiguration]:
        if own_url := canvas.own_configuration_url(url, self._token, referrer):
            with suppress(RegistrationError):
                return own_url, self._call("GET", own_url, OpenIdConfiguration)
        return url, self._call("GET", url, OpenIdConfiguration)

    def _exchange(self, name: str, configuration_url: str, lms: OpenIdConfiguration) -> Connection:
        dialect = dialect_of(lms.product.product_family_code)
        if not _may_use_issuer(lms, origin_of(configuration_url)):
            raise LaunchError(Problem.UNSAFE_ADDRESS, Fixer.LMS_ADMIN, f"issuer {lms.issuer}")
        checked_origins([lms.authorization_endpoint, lms.token_endpoint, lms.jwks_uri], self._settings)
        tool = client_registration(self._settings.public_url, dialect, site_of(lms.authorization_endpoint))
        client = self._call("POST", lms.registration_endpoint, RegisteredClient, json=tool)
        deployment = client.installation.deployment_id
        return Connection(
            name=name,
            platform=dialect.name,
            issuer=lms.issuer,
            client_id=client.client_id,
            authorize_url=lms.authorization_endpoint,
            token_url=lms.token_endpoint,
            keys_url=lms.jwks_uri,
            token_audience=dialect.token_audience(lms.authorization_server),
            origins=[configuration_url, lms.registration_endpoint],
            deployments=[deployment] if deployment and dialect.has_one_deployment else [],
        )

    def _call(self, method: str, url: str, schema: type[Schema], **options: Any) -> Schema:
        origins = checked_origins([url], self._settings)
        try:
            reply = self._transport.request(method, url, origins, headers=self._headers, **options)
            if not reply.ok:
                raise reply.error(Reason.REFUSED)
            return parse(schema, reply)
        except LmsError as error:
            raise RegistrationError(f"{url.partition('?')[0]}: {error}") from None


def _may_use_issuer(lms: OpenIdConfiguration, origin: str | None) -> bool:
    """Otherwise one site could register under another's name."""
    if origin_of(lms.issuer) == origin:
        return True
    if dialect_of(lms.product.product_family_code).shares_issuer:
        return lms.issuer in canvas.SHARED_ISSUERS
    endpoints = (lms.authorization_endpoint, lms.token_endpoint, lms.jwks_uri, lms.registration_endpoint)
    return SPEAKS_FOR.get(origin or "") == lms.issuer and all(origin_of(url) == origin for url in endpoints)
