"""What the detectors that compare text word by word have in common."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from textwrap import dedent

from bot.engine.change.analysis import Analysis
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Dismissal, Outcome, Passage
from bot.engine.detectors.exclusions.on_purpose import MARKED
from bot.engine.diff.corrections import Correction, Gist, Span, corrections_in
from bot.engine.diff.lines import LineDiff
from bot.engine.model.ids import short_id
from bot.engine.model.results import Fact, Kind, PatternSummary
from bot.engine.search.corpus import Corpus
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Source
from bot.engine.syntax.past import is_about_the_past, looks_back
from bot.engine.syntax.paths import is_document, is_line_marked_ignored, is_test
from bot.engine.syntax.tokens import is_comment

_MOST_HUNKS = 1_500
_WORD_LIST = re.compile(r"(?i)spell|typos|word_?list|dictionary|\.dic$")
_UNDERLINE = re.compile(rb"([=~^*+-])\1{2,}\s*$")


class Wording:
    """The pull request as corrections of text, and the text that they are looked for in."""

    def __init__(self, pull: PullRequest) -> None:
        self.pull = pull
        self.corpus = Corpus(pull)
        self._diffs = {each.new_path: each for each in pull.line_diffs}

    @cached_property
    def _current(self) -> list[LineDiff]:
        diffs = self.pull.line_diffs
        return [each for each in diffs if not is_about_the_past(each.new_path or each.old_path)]

    @cached_property
    def corrections(self) -> list[Correction]:
        if sum(len(each.hunks) for each in self._current) > _MOST_HUNKS:
            return []
        return [each for diff in self._current for each in self._by_the_author(diff)]

    def _by_the_author(self, diff: LineDiff) -> list[Correction]:
        found, authored = list(corrections_in(diff)), self.pull.as_authored(diff)
        if authored is diff:
            return found
        theirs = {(each.old.start, each.gist) for each in corrections_in(authored)}
        return [each for each in found if (each.old.start, each.gist) in theirs]

    @cached_property
    def alike(self) -> dict[Gist, list[Correction]]:
        found = defaultdict(list)
        for each in self.corrections:
            found[each.gist].append(each)
        return found

    @cached_property
    def outside_tests(self) -> list[Correction]:
        return [each for each in self.corrections if not is_test(each.diff.new_path)]

    @cached_property
    def variety(self) -> int:
        """How many different corrections it makes. The test that comes with a fix is not one."""
        return len({each.gist for each in self.outside_tests if not each.is_part})

    @cached_property
    def lines_changed(self) -> int:
        diffs = (each for each in self._current if not is_test(each.new_path or each.old_path))
        return sum(max(len(h.removed), len(h.added)) for each in diffs for h in each.hunks)

    def is_within(self, variety: int, lines: int) -> bool:
        return self.variety <= variety and self.lines_changed <= lines

    def touches(self, path: str) -> bool:
        return path in self._diffs

    def wrote(self, span: Span, lines_around: int = 0) -> bool:
        diff, place = self._diffs.get(span.file.path), span.place
        first, last = place.start_line - lines_around, place.end_line + lines_around
        hunks = diff.hunks if diff else ()
        return any(
            each.new_line <= last and first < each.new_line + len(each.added) for each in hunks
        )

    def is_prose(self, span: Span) -> bool:
        """In a document, a comment or a docstring. The span's file must be as in the head."""
        if is_prose_file(span.file.path) or is_comment(span.line):
            return True
        file = self.pull.head.text(span.file.path)
        at = span.lines.start if not span.words else max(span.own, key=lambda t: len(t.text)).start
        is_word = span.file.text[at : at + 1].isalnum()
        return isinstance(file, Source) and is_word and file.root.leaf_at(at) is None

    def left_on_purpose(self, span: Span) -> str:
        if is_line_marked_ignored(span.file, span.start):
            return MARKED
        if _WORD_LIST.search(span.file.path):
            return "a spelling checker's list"
        return "the text looks back" if looks_back(span.file, span.start) else ""

    def outcome(
        self,
        kind: Kind,
        subject: PatternSummary,
        fact: Fact,
        span: Span,
        *,
        replacement: bytes | None = None,
        doubt: str = "",
        why_not: str = "",
    ) -> Iterator[Outcome]:
        """Nothing if the project reads the file otherwise than the search did."""
        if why_not and not self.pull.options.explain:
            return  # spares parsing the file
        file = self.pull.head.text(span.file.path)
        if file and file.text == span.file.text:
            if is_heading(span):
                replacement = None  # links lead to it by its words
            shown = span if span.own else span.lines
            passage = Passage(kind, subject, fact, file, shown.start, shown.end, replacement, doubt)
            yield Dismissal(subject, passage, why_not) if why_not else passage


def is_heading(span: Span) -> bool:
    below = span.file.line_at(span.file.line_end(span.start))
    is_marked = span.line.startswith(b"#") or _UNDERLINE.match(below) is not None
    return is_marked and is_prose_file(span.file.path)


def is_prose_file(path: str) -> bool:
    """Of files without a suffix, `README` is, and `Makefile` and scripts are not."""
    name = posixpath.basename(path)
    is_list = name.startswith(("requirements", "constraints", "CMake")) or "requirements/" in path
    return is_document(path) and ("." in name or name.isupper()) and not is_list


@remembered
def wording_of(analysis: Analysis) -> Wording:
    return Wording(analysis.pull)


def summary_of(examples: Sequence[Correction]) -> PatternSummary:
    first, count = examples[0], len(examples)
    before = "" if first.adds_lines else _whole_lines(first.old)
    after = "" if first.removes_lines else _whole_lines(first.new)
    return PatternSummary(
        short_id("p", "text", *(plain(b" ".join(side)) for side in first.gist)),
        "",
        before,
        after,
        "made once here" if count == 1 else f"made {count} times here",
        tuple(each.new.place for each in examples),
        (plain(first.old.code), plain(first.new.code)),
    )


def _whole_lines(span: Span) -> str:
    file, lines = span.file, span.lines
    return dedent(plain(file.text[file.line_start(lines.start) : lines.end]))


def plain(text: bytes) -> str:
    return text.decode(errors="replace").replace("\r\n", "\n")
