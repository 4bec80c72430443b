"""The shapes of an LMS's replies, checked before anything relies on them."""

from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from lti.errors import LmsError, Reason
from lti.transport import Reply
from lti.vocabulary import PLATFORM_CONFIGURATION, TOOL_CONFIGURATION

Shape = TypeVar("Shape")
Required = Annotated[str, Field(min_length=1)]
# Moodle sends an empty string where it has no value.
Text = Annotated[str | None, BeforeValidator(lambda value: None if value == "" else value)]


class Received(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)


def parse(shape: TypeAdapter[Shape], reply: Reply) -> Shape:
    """The content type is ignored: Moodle labels its token reply as HTML."""
    try:
        return shape.validate_json(reply.body)
    except ValidationError:
        raise LmsError(Reason.BAD_REPLY, reply.status) from None


class Token(Received):
    access_token: str = Field(pattern=r"^[!-~]+$", repr=False)
    expires_in: float = 3600
    scope: str | None = None


class Result(Received):
    user_id: str = Field(alias="userId")
    score: Decimal | None = Field(None, alias="resultScore")
    maximum: Decimal | None = Field(None, alias="resultMaximum")
    comment: Text = None


class LineItem(Received):
    id: str
    link_id: Text = Field(None, alias="resourceLinkId")


class Person(Received):
    name: Text = None
    given_name: Text = None
    family_name: Text = None
    email: Text = None

    @property
    def full_name(self) -> str | None:
        return self.name or " ".join(filter(None, (self.given_name, self.family_name))) or None


class Member(Person):
    user_id: Required
    roles: list[str] = []
    status: str = "Active"
    lis_person_sourcedid: Text = None
    message: list[dict[str, Any]] = []


class Members(Received):
    members: list[Member]


class KeySet(Received):
    keys: list[dict[str, Any]]


class Product(Received):
    product_family_code: str = ""


class OpenIdConfiguration(Received):
    issuer: Required
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: Text = None
    product: Product = Field(Product(), alias=PLATFORM_CONFIGURATION)


class Installation(Received):
    deployment_id: Text = None


class RegisteredClient(Received):
    client_id: Required
    installation: Installation = Field(Installation(), alias=TOOL_CONFIGURATION)


TOKEN = TypeAdapter(Token)
RESULTS = TypeAdapter(list[Result])
LINE_ITEMS = TypeAdapter(list[LineItem])
MEMBERS = TypeAdapter(Members)
KEY_SET = TypeAdapter(KeySet)
OPENID_CONFIGURATION = TypeAdapter(OpenIdConfiguration)
REGISTERED_CLIENT = TypeAdapter(RegisteredClient)
