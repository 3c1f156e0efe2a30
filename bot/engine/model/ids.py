"""Ids that people type in commands. Stored ignores name them, so their inputs must not change."""

from __future__ import annotations

import hashlib
from base64 import b32encode


def short_id(letter: str, *parts: str) -> str:
    digest = hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).digest()
    return letter + b32encode(digest).decode().lower()[:6]
