"""Settles one file's suspects: one finding for each place, and fixes that can stand together."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import safety
from bot.engine.edits import Edit
from bot.engine.patterns import Placement
from bot.engine.rewrite import rewrite
from bot.engine.spelling import NoSafeFixError
from bot.engine.suspects import BROKEN, Docket, Suspect
from bot.engine.syntax import Node, Role
from bot.engine.terms import holes_in, walk_terms


def settle(suspects: Sequence[Suspect], docket: Docket) -> list[Suspect]:
    for suspect in suspects:
        _find_fix(suspect)
    kept = _applicable(list(suspects), docket)
    for suspect in kept:
        if suspect.rewrite and not _has_its_companions(suspect, kept):
            suspect.withdraw_fix("the examples changed more than this")
    return sorted(_distinct(kept), key=lambda each: (each.nodes[0].start, -each.nodes[-1].end))


def recheck(chosen: Sequence[Suspect]) -> None:
    """When only some findings are to be fixed, one may have lost another that it depends on."""
    for _ in chosen:
        dependent = [each for each in chosen if each.rewrite and each.needs_others]
        alone = [s for s in dependent if _obstacle(s, chosen) or not _has_its_companions(s, chosen)]
        for suspect in alone:
            suspect.withdraw_fix("it needs another change first")
        if all(each.rewrite for each in dependent):
            return


def _find_fix(suspect: Suspect) -> None:
    if suspect.pattern and suspect.match and not suspect.no_fix:
        try:
            suspect.rewrite = rewrite(suspect.pattern, suspect.match)
        except NoSafeFixError as cause:
            suspect.no_fix = str(cause)


def _applicable(suspects: list[Suspect], docket: Docket) -> list[Suspect]:
    """One fix may declare what another needs, or take away what would be left undefined."""
    while True:
        obstacles = [(each, why) for each in suspects if (why := _obstacle(each, suspects))]
        if not obstacles:
            return suspects
        for suspect, why in obstacles:
            suspects.remove(suspect)
            docket.clear(suspect.cause, suspect.nodes[0], why)


def _obstacle(suspect: Suspect, suspects: Sequence[Suspect]) -> str | None:
    pattern, match = suspect.pattern, suspect.match
    if pattern is None or match is None:
        return None
    place = match.nodes[0]
    for name in safety.missing_variables(pattern, match):
        providers = [
            other
            for other in suspects
            if other.pattern
            and other.match
            and name in safety.declared_by(other.pattern, other.match)
            and (other.nodes[0].enclosing_function or place.source.root).contains(place)
        ]
        if not providers:
            return "the new code needs a variable that does not exist here"
        suspect.needs_others = True
        if not any(each.rewrite for each in providers):
            suspect.withdraw_fix("it needs another change first")
    for use in safety.orphaned_uses(pattern, match):
        removers = [other for other in suspects if other is not suspect and _removes(other, use)]
        if not removers:
            return "the change takes away a variable that is still read here"
        suspect.needs_others = True
        if not any(each.rewrite for each in removers):
            suspect.withdraw_fix("it needs another change first")
    if safety.missing_members(pattern, match) and suspect.rewrite:
        suspect.withdraw_fix("the new member is not defined for this class")
    return None


def _removes(suspect: Suspect, node: Node) -> bool:
    return any(each.contains(node) for each in suspect.nodes) and not _carries(suspect, node)


def _carries(suspect: Suspect, node: Node) -> bool:
    """Whether the node is in a part of the suspect that its fix keeps."""
    pattern, match = suspect.pattern, suspect.match
    if pattern is None or match is None:
        return (
            suspect.nodes[0].role in (Role.ARGUMENTS, Role.PARAMETERS)
            and node is not suspect.nodes[0]
            and node.parent is not suspect.nodes[0]
        )
    if pattern.placement is not Placement.INSTEAD:
        return True
    holes = holes_in(pattern.before if pattern.after is None else pattern.after)
    return any(each.contains(node) for hole in holes for each in match.holes[hole.name])


def _has_its_companions(suspect: Suspect, suspects: Sequence[Suspect]) -> bool:
    """If every example came with another edit, this one alone would be half a fix."""
    pattern = suspect.pattern
    if pattern is None or pattern.known:
        return True
    own = {part for edit in pattern.edits for part in edit.parts or [edit]}

    def companions(edit: Edit) -> set[Edit]:
        return {other for part in edit.parts or [edit] for other in part.companions} - own

    theirs = [companions(edit) for edit in pattern.edits]
    if not all(theirs):
        return True
    statement = suspect.nodes[0].statement
    gists = set.intersection(*({other.gist for other in each} for each in theirs))
    words = {
        node.text
        for each in statement.siblings[max(statement.index - 1, 0) : statement.index + 2]
        for node in each.walk(into_blocks=False)
    }
    here = {node.text for node in statement.walk(into_blocks=False)}
    if gists and all(
        words.issuperset(come) if come else not here.issuperset(gone) for gone, come in gists
    ):
        return True  # they have been made here already, or have nothing to work on
    if (
        gists
        and all(gone and not here.issuperset(gone) for gone, _ in gists)
        and pattern.edits[0].gist[0]
        and len(pattern.edits) > 1
    ):
        return True
    suspect.needs_others = True
    everyone = set().union(*theirs)
    return any(
        other is not suspect
        and other.rewrite
        and other.nodes[0].statement.parent is statement.parent
        and abs(other.nodes[0].statement.index - statement.index) <= 2
        and (
            other.pattern is None
            or any(part in everyone for e in other.pattern.edits for part in e.parts or [e])
        )
        for other in suspects
    )


def _distinct(suspects: list[Suspect]) -> list[Suspect]:
    def merit(each: Suspect) -> tuple[object, ...]:
        pattern = each.pattern
        is_repeated = pattern is not None and (len(pattern.edits) > 1 or pattern.known is not None)
        size = len(list(walk_terms(pattern.before))) if pattern else 1
        size += each.nodes[0].role is Role.MEMBER
        is_whole = each.rewrite is not None
        return (
            is_whole,
            is_repeated,
            size if is_repeated or each.strength > BROKEN else 0,
            each.strength,
        )

    kept: list[Suspect] = []
    by_statement: dict[Node, list[Suspect]] = {}
    for suspect in sorted(suspects, key=merit, reverse=True):
        statements = {
            n
            for node in suspect.nodes
            for n in (node.statement, *node.ancestors())
            if n.is_statement
        }
        own = [node.statement for node in suspect.nodes]
        rivals = {other for each in statements for other in by_statement.get(each, ())}
        rival = next((other for other in rivals if _is_same_finding(suspect, other)), None)
        if rival is None:
            kept.append(suspect)
            for statement in own:
                by_statement.setdefault(statement, []).append(suspect)
        elif suspect.strength >= BROKEN > rival.strength:
            rival.reason = suspect.reason
    return kept


def _is_same_finding(one: Suspect, other: Suspect) -> bool:
    if one.rewrite and other.rewrite:
        pairs = [(a, b) for a in one.rewrite.splices for b in other.rewrite.splices]
        if any(
            a == b
            or (
                a.start == a.end == b.start == b.end
                and one.nodes == other.nodes
                and _same_title(one, other)
            )
            for a, b in pairs
        ):
            return True
    if one.pattern is None and one.nodes[0].role in (Role.ARGUMENTS, Role.PARAMETERS):
        return other.nodes[0].contains(one.nodes[0]) or other.nodes[0].parent is one.nodes[0]
    if other.pattern and other.pattern.placement is Placement.INTO and one.pattern:
        return False if one.pattern.placement is Placement.INTO else _removes(one, other.nodes[0])
    if one.nodes == other.nodes and all(
        s.pattern is None or s.pattern.placement is Placement.INSTEAD for s in (one, other)
    ):
        return True
    return _removes(other, one.nodes[0]) or _removes(one, other.nodes[0])


def _same_title(one: Suspect, other: Suspect) -> bool:
    from bot.engine.alignment import title_of

    titles = [
        title_of(s.pattern.edits[0].new[0]) if s.pattern and s.pattern.edits[0].new else ""
        for s in (one, other)
    ]
    return titles[0] == titles[1]
