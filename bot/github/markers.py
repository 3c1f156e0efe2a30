"""Data hidden at the end of what the App writes. Trust it only in the App's own text."""

from __future__ import annotations

import base64
import binascii
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rules_store.versioned import stamped, unstamped

MOST_MARKER_BYTES = 15_000
_MOST_UNPACKED_BYTES = 1_000_000


@dataclass(frozen=True)
class Marker:
    name: str
    version: int

    def holding(self, fields: Mapping[str, Any]) -> str:
        """Empty if the fields do not fit."""
        text = stamped(fields, self.version).encode()
        marker = f"<!-- {self.name}:{base64.b64encode(zlib.compress(text)).decode()} -->"
        fits = len(marker) <= MOST_MARKER_BYTES and len(text) <= _MOST_UNPACKED_BYTES
        return marker if fits else ""

    def read(self, body: str) -> dict[str, Any] | None:
        """None if the body has no marker, or one that an edit by hand has damaged."""
        # Only at the very end: quoted code further up may hold a look-alike.
        if not (match := re.search(rf"<!-- {self.name}:([A-Za-z0-9+/=]+) -->\s*\Z", body)):
            return None
        try:
            text = zlib.decompressobj().decompress(base64.b64decode(match[1]), _MOST_UNPACKED_BYTES)
            return unstamped(text.decode(), self.version, "a hidden marker")
        except (binascii.Error, zlib.error, UnicodeDecodeError, json.JSONDecodeError):
            return None
