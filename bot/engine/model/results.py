"""What a review is given and what it returns: plain values that can cross a process boundary."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from rules_store.record import PatternRecord


class Kind(StrEnum):
    """Each is the work of one detector. Of two at the same place, the earlier one is reported."""

    BROKEN_USE = "broken-use"
    KNOWN_PATTERN = "known-pattern"
    SWEEP = "sweep"
    DEAD_NAME = "dead-name"
    COPY = "copy"
    ORPHAN = "orphan"
    STALE_VALUE = "stale-value"
    MISSING_ENTRY = "missing-entry"


@dataclass(frozen=True)
class Options:
    include: tuple[str, ...] = ()  # gitignore-style; empty means every path
    exclude: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # "python", "javascript" (TypeScript too); empty means all
    ignored: frozenset[str] = frozenset()  # kinds, and ids of patterns and places, to leave out
    # If given, the only patterns and places to keep. A hint is a finding if it is named here, or
    # if its pattern is and has nothing but hints.
    only: frozenset[str] = frozenset()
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
class Fact:
    """What a detector showed, in a sentence that its reader can check at `place`."""

    # Plain words, with `{0}`, `{1}` for the quotes and `{here}` for the link to the place.
    wording: str
    quotes: tuple[str, ...] = ()  # text from the repository
    place: Place | None = None
    is_in_base: bool = False  # the place is gone, and its lines are those of the merge base
    remainder: tuple[str, str] = ("place is left", "places are left")  # follows 1, and any other

    def worded(self, quote: Callable[[str], str] = "`{}`".format, here: str = "here") -> str:
        """A clause, with no capital and no full stop."""
        return self.wording.format(*map(quote, self.quotes), here=here)

    def remaining(self, count: int) -> str:
        return f"{count:,} {self.remainder[count != 1]}"


def literally(words: str) -> str:
    """For a fact's wording."""
    return words.replace("{", "{{").replace("}", "}}")


@dataclass(frozen=True)
class PatternSummary:
    """A pattern, or a changed definition, as a reader sees it."""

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
    """Or a hint, which has the same form."""

    id: str  # like a pattern's id; also survives moved lines
    pattern_id: str
    kind: Kind
    place: Place
    fact: Fact  # the same for all places that are reported on the same ground
    code: str  # the place's whole lines, without the last line end
    fixed_code: str | None  # what replaces those lines ("" deletes them); None without a safe fix
    fix_stands_alone: bool = False  # replacing those lines is the whole fix, so it can be suggested
    unit: Unit | None = None  # the innermost function around the place
    is_broken: bool = False  # this pull request makes the place stop working
    no_fix: str = ""  # why there is none, as a plain clause
    doubt: str = ""  # why it is only a hint, as a plain clause

    @property
    def reason(self) -> str:
        but = f", but {self.doubt}" if self.doubt else ""
        no_fix = f"; no fix, because {self.no_fix}" if self.no_fix else ""
        return self.fact.worded() + but + no_fix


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
class Coverage:
    """What a review looked at."""

    files: int = 0  # changed ones that were compared
    edits: int = 0
    patterns: int = 0  # repeated or known changes whose old form was searched for
    definitions: int = 0  # removed, renamed or changed ones whose uses were searched for


@dataclass(frozen=True)
class Review:
    patterns: tuple[PatternSummary, ...] = ()  # all, with findings or without; best first
    findings: tuple[Finding, ...] = ()
    hints: tuple[Finding, ...] = ()  # worth a look; never in `fixed_files`
    fixed_files: tuple[FixedFile, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()  # (path, cause) of files that could not be read
    limits_hit: tuple[str, ...] = ()  # if any, the review is partial; each names its limit
    dropped: tuple[Dropped, ...] = ()
    coverage: Coverage = Coverage()
    finished: tuple[PatternSummary, ...] = ()  # other changes of text, which left no place behind

    @property
    def changes_made(self) -> tuple[PatternSummary, ...]:
        return (*self.patterns, *self.finished)

    def findings_of(self, pattern: PatternSummary) -> list[Finding]:
        return [finding for finding in self.findings if finding.pattern_id == pattern.id]
