"""Encrypts secrets before they are stored, with a key that is kept outside the database."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from pydantic import SecretStr


class DecryptionError(Exception):
    """The text was altered, or was sealed under another secret key or for another purpose."""


class Cipher:
    """Each purpose has its own derived key, so what is sealed for one cannot be passed off as another."""

    def __init__(self, secret_key: SecretStr, purpose: str) -> None:
        key = HKDF(SHA256(), 32, salt=None, info=purpose.encode()).derive(
            secret_key.get_secret_value().encode()
        )
        self._fernet = Fernet(urlsafe_b64encode(key))

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str:
        try:
            return self._fernet.decrypt(sealed.encode()).decode()
        except InvalidToken:
            raise DecryptionError("this was not sealed with the present MARKALIGN_SECRET_KEY") from None
