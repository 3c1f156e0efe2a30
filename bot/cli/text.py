"""Plain text for a terminal."""

from __future__ import annotations

import re
from typing import TextIO

# Control characters, halves of characters, and the marks that reverse the direction of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(line: str) -> str:
    """Repository text must not be able to move the cursor or start a line of its own."""
    return _UNPRINTABLE.sub("\ufffd", line)


def print_lines(text: str, file: TextIO | None = None) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=file)
