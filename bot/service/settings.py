"""The service's settings, read from the environment once and checked before anything starts."""

from __future__ import annotations

import base64
import os
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from gidgethub.apps import get_jwt
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from redis.connection import parse_url

from bot.errors import UserError
from rules_store.storage import default_data_dir

GITHUB_COM_API_URL = "https://api.github.com"
_SECRET_VARIABLES = (
    "GITHUB_PRIVATE_KEY",
    "GITHUB_WEBHOOK_SECRET",
    "REDIS_URL",
    "SUPERPATTERN_METRICS_TOKEN",
)
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
# Each platform sets its variable in every process that it runs.
_PLATFORMS_THAT_WIPE_DISKS = {"DYNO": "Heroku", "RENDER": "Render", "FLY_APP_NAME": "Fly"}


class Settings(BaseSettings):
    """Each field is the variable of the same name, in capitals."""

    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True)

    github_app_id: int = Field(gt=0)
    github_private_key: SecretStr
    github_webhook_secret: SecretStr
    github_api_url: str = GITHUB_COM_API_URL
    redis_url: str | None = Field(default=None, repr=False)
    redis_verify_tls: bool = True
    port: int = Field(default=8000, ge=0, le=65535)
    superpattern_data_dir: Path = Field(default_factory=default_data_dir)
    superpattern_metrics_token: SecretStr | None = None
    # The defaults fit one process and its children into 450 MB.
    superpattern_jobs: int = Field(default=1, ge=1)
    superpattern_review_mb: int = Field(default=320, ge=1)
    superpattern_review_seconds: int = Field(default=180, ge=1)
    superpattern_fetch_mb: int = Field(default=500, ge=1)
    superpattern_cache_mb: int = Field(default=1000, ge=0)

    @property
    def store_url(self) -> str | None:
        url = self.redis_url
        if url and url.startswith("rediss://") and not self.redis_verify_tls:
            return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=none"
        return url

    @property
    def accepts_any_redis_certificate(self) -> bool:
        parts = urlsplit(self.store_url or "")
        demanded = parse_qs(parts.query).get("ssl_cert_reqs", ["required"])[0]
        return parts.scheme == "rediss" and demanded.lower() == "none"

    @field_validator("github_private_key")
    @classmethod
    def _as_pem_that_signs(cls, key: SecretStr) -> SecretStr:
        text = key.get_secret_value()
        try:
            pem = text.replace("\\n", "\n") if "-----" in text else base64.b64decode(text).decode()
            get_jwt(app_id="1", private_key=pem)
        except Exception:  # PyJWT and cryptography raise many kinds, with misleading messages
            raise ValueError(
                "must be the contents of the App's .pem file, as they are or in base64"
            ) from None
        return SecretStr(pem)

    @field_validator("github_webhook_secret")
    @classmethod
    def _not_blank(cls, secret: SecretStr) -> SecretStr:
        if not secret.get_secret_value().strip():
            raise ValueError("must not be blank")
        return secret

    @field_validator("github_api_url")
    @classmethod
    def _safe_for_tokens(cls, url: str) -> str:
        return safe_for_secrets(url, "https://HOST/api/v3")

    @field_validator("redis_url")
    @classmethod
    def _understood_by_redis(cls, url: str | None) -> str | None:
        try:
            if url is not None:
                parse_url(url)  # type: ignore[no-untyped-call]
        except ValueError:  # its message can quote a piece of the password
            raise ValueError("must be a redis://, rediss:// or unix:// address") from None
        return url


def safe_for_secrets(url: str, example: str) -> str:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in _LOOPBACK_HOSTS
    if not is_local and not (parts.scheme == "https" and parts.hostname):
        raise ValueError(f"must be an https:// address, such as {example}")
    return url


def take_settings(*, shares_store: bool) -> Settings:
    """Reads the settings, and removes the secrets from the environment that children inherit.

    `shares_store` is for a process that only receives or only works, and so needs another.
    """
    try:
        settings = Settings()
    except ValidationError as error:
        raise UserError(_describe(error)) from None
    if not settings.redis_url:
        _require_embedded_store_to_suffice(shares_store)
    for variable in _SECRET_VARIABLES:
        os.environ.pop(variable, None)
    return settings


def _require_embedded_store_to_suffice(shares_store: bool) -> None:
    if shares_store:
        raise UserError(
            "REDIS_URL is not set, and separate web and worker processes need it: "
            "set it, or run `superpattern serve` alone"
        )
    for variable, platform in _PLATFORMS_THAT_WIPE_DISKS.items():
        if variable in os.environ:
            raise UserError(
                f"REDIS_URL is not set, and {platform} wipes the disk that would hold the "
                "embedded store: add a Redis"
            )


def _describe(error: ValidationError) -> str:
    """Names each bad variable, and never its value."""
    return "; ".join(
        f"{str(problem['loc'][0]).upper()} is not set"
        if problem["type"] == "missing"
        else f"{str(problem['loc'][0]).upper()}: {problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors()
    )
