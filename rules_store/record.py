"""A known pattern as it is stored: source text with holes, never a grammar's node names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from itertools import accumulate
from typing import Any

FORMAT_VERSION = 1
CATALOG_ORIGIN = "a known library migration"
_REVERSALS_THAT_RETIRE = 2  # places


class NewerFormatError(ValueError):
    """The data was written by a later release."""


@dataclass(frozen=True)
class Instance:
    """A place where the pattern was applied."""

    project: str = ""
    commit: str = ""
    time: str = ""
    author: str = ""
    file: str = ""
    class_name: str = ""
    method: str = ""
    line: int = 0

    @property
    def unit(self) -> tuple[str, str, str]:
        return self.file, self.class_name, self.method


@dataclass(frozen=True)
class Example:
    """A whole small file, before and after the change."""

    before: str
    after: str


@dataclass(frozen=True)
class Landing:
    """A commit of the repository's own history that made the change."""

    commit: str
    time: int  # of the commit, in seconds since the epoch
    count: int  # of the places that it changed
    pull_number: int = 0
    ends_old_form: bool = False  # it removed or deprecated something that the old form uses


@dataclass(frozen=True)
class PatternRecord:
    """`$A` in a template stands for one piece of code, and `$$$A` for any number in a list."""

    id: str
    language: str
    before: str
    after: str
    imports: str = ""  # statements that bind the names which the templates use
    words: tuple[str, ...] = ()  # code that lacks one of these cannot match
    paths: tuple[str, ...] = ()  # gitignore-style globs of where it applies; empty means everywhere
    reason: str = ""
    origin: str = ""  # where it came from, as a review cites it
    non_data_size: int = 0
    instances: tuple[Instance, ...] = ()
    stated_frequency: int = 0  # an imported page's own figure, which may not be what it lists
    examples: tuple[Example, ...] = ()
    counter_examples: tuple[str, ...] = ()
    landings: tuple[Landing, ...] = ()  # oldest first; it applies only downstream of one
    reversals: tuple[Landing, ...] = ()  # later commits that undid it, or ended its new form
    # Its templates may be fragments, or name locals, or be everyday code. They mean something
    # only beside an edit that is like them, so it is never listed, exported or scanned for.
    needs_context: bool = False
    positions: tuple[str, ...] = ()  # of such a record: what its instances were there for
    callees: tuple[str, ...] = ()  # and the names of the calls that they were arguments of
    is_also_given: bool = False  # besides its landings, it was imported or written by hand
    is_remembered: bool = False  # a maintainer asked that the old form stay away

    @property
    def frequency(self) -> int:
        return self.stated_frequency or len(self.instances)

    @property
    def is_shipped(self) -> bool:
        return self.origin == CATALOG_ORIGIN

    @property
    def holds_on_every_branch(self) -> bool:
        return self.is_also_given or not self.landings

    @property
    def is_kept_away(self) -> bool:
        """Once no place has its old form, that must not come back."""
        is_ended = any(landing.ends_old_form for landing in self.landings)
        return not self.needs_context and (self.is_remembered or is_ended)

    @property
    def is_retired(self) -> bool:
        """Its new form is gone, or it was lately undone more than made, beyond one exception."""
        last = max((each.time for each in self.landings), default=0)
        if any(each.ends_old_form and each.time > last for each in self.reversals):
            return True
        events = [(each.time, each.count) for each in self.reversals]
        events += [(each.time, -each.count) for each in self.landings]
        surpluses = accumulate(count for _, count in sorted(events, reverse=True))
        return any(surplus >= _REVERSALS_THAT_RETIRE for surplus in surpluses)

    def to_data(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **_stated(self)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> PatternRecord:
        fields = dict(data)
        if (version := fields.pop("format")) > FORMAT_VERSION:
            raise NewerFormatError(
                f"pattern {fields.get('id')} has format {version}, and this release reads up to "
                f"{FORMAT_VERSION}: upgrade Superpattern"
            )
        for name in ("words", "paths", "counter_examples", "positions", "callees"):
            fields[name] = tuple(fields.get(name, ()))
        fields["instances"] = tuple(Instance(**each) for each in fields.get("instances", ()))
        fields["examples"] = tuple(Example(**each) for each in fields.get("examples", ()))
        for name in ("landings", "reversals"):
            fields[name] = tuple(Landing(**each) for each in fields.get(name, ()))
        return cls(**fields)


def _stated(value: Any) -> Any:
    """As plain data, without the fields that have their default."""
    if isinstance(value, tuple):
        return [_stated(each) for each in value]
    if not is_dataclass(value):
        return value
    fields = vars(value).items()
    return {name: _stated(v) for name, v in fields if v != getattr(type(value), name, None)}
