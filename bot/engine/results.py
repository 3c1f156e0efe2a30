"""What a review is given and what it returns: plain values that can cross a process boundary."""

from __future__ import annotations

from dataclasses import dataclass

from rules_store.record import PatternRecord


@dataclass(frozen=True)
class Options:
    include: tuple[str, ...] = ()  # gitignore-style; empty means every path
    exclude: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # "python", "javascript" (TypeScript too); empty means all
    ignored: frozenset[str] = frozenset()  # ids of patterns and findings to leave out
    only: frozenset[str] = frozenset()  # if given, ids of the only patterns and findings to keep
    with_fixes: bool = True  # counting places takes half the time without
    explain: bool = False  # also return the candidates that were dropped


@dataclass(frozen=True)
class Place:
    """Lines of the head's file, counted from 1, both ends included."""

    path: str
    start_line: int
    end_line: int
    class_name: str = ""
    function: str = ""

    @property
    def unit(self) -> str:
        """The enclosing function as people write it; empty at the top of a file."""
        return ".".join(name for name in (self.class_name, self.function) if name)


@dataclass(frozen=True)
class Unit:
    """A function or method, measured."""

    name: str
    start_line: int
    end_line: int
    lines_of_code: int
    mccabe: int


@dataclass(frozen=True)
class Change:
    """A pattern as a reader sees it."""

    id: str  # a letter, then letters and digits; the same across pushes and rebases
    language: str
    before: str  # one real example, dedented; may be empty or span lines
    after: str
    evidence: str  # a plain clause that quotes no code, such as "made 8 times here"
    examples: tuple[Place, ...]
    template: tuple[str, str]  # before and after, with holes
    record: PatternRecord | None = None  # None if it holds only in this pull request's context


@dataclass(frozen=True)
class Finding:
    id: str  # like a pattern's id; also survives moved lines
    pattern_id: str
    place: Place
    reason: str  # a plain clause that quotes no code
    code: str  # the place's whole lines, without the last line end
    fixed_code: str | None  # what replaces those lines ("" deletes them); None without a safe fix
    fix_stands_alone: bool = False  # replacing those lines is the whole fix, so it can be suggested
    unit: Unit | None = None  # the innermost function around the place
    is_broken: bool = False  # this pull request makes the place stop working


@dataclass(frozen=True)
class Dropped:
    """A pattern, or one candidate of it, that is not reported."""

    pattern_id: str
    place: Place | None
    reason: str


@dataclass(frozen=True)
class FixedFile:
    path: str
    before: bytes
    after: bytes  # with every finding's fix, imports included


@dataclass(frozen=True)
class Review:
    changes: tuple[Change, ...] = ()  # every pattern seen, with findings or without; best first
    findings: tuple[Finding, ...] = ()
    fixed_files: tuple[FixedFile, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()  # (path, cause) of files that could not be read
    limits_hit: tuple[str, ...] = ()  # if any, the review is partial; each names its limit
    dropped: tuple[Dropped, ...] = ()

    def findings_of(self, change: Change) -> list[Finding]:
        return [finding for finding in self.findings if finding.pattern_id == change.id]
