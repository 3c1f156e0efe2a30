"""Settles one file's suspects: which of them apply, and which fixes depend on others."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import variables
from bot.engine.edits import Edit
from bot.engine.interfaces import readers_of_renamed_member, would_break_callers
from bot.engine.judge import ENOUGH
from bot.engine.overlaps import distinct, removes
from bot.engine.patterns import Pattern
from bot.engine.pull_request import PullRequest
from bot.engine.rewrite import rewrite
from bot.engine.spelling import NoSafeFixError, UnfitPlaceError
from bot.engine.suspects import BROKEN, DISPUTED, Docket, Suspect
from bot.engine.syntax import Node

_NEEDS_ANOTHER = "it needs another change first"
_PART_OF_MORE = "the examples changed more than this"
# These reasons for having no fix also suggest that the place is not like the examples.
_DOUBTS = (_NEEDS_ANOTHER, _PART_OF_MORE, DISPUTED)
_SURE = ENOUGH + 6


def settle(suspects: Sequence[Suspect], pull: PullRequest, docket: Docket) -> list[Suspect]:
    for suspect in suspects:
        _find_fix(suspect, pull)
    kept = list(suspects)
    while obstacles := {each: why for each in kept if (why := _obstacle(each, kept))}:
        kept = [each for each in kept if each not in obstacles]
        for suspect, why in obstacles.items():
            docket.clear(suspect.cause, suspect.nodes[0], why)
    for suspect in kept:
        if suspect.rewrite and not _has_its_companions(suspect, kept):
            suspect.withdraw_fix(_PART_OF_MORE)
    doubtful = [s for s in kept if s.is_unfit or (s.no_fix in _DOUBTS and s.strength < _SURE)]
    for suspect in doubtful:
        docket.clear(suspect.cause, suspect.nodes[0], suspect.no_fix)
    kept = [each for each in kept if each not in doubtful] if doubtful else kept
    return sorted(distinct(kept), key=lambda each: (each.nodes[0].start, -each.nodes[-1].end))


def recheck(chosen: Sequence[Suspect]) -> None:
    """Takes away the fixes that depend on one which is not going to be made."""
    while dependent := [each for each in chosen if each.rewrite and each.needs_others]:
        for suspect in dependent:
            if _obstacle(suspect, chosen) or not _has_its_companions(suspect, chosen):
                suspect.withdraw_fix(_NEEDS_ANOTHER)
        if all(each.rewrite for each in dependent):
            return


def _find_fix(suspect: Suspect, pull: PullRequest) -> None:
    pattern, match = suspect.pattern, suspect.match
    if pattern is None or match is None or suspect.no_fix:
        return
    if suspect.strength < BROKEN and would_break_callers(pattern, match, pull):
        suspect.withdraw_fix("its callers would have to change too")
        return
    try:
        suspect.rewrite = rewrite(pattern, match)
    except NoSafeFixError as cause:
        suspect.withdraw_fix(str(cause))
        # A scan was asked for every place, and a broken one must be mended in some way.
        is_optional = bool(pattern.edits) and suspect.strength < BROKEN
        suspect.is_unfit = is_optional and isinstance(cause, UnfitPlaceError)


def _obstacle(suspect: Suspect, suspects: Sequence[Suspect]) -> str | None:
    """One fix may declare what another needs, or take away what would be left undefined."""
    pattern, match = suspect.pattern, suspect.match
    if pattern is None or match is None:
        return None
    for name in variables.missing_variables(pattern, match):
        if not _rely_on(suspect, [s for s in suspects if _declares(s, name, match.nodes[0])]):
            return "the new code needs a variable that does not exist here"
    for use in variables.orphaned_uses(pattern, match):
        if _rely_on(suspect, [s for s in suspects if s is not suspect and removes(s, use)]):
            continue
        is_in_body = any(node.contains(use) for node in match.nodes)
        is_shown = all(pattern.companions) or suspect.strength >= _SURE + 6
        if not (pattern.edits and is_shown and is_in_body):
            return "the change takes away a variable that is still read here"
        suspect.withdraw_fix("its body would have to change too, as the examples' did")
    readers = readers_of_renamed_member(pattern, match) if suspect.strength < BROKEN else []
    for use in (*readers, *variables.occurrences_renamed_together(pattern, match)):
        if not _rely_on(suspect, [each for each in suspects if removes(each, use)]):
            suspect.withdraw_fix("other code still reads the old name")
            suspect.is_unfit = use in readers and bool(pattern.edits)
    if not pattern.known and _adds_unused_variable(suspect, suspects):
        return "the change would add a variable that nothing here reads"
    return None


def _rely_on(suspect: Suspect, others: Sequence[Suspect]) -> bool:
    suspect.needs_others = True
    if others and not any(each.rewrite for each in others):
        suspect.withdraw_fix(_NEEDS_ANOTHER)
    return bool(others)


def _declares(suspect: Suspect, name: str, place: Node) -> bool:
    scope = suspect.nodes[0].enclosing_function or place.source.root
    if suspect.pattern is None or suspect.match is None or not scope.contains(place):
        return False
    return name in variables.declared_by(suspect.pattern, suspect.match)


def _has_its_companions(suspect: Suspect, suspects: Sequence[Suspect]) -> bool:
    """If every example came with another edit, this one alone would be half a fix."""
    pattern, statement = suspect.pattern, suspect.nodes[0].statement
    if pattern is None or pattern.holds_anywhere:
        return True
    is_renaming = pattern.edits and list(map(len, pattern.edits[0].gist)) == [1, 1]
    if not all(pattern.companions) or (is_renaming and suspect.strength >= BROKEN):
        return True
    if _needs_none_of(pattern.companions, pattern, statement):
        return True
    suspect.needs_others = True
    everyone = set().union(*pattern.companions)
    nearby = statement.siblings[max(statement.index - 2, 0) : statement.index + 3]
    return any(
        other.pattern is None or not everyone.isdisjoint(other.pattern.parts)
        for other in suspects
        if other is not suspect and other.rewrite and other.nodes[0].statement in nearby
    )


def _adds_unused_variable(suspect: Suspect, suspects: Sequence[Suspect]) -> bool:
    """The examples went on to use it, in code that this place is not going to get."""
    pattern, match = suspect.pattern, suspect.match
    assert pattern is not None and match is not None
    place, after = match.nodes[0], pattern.after or ()
    is_caught = pattern.is_wrapping and place.statement.kind == "try_statement"
    if not (place.is_statement or is_caught) or (
        pattern.is_beside and not place.enclosing_function
    ):
        return False
    used_here = [node.text for node in variables.names_in((*pattern.before, *after))]
    unused = {name for name in variables.declared_by(pattern, match) if used_here.count(name) == 1}
    for other in suspects if unused else ():
        if other.pattern and other.match and other.rewrite:
            unused -= variables.missing_variables(other.pattern, other.match)
    scope = place.enclosing_function if pattern.is_beside else place.parent
    return any(not place.source.identifiers(name, scope) for name in unused)


def _needs_none_of(companions: Sequence[set[Edit]], pattern: Pattern, statement: Node) -> bool:
    """Whether the other edits have been made here already, or have nothing to work on."""
    gists = set.intersection(*({edit.gist for edit in each} for each in companions))
    nearby = statement.siblings[max(statement.index - 1, 0) : statement.index + 2]
    around = {node.text for each in nearby for node in each.walk(into_blocks=False)}
    here = {node.text for node in statement.walk(into_blocks=False)}
    own_gone, own_come = pattern.edits[0].gist
    stands_alone = len(pattern.edits) > 1 and bool(own_gone)
    if any(set(gone) & set(own_come) for gone, _ in gists):
        return False  # the new code is made of what the other edit took
    if all(
        any(edit.is_kept(other.site) for other in each)
        for edit, each in zip(pattern.edits, companions, strict=True)
    ):
        return False  # what it carries over was changed every time

    def is_needless(gone: tuple[str, ...], come: tuple[str, ...]) -> bool:
        is_absent = not here.issuperset(gone)
        return around.issuperset(come) or (is_absent and stands_alone) if come else is_absent

    return bool(gists) and all(is_needless(*gist) for gist in gists)
