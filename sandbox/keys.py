"""A site's signing key, and its check of what a tool has signed."""

import secrets
from typing import Any

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from sandbox.loopback import LoopbackSession
from sandbox.records import RefusalError, Tool
from sandbox.vocabulary import Json

LEEWAY_SECONDS = 10


class SigningKey:
    def __init__(self) -> None:
        self.kid = secrets.token_hex(10)
        self.private = rsa.generate_private_key(public_exponent=65537, key_size=2048)

    @property
    def jwk(self) -> Json:
        public = RSAAlgorithm.to_jwk(self.private.public_key(), as_dict=True)
        numbers = {"n": public["n"], "e": public["e"]}
        return {"kty": "RSA", "alg": "RS256", "use": "sig", "kid": self.kid} | numbers

    def sign(self, claims: Json) -> str:
        return jwt.encode(claims, self.private, "RS256", headers={"kid": self.kid})


def verify(tool: Tool, token: str, audience: str | None, required: list[str]) -> Json:
    try:
        key = _key(tool, jwt.get_unverified_header(token).get("kid"))
        options: Any = {"verify_aud": audience is not None, "require": required}
        return jwt.decode(token, key, ["RS256"], options, audience=audience, leeway=LEEWAY_SECONDS)
    except jwt.PyJWTError as error:
        raise RefusalError(400, f"The tool's token is not valid: {error}") from error


def _key(tool: Tool, kid: str | None) -> Any:
    """The tool's keys are fetched again when a token names one that is unknown."""
    if kid not in tool.known_keys:
        try:
            with LoopbackSession() as session:
                fetched = jwt.PyJWKSet.from_dict(session.get(tool.jwks_url).json())
        except requests.RequestException as error:
            raise RefusalError(400, f"The tool's key set could not be read from {tool.jwks_url}") from error
        tool.known_keys = {key.key_id: key.key for key in fetched.keys}
    if kid not in tool.known_keys:
        raise RefusalError(400, "The tool's key set does not hold the key that signed this token")
    return tool.known_keys[kid]


def claimed(token: str, name: str) -> Any:
    """A claim before verification, to find whose key should have signed the token."""
    try:
        return jwt.decode(token, options={"verify_signature": False}).get(name)
    except jwt.PyJWTError as error:
        raise RefusalError(400, f"The tool's token is not a JWT: {error}") from error
