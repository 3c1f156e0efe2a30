"""JSON that carries its format version, so that an older release refuses what it would misread."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from rules_store.record import NewerFormatError


def stamped(fields: Mapping[str, Any], version: int) -> str:
    return json.dumps({"format": version, **fields}, separators=(",", ":"))


def unstamped(text: str, newest_readable: int, description: str) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(text)
    if (version := fields.pop("format")) > newest_readable:
        raise NewerFormatError(
            f"{description} has format {version}, and this release reads up to "
            f"{newest_readable}: upgrade Superpattern"
        )
    return fields
