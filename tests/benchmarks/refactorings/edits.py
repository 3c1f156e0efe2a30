"""A refactoring as edits to bytes, and the choice of those that its author forgets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from tests.benchmarks.refactorings.projects import Files


@dataclass(frozen=True, order=True)
class Edit:
    path: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Use:
    """Edits that are made together. An `is_import` one is made if any other in its file is."""

    edits: tuple[Edit, ...]
    is_import: bool = False

    @property
    def path(self) -> str:
        return self.edits[0].path


@dataclass(frozen=True)
class Refactoring:
    kind: str
    subject: str
    definition: tuple[Edit, ...]
    uses: tuple[Use, ...]
    moved: tuple[str, str] | None = None

    def applied_to(self, files: Files, uses: Iterable[Use]) -> Files:
        result = dict(files)
        edits = {*self.definition, *(edit for use in uses for edit in use.edits)}
        for edit in sorted(edits, reverse=True):
            text = result[edit.path]
            result[edit.path] = text[: edit.start] + edit.text.encode("latin-1") + text[edit.end :]
        if self.moved:
            result[self.moved[1]] = result.pop(self.moved[0])
        return result

    def some_uses(self, random: Random) -> list[Use]:
        """At least one, and never all: those of some files, or some here and there."""
        paths = sorted({use.path for use in self.uses})
        proper = [use for use in self.uses if not use.is_import]
        if len(paths) > 1 and (len(proper) < 2 or random.random() < 0.6):
            own = {edit.path for edit in self.definition}
            paths.sort(key=lambda path: (path not in own, random.random()))
            done = paths[: random.randrange(1, len(paths))]
            return [use for use in self.uses if use.path in done]
        if len(proper) < 2:
            return []
        chosen = random.sample(proper, random.randrange(1, len(proper)))
        touched = {use.path for use in chosen}
        return chosen + [use for use in self.uses if use.is_import and use.path in touched]
