"""How a framework ties a use to a definition where no import or scope shows it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass


def _anywhere(path: str) -> str:
    return ""


@dataclass(frozen=True)
class Convention:
    """In `use` and `rival`, which are regular expressions, `NAME` stands for the name."""

    clue: bytes  # every file with such a definition has it
    definition: re.Pattern[bytes]  # with the group `name`
    use: str
    rival: str  # something else that would give the use a meaning
    spelt: Callable[[str], str] = str  # the defined name, as a use writes it
    reach: Callable[[str], str] = _anywhere  # from the defining path, how the using paths start
