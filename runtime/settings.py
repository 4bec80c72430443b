"""Every setting, read from `MARKALIGN_*` environment variables and checked at start.

`make docs` copies the descriptions into the manual.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal
from urllib.parse import SplitResult, urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

LOOPBACK_HOSTS = frozenset({"localhost", "127.0.0.1", "::1"})
_PLAIN_ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[\w.~%:/-]*)?", re.ASCII)


class LanguageModelSettings(BaseSettings):
    """Apart from the rest, since `score` and `evaluate` can use them without an install."""

    model_config = SettingsConfigDict(
        env_prefix="MARKALIGN_", env_ignore_empty=True, hide_input_in_errors=True
    )

    language_model_url: str | None = Field(
        default=None,
        description="The OpenAI-compatible address of [your own language model](language-model.md), such as "
        "`https://llm.example.edu/v1`. **Students' answers are sent to it.** Plain `http` is accepted on "
        "loopback only.",
    )
    language_model_name: str | None = Field(
        default=None, description="The model's name at that address. Required with it."
    )
    language_model_key: SecretStr | None = Field(
        default=None, description="Sent to that address as a bearer token, if it needs one."
    )
    language_model_seconds: int = Field(
        default=60, ge=1, le=600, description="How long the language model may take over one answer."
    )

    @field_validator("language_model_url")
    @classmethod
    def _is_a_plain_secure_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if not _PLAIN_ADDRESS.fullmatch(url):
            raise ValueError("give an address with no password or query, such as https://llm.example.edu/v1")
        _require_https(urlsplit(url))
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("language_model_name")
    @classmethod
    def _comes_with_the_address(cls, name: str | None, given: ValidationInfo) -> str | None:
        if given.data.get("language_model_url") and not name:
            raise ValueError("name the model to ask at MARKALIGN_LANGUAGE_MODEL_URL")
        return name

    @field_validator("language_model_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("a key has only ASCII letters, digits and punctuation, with no spaces")
        return key


class Settings(LanguageModelSettings):
    public_url: str = Field(
        description="Where browsers and LMSs reach the tool, such as `https://marks.example.edu`. No path. "
        "Plain `http` is accepted on loopback only."
    )
    secret_key: SecretStr = Field(
        min_length=32,
        description="Make one with `openssl rand -hex 32`. It encrypts the tool's private keys, so keep it "
        "apart from the database and its backups. [Changing it](operations.md#keys).",
    )
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("markalign"),
        description="Holds the SQLite database and queue. Use a local disk, not a network share. Without it, "
        "your user's data folder, such as `~/.local/share/markalign`.",
    )
    database_url: SecretStr | None = Field(
        default=None,
        description="`postgresql://USER:PASSWORD@HOST/DATABASE`. The queue then lives there too. Without it, "
        "SQLite.",
    )
    models_dir: Path | None = Field(
        default=None,
        description="A folder filled by `markalign models --into`. When it is set, nothing is downloaded. "
        "Without it, Hugging Face's cache.",
    )
    scoring: Literal["auto", "quick"] = Field(
        default="auto",
        description="`quick` leaves out the [close reading](operations.md#the-close-reading) and its large "
        "model, for a small machine. Proposals are then less accurate.",
    )
    web_processes: int = Field(
        default=2, ge=1, le=64, description="Web processes that `serve` starts. About one for each core."
    )
    web_threads: int = Field(default=8, ge=1, le=16, description="Requests that each process serves at once.")
    metrics_token: SecretStr | None = Field(
        default=None,
        min_length=16,
        description="Opens `/metrics` to a client that sends it as a bearer token.",
    )
    retention_days: int | None = Field(
        default=None,
        ge=30,
        le=36500,
        description="Erase a course's students this many days after its last launch. See "
        "[privacy](privacy.md).",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="At `info`, each request has a line."
    )

    @field_validator("database_url")
    @classmethod
    def _is_postgresql(cls, url: SecretStr | None) -> SecretStr | None:
        with suppress(ArgumentError, ValueError):
            if not url or make_url(url.get_secret_value()).get_backend_name() in ("postgresql", "postgres"):
                return url
        raise ValueError("give postgresql://USER:PASSWORD@HOST/DATABASE, or leave it unset for SQLite")

    @field_validator("public_url")
    @classmethod
    def _is_a_secure_origin(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("give a scheme and a host with no path, such as https://marks.example.edu")
        _require_https(parts)
        return f"{parts.scheme}://{parts.netloc}"

    @property
    def sqlite_file(self) -> Path:
        return self.data_dir / "markalign.db"

    @property
    def database(self) -> str:
        if self.database_url is None:
            return f"sqlite:///{self.sqlite_file}"
        return self.database_url.get_secret_value()


def _require_https(address: SplitResult) -> None:
    if address.scheme == "http" and address.hostname not in LOOPBACK_HOSTS:
        raise ValueError("use https: plain http is accepted on loopback only")
