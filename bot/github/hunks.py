"""Where GitHub accepts an inline suggestion. Its own patches decide: a local diff may differ."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from bot.engine.model.results import Finding

_HUNK_HEADER = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)")


def lies_in_a_hunk(finding: Finding, patches: Mapping[str, str]) -> bool:
    """Whether one unbroken stretch of the diff shows exactly the finding's lines.

    Comparing the text keeps a suggestion from overwriting any other code, and rules out CRLF files.
    """
    place = finding.place
    numbers = range(place.start_line, place.end_line + 1)
    return "\r" not in finding.code and any(
        [stretch.get(number) for number in numbers] == finding.code.split("\n")
        for stretch in _stretches(patches.get(place.path, ""))
    )


def _stretches(patch: str) -> Iterator[dict[int, str]]:
    """The head's lines by number, split at hunks and at deleted lines, which no range may span."""
    stretch: dict[int, str] = {}
    number = 0
    for line in patch.split("\n"):
        if line.startswith(("+", " ")):
            stretch[number] = line[1:]
            number += 1
            continue
        yield stretch
        stretch = {}
        if header := _HUNK_HEADER.match(line):
            number = int(header[1])
    yield stretch
