"""What one fix needs from the others of its file.

One may declare a variable that another reads, or take away a use that would be left undefined.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.engine.diff.edits import Edit
from bot.engine.findings.drafts import Draft
from bot.engine.findings.interfaces import readers_of_renamed_member
from bot.engine.findings.overlaps import removes
from bot.engine.model.results import Kind
from bot.engine.patterns import variables
from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern
from bot.engine.syntax.nodes import Node


class Lack(Enum):
    """What it says of a place that a need cannot be met."""

    NOT_MISSED = auto()  # the change cannot be made here
    DOUBTFUL = auto()  # it is not quite like the examples
    NO_FIX = auto()


@dataclass(frozen=True)
class Need:
    providers: Sequence[Draft]
    lack: Lack
    why: str  # if there is no provider


def needs_of(draft: Draft, drafts: Sequence[Draft]) -> Iterator[Need]:
    pattern, match = draft.pattern, draft.match
    if pattern is None or match is None:
        return
    is_bound = draft.candidate.kind is Kind.BROKEN_USE
    for name in variables.missing_variables(pattern, match):
        declaring = [each for each in drafts if _declares(each, name, match.nodes[0])]
        yield Need(declaring, Lack.NOT_MISSED, "it needs a variable that does not exist here")
    for use in variables.orphaned_uses(pattern, match):
        removing = [each for each in drafts if each is not draft and removes(each, use)]
        is_in_body = any(node.contains(use) for node in match.nodes)
        if pattern.edits and is_in_body and (is_bound or all(pattern.companions)):
            yield Need(removing, Lack.DOUBTFUL, "its body would have to change too")
        else:
            yield Need(removing, Lack.NOT_MISSED, "it takes away a variable that is still read")
    for use in _changed_in_every_body(pattern, match):
        removing = [each for each in drafts if each is not draft and removes(each, use)]
        yield Need(removing, Lack.DOUBTFUL, "its body would have to change too")
    readers = [] if is_bound else readers_of_renamed_member(pattern, match)
    for use in (*readers, *variables.occurrences_renamed_together(pattern, match)):
        lack = Lack.NOT_MISSED if use in readers and pattern.edits else Lack.DOUBTFUL
        removing = [each for each in drafts if removes(each, use)]
        yield Need(removing, lack, "other code still reads the old name")
    if not pattern.known:
        for name in _unread_variables(pattern, match):
            reading = [each for each in drafts if _reads(each, name)]
            yield Need(reading, Lack.NOT_MISSED, "it would add a variable that nothing here reads")
    for edits in _companions_needed(pattern, draft.nodes[0].statement, is_bound=is_bound):
        yield Need(
            _making(edits, draft, drafts), Lack.DOUBTFUL, "the examples changed more than this"
        )


def _changed_in_every_body(pattern: Pattern, match: Match) -> list[Node]:
    """The words of the place's body that each example replaced in its own."""
    gists = [{each.gist for each in edit.inside} for edit in pattern.edits]
    gone = {word for gist in set.intersection(*gists) for word in gist[0]} if len(gists) > 1 else ()
    return [n for word in gone for top in match.nodes for n in top.source.leaves_with(word, top)]


def _declares(draft: Draft, name: str, place: Node) -> bool:
    scope = draft.nodes[0].enclosing_function or place.source.root
    if draft.pattern is None or draft.match is None or not scope.contains(place):
        return False
    return name in variables.declared_by(draft.pattern, draft.match)


def _reads(draft: Draft, name: str) -> bool:
    pattern, match = draft.pattern, draft.match
    return bool(pattern and match and name in variables.missing_variables(pattern, match))


def _unread_variables(pattern: Pattern, match: Match) -> list[str]:
    """Those that the new code declares, and the examples went on to use."""
    place = match.nodes[0]
    is_caught = pattern.is_wrapping and place.statement.kind == "try_statement"
    is_at_top = pattern.is_beside and not place.enclosing_function
    if not (place.is_statement or is_caught) or is_at_top:
        return []
    spelt = [node.text for node in variables.names_in((*pattern.before, *(pattern.after or ())))]
    scope = place.enclosing_function if pattern.is_beside else place.parent
    return [
        name
        for name in variables.declared_by(pattern, match)
        if spelt.count(name) == 1 and not place.source.identifiers(name, scope)
    ]


def _companions_needed(pattern: Pattern, statement: Node, *, is_bound: bool) -> list[set[Edit]]:
    """The other edits that every example came with, if they have work to do here too."""
    if pattern.holds_anywhere or not all(pattern.companions):
        return []
    own_gone, own_come = pattern.edits[0].gist
    if is_bound and len(own_gone) == len(own_come) == 1:
        return []  # a renaming is whole by itself
    everyone = set().union(*pattern.companions)
    gists = set.intersection(*({edit.gist for edit in each} for each in pattern.companions))
    is_inside = all(
        any(edit.is_kept(other.site) for other in each)
        for edit, each in zip(pattern.edits, pattern.companions, strict=True)
    )
    if not gists or is_inside:
        return [everyone]
    nearby = statement.siblings[max(statement.index - 1, 0) : statement.index + 2]
    around = {node.text for each in nearby for node in each.walk(into_blocks=False)}
    here = {node.text for node in statement.walk(into_blocks=False)}
    stands_alone = len(pattern.edits) > 1 and bool(own_gone)

    def is_needless(gone: tuple[str, ...], come: tuple[str, ...]) -> bool:
        """It has been made here already, or has nothing to work on."""
        if set(gone) & set(own_come) or set(come) & set(own_gone):
            return False  # one edit's new code is made of what the other took
        if gone and here.issuperset(gone):
            return False
        return around.issuperset(come) or (bool(gone) and stands_alone)

    needed = (gist for gist in sorted(gists) if not is_needless(*gist))
    return [{edit for edit in everyone if edit.gist == gist} for gist in needed]


def _making(edits: set[Edit], draft: Draft, drafts: Sequence[Draft]) -> list[Draft]:
    statement = draft.nodes[0].statement
    nearby = statement.siblings[max(statement.index - 2, 0) : statement.index + 3]
    return [
        other
        for other in drafts
        if other is not draft
        and other.nodes[0].statement in nearby
        and (other.pattern is None or not edits.isdisjoint(other.pattern.parts))
    ]
