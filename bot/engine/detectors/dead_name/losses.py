"""A name that is gone, a place that still has it, and what excuses any such place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Dismissal, Passage
from bot.engine.detectors.dead_name.purposes import is_translation
from bot.engine.detectors.exclusions.on_purpose import MARKED
from bot.engine.model.ids import short_id
from bot.engine.model.results import Fact, Kind, PatternSummary, Place
from bot.engine.search.words import Mention
from bot.engine.syntax.past import is_about_the_past, looks_back
from bot.engine.syntax.paths import is_line_marked_ignored

LOOKS_BACK = "the text speaks of the past"
WRITTEN_HERE = "the pull request wrote this line"

_LINES_OF_AN_EXAMPLE = 8


@dataclass(frozen=True)
class Loss:
    old: str
    new: str  # empty unless the pull request shows what took its place
    fate: str  # such as "removed"; "renamed" or "moved" if there is a new name
    place: Place  # in the head if there is a new name, or else in the base
    is_in_head: bool = False  # the place is, though there is no new name

    @cached_property
    def fact(self) -> Fact:
        wording = f"{{0}} was {self.fate}{' to {1}' if self.new else ''} {{here}}"
        quotes = (self.old, self.new) if self.new else (self.old,)
        remainder = ("place still names it", "places still name it")
        return Fact(wording, quotes, self.place, not (self.new or self.is_in_head), remainder)

    @cached_property
    def summary(self) -> PatternSummary:
        id, sides = short_id("p", Kind.DEAD_NAME, self.old), (self.old, self.new)
        examples = () if self.fact.is_in_base else (self.place,)
        return PatternSummary(id, "", *sides, f"{self.fate} here", examples, sides)


@dataclass(frozen=True)
class Leftover:
    loss: Loss
    at: Mention
    fix: str = ""  # what to write there, if that is safe
    doubt: str = ""
    excuse: str = ""  # why the place is right as it is
    is_link: bool = False  # which is broken, whatever the sentence around it says
    is_broken: bool = False


def outcomes_of(leftovers: Iterable[Leftover], pull: PullRequest) -> Iterator[Passage | Dismissal]:
    diffs = {diff.new_path: diff for diff in pull.line_diffs}
    looked_back: dict[tuple[str, str], int] = {}  # the last line that did, by name and path
    for each in leftovers:
        file, start, loss = each.at.file, each.at.start, each.loss
        if not pull.files.is_reviewed(file.path) or is_translation(file.path):
            continue
        line, diff, key = file.line_of(start), diffs.get(file.path), (loss.old, file.path)
        # An example may follow the sentence that says how things once were.
        is_example = key in looked_back and 0 <= line - looked_back[key] <= _LINES_OF_AN_EXAMPLE
        if is_line_marked_ignored(file, start):
            excuse = MARKED
        elif is_about_the_past(file.path) if each.is_link else looks_back(file, start):
            excuse, looked_back[key] = LOOKS_BACK, line
        elif is_example and not each.is_link:
            excuse = LOOKS_BACK
        elif diff and diff.wrote(line) and not each.is_link:
            excuse = WRITTEN_HERE
        else:
            excuse = each.excuse
        yield Dismissal(loss.summary, _passage(each), excuse) if excuse else _passage(each)


def _passage(leftover: Leftover) -> Passage:
    loss, at = leftover.loss, leftover.at
    return Passage(
        Kind.DEAD_NAME,
        loss.summary,
        loss.fact,
        at.file,
        at.start,
        at.end,
        leftover.fix.encode() or None,
        leftover.doubt,
        leftover.is_broken and not leftover.doubt,
    )
