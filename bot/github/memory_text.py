"""What a review says about memory and the settings, besides its findings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.github.markdown import fenced, paragraphs, short_code, visible
from bot.knowledge.pattern_files import Mistake
from bot.words import clipped, counted

_MOST_IDS = 3
_MOST_MISTAKES = 10
_MOST_MISTAKE_BYTES = 300


@dataclass(frozen=True)
class Asides:
    deferred: Mapping[str, int] = field(default_factory=dict)  # places, by pattern id
    mistakes: Sequence[Mistake] = ()  # in the default branch's pattern files
    settings_mistake: str = ""
    idle_paths: Sequence[str] = ()  # entries of the settings or a pattern that match no file
    includes_nothing: bool = False

    @property
    def settings_text(self) -> str:
        idle = ", ".join(short_code(_within_bytes(visible(each))) for each in self.idle_paths[:5])
        more = f" and {len(self.idle_paths[5:]):,} more" if self.idle_paths[5:] else ""
        return paragraphs(
            "Reviewed under the last settings that had no mistake." * bool(self.settings_mistake),
            self.settings_mistake and mistake_text(self.settings_mistake),
            idle and f"No file matches these paths of the settings or pattern files: {idle}{more}.",
        )

    @property
    def deferred_clause(self) -> str:
        return f"{counted(sum(self.deferred.values()), 'place')} left at an earlier merge"

    @property
    def mistakes_clause(self) -> str:
        return f"{counted(len(self.mistakes), 'mistake')} in the pattern files"

    @property
    def deferred_line(self) -> str:
        if not self.deferred:
            return ""
        ids = sorted(self.deferred, key=lambda id: (-self.deferred[id], id))[:_MOST_IDS]
        command = short_code(" ".join(["/superpattern fix", *ids]))
        return f"Not listed again: {self.deferred_clause}. To fix here too: {command}."

    @property
    def mistakes_text(self) -> str:
        if not self.mistakes:
            return ""
        lines = [_within_bytes(visible(str(each))) for each in self.mistakes[:_MOST_MISTAKES]]
        unlisted = len(self.mistakes) - len(lines)
        return paragraphs(
            "These patterns on the default branch are left out until they are mended. "
            "The others work.",
            fenced("\n".join(lines), "text"),
            f"`superpattern patterns test` lists {unlisted:,} more." if unlisted else "",
        )


def mistake_text(mistake: str) -> str:
    return paragraphs(
        "Please mend the settings file on the default branch:",
        fenced(_within_bytes(visible(mistake)), "text"),
    )


def _within_bytes(line: str) -> str:
    fitting = line.encode()[:_MOST_MISTAKE_BYTES].decode(errors="ignore")
    return clipped(line, len(fitting))
