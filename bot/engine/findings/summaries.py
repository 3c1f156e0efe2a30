"""A pattern or a changed definition, as a reader sees it."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.change.definitions import Upheaval
from bot.engine.detectors.candidates import Subject
from bot.engine.diff.edits import Edit
from bot.engine.model.results import PatternSummary, Place
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.records import record_of
from bot.engine.patterns.terms import dedented
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node, Role

_LONGEST_SHOWN = 160  # bytes of an example's statement; of a longer one, only the edit is shown
_MOST_LINES = 5


def summary_of(subject: Subject) -> PatternSummary:
    if isinstance(subject, Pattern):
        return _of_pattern(subject)
    return _of_upheaval(subject) if isinstance(subject, Upheaval) else subject


def _of_pattern(pattern: Pattern) -> PatternSummary:
    known, count, language = pattern.known, len(pattern.edits), pattern.language.name
    template = (known.before, known.after) if known else pattern.template
    made = "made once here" if count == 1 else f"made {count} times here" * bool(count)
    evidence = "; ".join(filter(None, [made, (known.origin or "a known change") if known else ""]))
    if not count:
        return PatternSummary(pattern.id, language, *template, evidence, (), template, known)
    sides = _shown(min(pattern.edits, key=lambda each: each.size), pattern)
    record = record_of(pattern, pattern.places)
    return PatternSummary(pattern.id, language, *sides, evidence, pattern.places, template, record)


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


def _of_upheaval(upheaval: Upheaval) -> PatternSummary:
    old, new = upheaval.old, upheaval.new
    evidence = f"{upheaval.fate.value} here"
    if old is None:
        sides, language = (upheaval.old_path, upheaval.new_path), ""
        places: tuple[Place, ...] = (Place(upheaval.new_path, 1, 1),) if upheaval.new_path else ()
    else:
        sides = _declaration(old, new), _declaration(new, old) if new else ""
        language = old.source.language.name
        places = (place_of(new),) if new else ()
    return PatternSummary(upheaval.id, language, *sides, evidence, places, sides)


def _declaration(name: Node, other: Node | None) -> str:
    """Of a long one, the line of its name, and the few lines that the other version lacks."""
    shown, counterpart = _whole_declaration(name), _whole_declaration(other) if other else ""
    if max(len(shown), len(counterpart)) <= 2 * _LONGEST_SHOWN:
        return shown
    first = name.source.line_at(name.start).strip().decode()
    kept = {first, *map(str.strip, (counterpart or shown).splitlines())}
    changed = [line for line in shown.splitlines() if line.strip() not in kept]
    return "\n".join([first, *changed[:_MOST_LINES]])


def _whole_declaration(name: Node) -> str:
    return _heading([name.statement.child("declaration") or name.statement])
