"""What the author says the pull request is for. It is only ever compared with words of the code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

_MOST_CHARACTERS = 10_000  # of each message
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*[\n*-]")


@dataclass(frozen=True)
class Intent:
    messages: Sequence[str] = ()

    @cached_property
    def sentences(self) -> list[set[str]]:
        """The words of each, in lower case."""
        parts = (_SENTENCE_END.split(each[:_MOST_CHARACTERS].lower()) for each in self.messages)
        return [set(re.findall(r"\w+", part)) for message in parts for part in message]

    def names(self, *choices: Iterable[str]) -> bool:
        """Whether one sentence has a word of each of the choices."""
        wanted = [{word.lower() for word in each} for each in choices]
        return any(all(each & sentence for each in wanted) for sentence in self.sentences)
