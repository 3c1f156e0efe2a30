"""The one App that is registered with the stand-in: its key, permissions and tokens."""

from __future__ import annotations

import itertools
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass

import jwt
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.github.manifest import EVENTS, PERMISSIONS, allows
from bot.sandbox.refusals import refusal, unprocessable

_TOKEN_SECONDS = 3600
_MOST_JWT_SECONDS = 600
_LAG_REFUSALS: tuple[tuple[type[web.HTTPError], str], ...] = (
    (web.HTTPNotFound, "Not Found"),
    (web.HTTPUnauthorized, "Bad credentials"),
    (web.HTTPForbidden, "Resource not accessible by integration"),
)


@dataclass
class Grant:
    repository_ids: frozenset[int]
    permissions: Mapping[str, str]
    expires_at: float
    known_from: float  # until then, the token has not reached every server

    def require(self, permission: str, level: str) -> None:
        if not allows(self.permissions, permission, level):
            error = refusal(web.HTTPForbidden, "Resource not accessible by integration")
            error.headers["X-Accepted-GitHub-Permissions"] = f"{permission}={level}"
            raise error


class RegisteredApp:
    id = 4242
    slug = "superpattern"
    login = f"{slug}[bot]"

    def __init__(self) -> None:
        key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self._public_key = key.public_key()
        self.private_key = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        ).decode()
        self.webhook_secret = secrets.token_hex(20)
        self.permissions = {key: each.level for key, each in PERMISSIONS.items()}
        self.accepted_permissions: dict[str, str] = {}  # if set, owners have yet to accept more
        self.events = list(EVENTS)
        self.suspended: set[int] = set()  # installations
        self.grants: dict[str, Grant] = {}
        self.token_lag = 0.0  # seconds
        self._lag_refusals = itertools.cycle(_LAG_REFUSALS)

    def require_jwt(self, request: web.Request) -> None:
        scheme, credential = _authorization(request)
        try:
            claims = jwt.decode(
                credential,
                self._public_key,
                algorithms=["RS256"],
                issuer=str(self.id),
                options={"require": ["exp", "iat"]},
            )
        except jwt.InvalidTokenError:
            raise refusal(web.HTTPUnauthorized, "A JSON web token could not be decoded") from None
        if scheme != "bearer" or claims["exp"] > time.time() + _MOST_JWT_SECONDS:
            raise refusal(web.HTTPUnauthorized, "The token must be a Bearer of 10 minutes at most")

    def issue_token(self, repository_ids: frozenset[int], permissions: Mapping[str, str]) -> str:
        if not all(allows(self.permissions, *wanted) for wanted in permissions.items()):
            raise unprocessable("The permissions requested are not granted to this installation.")
        token = f"ghs_{self.id}_" + ".".join(secrets.token_urlsafe(127) for _ in range(3))
        granted = {"metadata": "read", **(permissions or self.permissions)}
        now = time.time()
        self.grants[token] = Grant(
            repository_ids, granted, now + _TOKEN_SECONDS, now + self.token_lag
        )
        return token

    def grant_of(self, token: str) -> Grant:
        grant = self.grants.get(token)
        if grant is None or grant.expires_at <= time.time():
            raise refusal(web.HTTPUnauthorized, "Bad credentials")
        return grant

    def require_token(self, request: web.Request) -> Grant:
        scheme, credential = _authorization(request)
        return self.known_grant_of(credential if scheme in ("token", "bearer") else "")

    def known_grant_of(self, token: str) -> Grant:
        if (grant := self.grant_of(token)).known_from > time.time():
            raise refusal(*next(self._lag_refusals))
        return grant


def _authorization(request: web.Request) -> tuple[str, str]:
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    return scheme.lower(), credential
