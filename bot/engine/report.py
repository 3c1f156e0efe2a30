"""Turns the engine's nodes into the plain values of a review."""

from __future__ import annotations

import textwrap
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from bot.engine import names, splices
from bot.engine.definitions import Upheaval
from bot.engine.documents import Mention
from bot.engine.edits import Edit
from bot.engine.fixing import Fixed
from bot.engine.patterns import Pattern, Placement, short_id
from bot.engine.records import record_of
from bot.engine.results import Change, Finding, Place
from bot.engine.splices import Splice
from bot.engine.suspects import BROKEN, Cause, Suspect
from bot.engine.syntax import Node, Role, Source, walk_all
from bot.engine.terms import dedented
from bot.engine.units import unit_around

_LONGEST_SHOWN = 160  # bytes of an example's statement; of a longer one, only the edit is shown


def id_of(cause: Cause) -> str:
    if isinstance(cause, Pattern):
        return cause.id
    if cause.old is None:
        return short_id("p", "module", cause.old_path)
    old = cause.old
    return short_id("p", old.source.path, names.name_of(cause.owner), cause.name)


def place_of(node: Node, start: int | None = None, end: int | None = None) -> Place:
    source = node.source
    start, end = node.start if start is None else start, node.end if end is None else end
    function = (
        node
        if node.role is Role.FUNCTION and names.name_of(node)
        else names.named_function_around(node)
    )
    class_name = names.name_of(node.enclosing(Role.CLASS))
    last = source.line_of(max(end - 1, start))
    return Place(source.path, source.line_of(start), last, class_name, names.name_of(function))


def _span(suspect: Suspect) -> tuple[int, int]:
    """The code that the fix changes, or without a fix, the start of the match."""
    first, last, source = suspect.nodes[0], suspect.nodes[-1], suspect.nodes[0].source
    body = next((n for n in last.walk(into_blocks=False) if n.role is Role.BLOCK), None)
    start, end = first.start, last.end
    if body and body is not last:
        end = (
            len(source.text[: body.start + 1].rstrip())
            if not source.starts_line(body.start)
            else len(source.text[: body.start].rstrip())
        )
    is_long = source.line_of(end) - source.line_of(start) > 12
    if is_long and suspect.rewrite:
        start = end = min(each.start for each in suspect.rewrite.splices)
        start, end = max(source.line_start(start) - 1, first.start), min(end + 1, last.end)
    elif is_long:
        end = source.line_end(start)
    for change in suspect.rewrite.splices if suspect.rewrite else ():
        start, end = min(start, change.start), max(end, change.end)
    return start, end


def finding_ids(suspects: Sequence[Suspect]) -> list[str]:
    """For one file. From the code and its function, not its line, so that a finding may move."""
    seen: Counter[tuple[str, ...]] = Counter()
    fixed_twins = cache(_fixed_lines)
    ids = []
    for suspect in suspects:
        node = suspect.nodes[0]
        unit, line = place_of(node).unit, _squeezed_line(node)
        key = (id_of(suspect.cause), node.source.path, unit, line)
        seen[key] += 1
        # Equal lines are told apart by their order, which must hold when one of them is fixed.
        twins = fixed_twins(suspect.pattern, node.source)[unit, line] if suspect.pattern else []
        ids.append(short_id("f", *key, str(seen[key] + sum(at < node.start for at in twins))))
    return ids


def _squeezed_line(node: Node) -> str:
    return "".join(_line(node.source, node.start).split())


def _fixed_lines(pattern: Pattern, source: Source) -> dict[tuple[str, str], list[int]]:
    """Where the examples are, by their function and their line as it was."""
    found = defaultdict(list)
    for edit, example in pattern.examples_in[source]:
        key = place_of(edit.result).unit, _squeezed_line(example.nodes[0])
        found[key].append(edit.result.start)
    return found


def findings_of(
    suspects: Sequence[Suspect], ids: Mapping[Suspect, str], fixed: Fixed | None
) -> list[Finding]:
    """For one file. A suggestion replaces whole lines, so it cannot share one with another."""
    places = {suspect: place_of(suspect.nodes[0], *_span(suspect)) for suspect in suspects}
    lines = {suspect: range(p.start_line, p.end_line + 1) for suspect, p in places.items()}
    users = Counter(line for each in lines.values() for line in each)
    return [
        _finding(s, ids[s], places[s], fixed, is_alone=all(users[n] == 1 for n in lines[s]))
        for s in suspects
    ]


def _finding(
    suspect: Suspect, id: str, place: Place, fixed: Fixed | None, *, is_alone: bool
) -> Finding:
    source = suspect.nodes[0].source
    start, end = _span(suspect)
    first, last = source.line_start(start), source.line_end(max(end - 1, start))
    lines = source.text[first:last]
    fixed_code, stands_alone = None, False
    if suspect.rewrite and fixed:
        moved = (Splice(s.start - first, s.end - first, s.text) for s in suspect.rewrite.splices)
        fixed_code = _plain(splices.apply(lines, moved))
        drops_import = any(node.text in fixed.dropped_imports for node in walk_all(suspect.nodes))
        stands_alone = is_alone and not (
            suspect.rewrite.imports or drops_import or suspect.needs_others
        )
    reason = suspect.reason + (
        f"; no fix, because {suspect.no_fix}" if suspect.no_fix and not fixed_code else ""
    )
    cause, unit = id_of(suspect.cause), unit_around(suspect.nodes[0])
    code, is_broken = _plain(lines), suspect.strength >= BROKEN
    return Finding(id, cause, place, reason, code, fixed_code, stands_alone, unit, is_broken)


def finding_of_mention(mention: Mention) -> Finding:
    cause = id_of(mention.upheaval)
    reason = f"this example uses a name that this pull request {mention.upheaval.fate.value}"
    id = short_id("f", cause, mention.path, "".join(mention.code.split()), str(mention.repeat))
    return Finding(
        id, cause, Place(mention.path, mention.line, mention.line), reason, mention.code, None
    )


def _plain(lines: bytes) -> str:
    return lines.replace(b"\r\n", b"\n").removesuffix(b"\n").decode()


def change_of(cause: Cause) -> Change:
    return _of_pattern(cause) if isinstance(cause, Pattern) else _of_upheaval(cause)


def _of_pattern(pattern: Pattern) -> Change:
    count = len(pattern.edits)
    evidence = "made once here" if count == 1 else f"made {count} times here"
    if pattern.known and not count:
        sides = pattern.known.before, pattern.known.after
        return Change(
            pattern.id,
            pattern.language.name,
            *sides,
            pattern.known.origin or "a known change",
            (),
            sides,
            pattern.known,
        )
    if pattern.known:
        evidence += f"; {pattern.known.origin or 'a known change'}"
    places = sorted(
        (_place_of_edit(edit) for edit in pattern.edits), key=lambda p: (p.path, p.start_line)
    )
    before, after = _shown(min(pattern.edits, key=lambda each: each.size), pattern)
    template = (pattern.known.before, pattern.known.after) if pattern.known else pattern.template
    return Change(
        pattern.id,
        pattern.language.name,
        before,
        after,
        evidence,
        tuple(places),
        template,
        record_of(pattern, places),
    )


def _place_of_edit(edit: Edit) -> Place:
    if edit.new:
        return place_of(edit.new[0], edit.new[0].start, edit.new[-1].end)
    items = edit.new_parent.children
    near = items[min(edit.index, len(items) - 1)] if items else edit.new_parent
    return place_of(near, near.start, near.start)


def _shown(edit: Edit, pattern: Pattern) -> tuple[str, str]:
    """The edit with enough around it to be read."""
    old: Sequence[Node] = edit.old
    new: Sequence[Node] = edit.new
    if pattern.is_beside:
        anchor = _heading(pattern.examples[pattern.edits.index(edit)].nodes)
        added = _heading(new)
        return anchor, "\n".join(
            [anchor, added] if pattern.placement is Placement.AFTER else [added, anchor]
        )
    before, after = (
        (old[0].parent if old else edit.parent),
        (new[0].parent if new else edit.new_parent),
    )
    site = edit.site
    is_fragment = (
        not (old and new)
        or site.role in (Role.KEYED, Role.LITERAL, Role.ARGUMENTS, Role.PARAMETERS)
        or site.is_first_in(Role.CALL)
    )
    while is_fragment and before and after and before.role is not Role.BLOCK:
        if max(len(_heading([before])), len(_heading([after]))) > _LONGEST_SHOWN:
            break
        old, new = [before], [after]
        is_fragment = before.role in (Role.KEYED, Role.ARGUMENTS, Role.PARAMETERS)
        before, after = before.parent, after.parent
    return _heading(old, edit), _heading(new, edit)


def _heading(nodes: Sequence[Node], edit: Edit | None = None) -> str:
    """The code, up to a body that is not part of the change."""
    if not nodes:
        return ""
    last = nodes[-1]
    blocks = (n for n in last.walk(into_blocks=False) if n.role is Role.BLOCK and n is not last)
    body = next(
        (
            n
            for n in blocks
            if last.role in (Role.FUNCTION, Role.CLASS) or (edit and edit.is_kept(n))
        ),
        None,
    )
    return dedented(
        last.source.text[nodes[0].start : body.start if body else last.end].rstrip(), nodes[0]
    )


def _of_upheaval(upheaval: Upheaval) -> Change:
    old, new = upheaval.old, upheaval.new
    evidence = f"{upheaval.fate.value} here"
    if old is None:
        sides, language = (upheaval.old_path, upheaval.new_path), ""
        places: tuple[Place, ...] = (Place(upheaval.new_path, 1, 1),) if upheaval.new_path else ()
    else:
        sides, language = (
            (_declaration(old), _declaration(new) if new else ""),
            old.source.language.name,
        )
        places = (place_of(new),) if new else ()
    return Change(id_of(upheaval), language, *sides, evidence, places, sides)


def _declaration(name: Node) -> str:
    statement = name.statement
    shown = _heading([statement.child("declaration") or statement])
    return shown if len(shown) <= 2 * _LONGEST_SHOWN else _line(name.source, name.start)


def _line(source: Source, offset: int) -> str:
    return textwrap.dedent(_plain(source.text[source.line_start(offset) : source.line_end(offset)]))
