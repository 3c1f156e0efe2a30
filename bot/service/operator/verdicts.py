"""The result of one of `doctor`'s checks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    level: Literal["ok", "warning", "error"]
    subject: str
    finding: str
    remedy: str = ""
