"""One edit of a function, followed into near copies that have names of their own."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.engine.change.analysis import Analysis
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.candidates import Candidate, Dismissal, Outcome
from bot.engine.detectors.copy.grounds import MAY_DIFFER
from bot.engine.detectors.exclusions import exclusion, other_form
from bot.engine.detectors.wording import wording_of
from bot.engine.diff.edits import Edit
from bot.engine.model.results import Fact, Kind
from bot.engine.patterns.context import Context, examples_of
from bot.engine.patterns.grouping import single_patterns
from bot.engine.patterns.pattern import Pattern
from bot.engine.search import twins
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.tokens import waits

_MOST_EDITS_OF_A_FIX = 3  # with more, the function was reworked, and has left its copies behind
_MOST_FIXES_FOLLOWED = 20
_ALL_BUT_SAME, _SAME_BUT_FOR_WAITING = 0.95, 0.9
_COPIES = ("near copy of it was not", "near copies of it were not")


def in_near_copies(analysis: Analysis) -> Iterator[Outcome]:
    pull, is_within = analysis.pull, wording_of(analysis).is_within
    if not is_within(variety=12, lines=60):
        return
    is_small = is_within(variety=6, lines=20)
    for edit in _lone_fixes(analysis.patterns, pull)[:_MOST_FIXES_FOLLOWED]:
        for pattern in single_patterns(edit)[:1]:
            if peculiarity := _peculiarity(edit):
                yield Dismissal(pattern, None, peculiarity)
                continue
            examples, name = examples_of(pattern), pattern.places[0].unit
            wording = "{0} was changed {here}" if name else "a function was changed {here}"
            fact = Fact(wording, (name,), pattern.places[0], remainder=_COPIES)
            for match in twins.twin_matches(pattern, pull):
                place = Context(pattern, match)
                why = other_form(place, examples, pull) or exclusion(place, examples, pull)
                if why := why or _own_way(place, pull):
                    yield Dismissal(pattern, place.first, why)
                else:
                    doubt = "" if is_small and _surely_needs(edit, place.first) else MAY_DIFFER
                    yield Candidate(Kind.COPY, pattern, fact, match.nodes, match, doubt=doubt)


def _surely_needs(edit: Edit, twin: Node) -> bool:
    """A copy may still need what was taken out, and a neighbour has a job of its own."""
    ours, theirs = (each.enclosing_function or each for each in (edit.site, twin))
    likeness = twins.likeness(ours, theirs) if edit.new else 0.0
    if waits(ours.code) != waits(theirs.code):
        return likeness >= _SAME_BUT_FOR_WAITING
    owners = {names.name_of(each.enclosing(Role.CLASS)) for each in (ours, theirs)}
    is_namesake = len(owners) == 2 and names.name_of(ours) == names.name_of(theirs)
    return likeness >= _ALL_BUT_SAME and (is_namesake or twin.source is not edit.result.source)


def _lone_fixes(patterns: Sequence[Pattern], pull: PullRequest) -> list[Edit]:
    repeated = {part for p in patterns for edit in p.edits for part in (edit, *edit.parts)}
    everything = [edit for diff in pull.diffs.values() for edit in diff.smallest]
    counts = Counter(edit.site.enclosing_function for edit in everything)
    inner = {part for edit in pull.edits for part in edit.parts}
    return [
        edit
        for edit in pull.edits
        if edit not in inner
        and repeated.isdisjoint((edit, *edit.parts))
        and edit.site.enclosing_function
        and not is_test(edit.parent.source.path)  # tests are copied so as to differ
        and counts[edit.site.enclosing_function] <= _MOST_EDITS_OF_A_FIX
    ]


def _peculiarity(edit: Edit) -> str:
    """Why the edit is its own function's affair, if it is."""
    site = edit.site
    is_of_signature = site.role is Role.PARAMETERS or site.field in ("name", "return_type")
    if is_of_signature or site.enclosing(Role.PARAMETERS):
        return "a copy has its own signature"
    class_ = site.enclosing(Role.CLASS)
    own_names = f"{names.name_of(class_)} {posixpath.basename(site.source.path)}".lower()
    is_swap = list(map(len, edit.gist)) == [1, 1]
    if is_swap and len(edit.gist[1][0]) > 3 and edit.gist[1][0].lower() in own_names:
        return "it had kept the name of what it was copied from"
    if any(label.siblings[0].role is Role.SELF for label in _labels_added_by(edit)):
        return "a new member is a new feature, which copies do not need"
    has_text = any(node.kind == "text" for node in edit.nodes(edit.new))
    if not edit.old and has_text and edit.new[0].is_statement and _is_call(edit.new[0]):
        return "one more option, route or message is not a fix"
    is_value = all(node.role is Role.LITERAL for node in (*edit.old, *edit.new))
    return "a copy has its own values" if is_value else ""


def _is_call(statement: Node) -> bool:
    return [child.role for child in statement.children] == [Role.CALL]


def _labels_added_by(edit: Edit) -> list[Node]:
    """Those that the file did not have."""
    labels = (node for node in edit.nodes(edit.new) if node.role is Role.LABEL)
    return [node for node in labels if not edit.site.source.identifiers(node.text)]


def _own_way(place: Context, pull: PullRequest) -> str | None:
    if is_test(place.first.source.path):
        return "a test has its own copy on purpose"
    function = place.first.enclosing_function
    if pull.wrote(place.match.nodes) or (function and pull.edits_within(function)):
        return "this pull request changed the copy in its own way"
    return None
