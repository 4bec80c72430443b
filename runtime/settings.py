"""Every setting, read from `MARKALIGN_*` environment variables and checked at start."""

from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

LOOPBACK_HOSTS = frozenset({"localhost", "127.0.0.1", "::1"})


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MARKALIGN_", hide_input_in_errors=True)

    public_url: str = Field(description="The address at which browsers and LMSs reach the tool.")
    secret_key: SecretStr = Field(
        min_length=32, description="Encrypts the tool's private keys. Keep it apart from the database."
    )
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("markalign"),
        description="Holds the SQLite database and queue.",
    )
    database_url: SecretStr | None = Field(
        default=None, description="A PostgreSQL URL. Without one, SQLite in the data folder."
    )
    models_dir: Path | None = Field(
        default=None, description="A folder made by `markalign models --into`, for a closed network."
    )

    @field_validator("public_url")
    @classmethod
    def _is_a_secure_origin(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("give a scheme and a host with no path, such as https://marks.example.edu")
        if parts.scheme == "http" and parts.hostname not in LOOPBACK_HOSTS:
            raise ValueError("use https: plain http is accepted on loopback only")
        return f"{parts.scheme}://{parts.netloc}"

    @property
    def database(self) -> str:
        if self.database_url is None:
            return f"sqlite:///{self.data_dir / 'markalign.db'}"
        return self.database_url.get_secret_value()
