"""The tool's signing keys: made on first need, stored encrypted, and published for LMSs to check."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from pydantic import SecretStr
from pylti1p3.registration import Registration as Signer
from sqlalchemy import delete, or_, select, update
from sqlalchemy.exc import IntegrityError

from lti.tables import Registration, ToolKey
from runtime.database import Database, now
from runtime.encryption import Cipher
from runtime.settings import Settings

KEY_BITS = 2048
PURPOSE = "tool keys"
OVERLAP = timedelta(days=7)


class KeyRing:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._cipher = Cipher(settings.secret_key, PURPOSE)

    def published(self) -> list[ToolKey]:
        """Newest first. The newest signs; the others let an LMS check what was signed a moment ago."""
        if keys := self._stored():
            return keys
        self._add(generation=1, overlap=OVERLAP)
        return self._stored()

    def current(self) -> ToolKey:
        return self.published()[0]

    def jwks(self) -> dict[str, Any]:
        return {"keys": [Signer.get_jwk(key.public_pem) for key in self.published()]}

    def rotate(self, overlap: timedelta = OVERLAP) -> ToolKey:
        """Needs no old private key, so it is also the way back from a lost secret key."""
        self._add(self.current().generation + 1, overlap)
        return self.current()

    def reseal(self, old_secret: SecretStr) -> None:
        """Move the signing key to the present secret. Older keys never sign again, so theirs are dropped."""
        key = self.current()
        sealed = self._cipher.seal(Cipher(old_secret, PURPOSE).unseal(key.sealed_private_pem))
        with self._database.writing() as session, session.begin():
            session.execute(
                update(ToolKey).where(ToolKey.generation < key.generation).values(sealed_private_pem="")
            )
            session.execute(
                update(ToolKey).filter_by(generation=key.generation).values(sealed_private_pem=sealed)
            )

    def private_pem(self, key: ToolKey) -> str:
        return self._cipher.unseal(key.sealed_private_pem)

    def signer(self, registration: Registration) -> Signer:
        """The registration as pylti1p3 wants it, with the current key."""
        key = self.current()
        return (
            Signer()
            .set_issuer(registration.issuer)
            .set_client_id(registration.client_id)
            .set_tool_public_key(key.public_pem)
            .set_tool_private_key(self.private_pem(key))
        )

    def _stored(self) -> list[ToolKey]:
        in_date = or_(ToolKey.published_until.is_(None), ToolKey.published_until > now())
        with self._database.reading() as session:
            return list(session.scalars(select(ToolKey).where(in_date).order_by(ToolKey.generation.desc())))

    def _add(self, generation: int, overlap: timedelta) -> None:
        key = self._generate(generation)
        until = now() + overlap
        outlasting = or_(ToolKey.published_until.is_(None), ToolKey.published_until > until)
        # If another process made this generation first, its key serves as well as ours.
        with suppress(IntegrityError), self._database.writing() as session, session.begin():
            session.execute(
                update(ToolKey)
                .where(ToolKey.generation < generation, outlasting)
                .values(published_until=until)
            )
            session.add(key)
            session.flush()
            session.execute(delete(ToolKey).where(ToolKey.published_until <= now()))

    def _generate(self, generation: int) -> ToolKey:
        pem = serialization.Encoding.PEM
        key = rsa.generate_private_key(public_exponent=65537, key_size=KEY_BITS)
        private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo).decode()
        return ToolKey(
            generation=generation,
            kid=Signer.get_jwk(public)["kid"],
            public_pem=public,
            sealed_private_pem=self._cipher.seal(private.decode()),
        )
