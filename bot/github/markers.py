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
        if (packed := self._packed_in(body)) is None:
            return None
        try:
            text = zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_UNPACKED_BYTES)
            return unstamped(text.decode(), self.version, "a hidden marker")
        except (binascii.Error, zlib.error, UnicodeDecodeError, json.JSONDecodeError):
            return None

    def _packed_in(self, body: str) -> str | None:
        """Someone may have added text after it. Quoted code may hold a look-alike."""
        form = re.compile(rf"<!-- {self.name}:([A-Za-z0-9+/=]+) -->")
        if not (matches := list(form.finditer(body))):
            return None
        if not body[matches[-1].end() :].strip():
            return matches[-1][1]
        outside_code = [packed for html in _html_in(body) for packed in form.findall(html)]
        return outside_code[-1] if outside_code else None


def _html_in(body: str) -> list[str]:
    from markdown_it import MarkdownIt  # the command line loads this file, and never reads a marker

    tokens = (each for block in MarkdownIt().parse(body) for each in block.children or [block])
    return [each.content for each in tokens if each.type.startswith("html_")]
