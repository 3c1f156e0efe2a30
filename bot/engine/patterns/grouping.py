"""Groups the edits that are the same change, and makes a pattern of each group."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from bot.engine.diff.edits import Edit
from bot.engine.patterns.generalise import generalise, is_bare
from bot.engine.patterns.matching import Matcher
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Hole, Reference, holes_in, leaves_in
from bot.engine.symbols import names
from bot.engine.syntax.nodes import DEFINITIONS, Node, Role, title_of

_LARGEST_EDIT = 2_000  # bytes; larger ones do not recur
_DEEPEST_EDIT = 60
_BESIDE = (Placement.AFTER, Placement.BEFORE)
_CARRIED, _ANYTHING = "$", "_"


def is_learnable(edit: Edit) -> bool:
    if edit.moved or edit.size > _LARGEST_EDIT or _is_too_deep(edit):
        return False
    statements = [node for node in (*edit.old, *edit.new) if node.is_statement]
    definitions = [n for n in statements if (n.child("declaration") or n).role in DEFINITIONS]
    # A definition that comes or goes whole is new work, not a change of form.
    return not definitions or (
        bool(edit.old and edit.new) and any(n.role is Role.BLOCK for n in edit.kept)
    )


def _is_too_deep(edit: Edit) -> bool:
    level = [*edit.old, *edit.new] if edit.size > _DEEPEST_EDIT else []
    for _ in range(_DEEPEST_EDIT):
        level = [child for node in level if not edit.is_kept(node) for child in node.children]
        if not level:
            return False
    return True


def repeated_patterns(edits: Iterable[Edit]) -> list[Pattern]:
    """The patterns that have two examples or more, most examples first."""
    groups: dict[tuple[Placement, Hashable], list[Edit]] = defaultdict(list)
    for edit in edits:
        for placement in placements_for(edit):
            groups[placement, shape_of(edit, placement, exact=False)].append(edit)
    patterns = [
        pattern
        for (placement, _), group in groups.items()
        if len(group) > 1
        for pattern in _patterns_of(group, placement)
    ]
    patterns.sort(key=lambda each: (-len(each.edits), -len(leaves_in(each.before))))
    explained: set[Edit] = set()
    kept = []
    for pattern in patterns:  # an insertion has two neighbours, and one is enough
        if not explained.issuperset(pattern.edits):
            explained.update(pattern.edits)
            kept.append(pattern)
    return kept


def single_patterns(edit: Edit) -> list[Pattern]:
    found = (pattern_of([edit], placement) for placement in placements_for(edit))
    return [pattern for pattern in found if pattern]


def _patterns_of(edits: list[Edit], placement: Placement) -> Iterator[Pattern]:
    """The whole group if it agrees on what to write, or else each of its uniform parts."""
    whole = pattern_of(edits, placement)
    if whole and whole.after is not None:
        yield whole
        return
    parts: dict[Hashable, list[Edit]] = defaultdict(list)
    for edit in edits:
        parts[shape_of(edit, placement, exact=True)].append(edit)
    found = [pattern_of(part, placement) for part in parts.values() if 1 < len(part) < len(edits)]
    uniform = [pattern for pattern in found if pattern]
    yield from uniform
    if whole and not uniform and placement is Placement.INSTEAD and _is_named(whole):
        yield whole


def _is_named(pattern: Pattern) -> bool:
    """Whether the old form names something that every example stopped using."""
    gone = set.intersection(*(set(edit.gist[0]) for edit in pattern.edits))
    leaves = (leaf for leaf in leaves_in(pattern.before) if leaf.node.last_name in gone)
    return any(isinstance(leaf, Reference) or leaf.node.role is Role.LABEL for leaf in leaves)


def placements_for(edit: Edit) -> list[Placement]:
    if edit.old:
        return [Placement.INSTEAD]
    if edit.parent.role is not Role.BLOCK:
        return [Placement.INTO]
    follows = edit.index > 0 and (
        edit.new[-1].role is not Role.DECORATOR  # which belongs to what comes next
        or edit.parent.children[edit.index - 1].role is Role.DECORATOR
    )
    after = [Placement.AFTER] if follows else []
    before = [Placement.BEFORE] if edit.index < len(edit.parent.children) else []
    is_import = edit.parent.source.language.is_import
    return [each for each in after + before if not is_import(_start_of(edit, each))]


def _start_of(edit: Edit, placement: Placement) -> Node:
    if placement in _BESIDE:
        return edit.parent.children[edit.index - (placement is Placement.AFTER)]
    return edit.site


def pattern_of(edits: Sequence[Edit], placement: Placement) -> Pattern | None:
    """None unless the pattern matches each of its own examples."""
    edits = sorted(edits, key=_plainest_first)
    starts = [_start_of(edit, placement) for edit in edits]
    templates = generalise(edits, starts if placement in _BESIDE else ())
    if templates is None:
        return None
    before, after = templates.before, templates.after
    drops_argument = not edits[0].new and edits[0].parent.role is Role.ARGUMENTS
    if placement is Placement.INTO:
        before = (Hole(starts[0], "LIST", starts[0], kind=starts[0].kind),)
    elif is_bare(before) and not holes_in(after or ()) and not drops_argument:
        return None
    elif (
        placement in _BESIDE
        and not any(leaf.node.role is not Role.TOKEN for leaf in leaves_in(before))
        and not holes_in(before)
    ):
        return None  # a bare `return` says nothing of what belongs beside it
    matcher = Matcher(starts[0].source.project)
    examples = [match for start in starts if (match := matcher.match(before, start))]
    return (
        Pattern(before, after, placement, edits, examples) if len(examples) == len(edits) else None
    )


def _plainest_first(edit: Edit) -> tuple[int, str, int]:
    """Fixes take their layout from the first example."""
    lines = sum(node.code.count(b"\n") for node in edit.new)
    return lines, edit.site.source.path, edit.site.start


def shape_of(edit: Edit, placement: Placement, *, exact: bool) -> Hashable:
    """Equal for edits that may be one pattern. A loose shape has no locals or literals."""
    anchor, carried = _start_of(edit, placement), edit.carried
    if placement in _BESIDE:
        carried = {node.key for node in anchor.walk(into_blocks=False) if node.role is Role.NAME}

    def shape(node: Node, *, is_old: bool) -> Hashable:
        role, is_callee = node.role, node.is_first_in(Role.CALL)
        is_fixed = role in (Role.TOKEN, Role.LABEL, Role.KEYED) or (is_callee and is_old)
        if edit.is_kept(node) or (not is_fixed and node.key in carried):
            return _CARRIED
        if role in (Role.NAME, Role.MEMBER) and names.is_imported(node.leftmost):
            return names.symbol_of(node) or node.last_name
        if role in (Role.NAME, Role.LITERAL, Role.SELF):
            is_named = role is Role.NAME and (is_callee or not names.declarations_of(node))
            return node.text if exact or is_named else _ANYTHING
        if is_old and not exact and _is_detail(node, edit):
            return _ANYTHING
        inner = [shape(child, is_old=is_old) for child in node.children]
        if role in (Role.ARGUMENTS, Role.BLOCK, Role.PARAMETERS):  # a carried run has any length
            inner = [s for i, s in enumerate(inner) if not (i and s == inner[i - 1] == _CARRIED)]
        return (node.kind, node.text, *inner)

    old = _outline(anchor) if placement in _BESIDE else [shape(n, is_old=True) for n in edit.old]
    new = [shape(node, is_old=False) for node in edit.new]
    return anchor.source.language.name, tuple(old), tuple(new), _setting(edit)


def _is_detail(node: Node, edit: Edit) -> bool:
    """An argument that is deleted whole, and so may have been anything."""
    parent = node.parent
    if parent is None or node.role is Role.KEYED or (node in edit.old and edit.new):
        return False
    is_value = parent.role is Role.ARGUMENTS or (parent.role is Role.KEYED and node.index > 0)
    return is_value and not any(edit.key_of(n) in edit.carried for n in edit.nodes([node]))


def _outline(anchor: Node) -> Sequence[Hashable]:
    """What a statement does, without what it does it to."""
    nodes = list(anchor.walk(into_blocks=False))
    callees = [node.children[0].last_name for node in nodes if node.role is Role.CALL]
    labels = [node.text for node in nodes if node.role is Role.LABEL]
    return [anchor.kind, *(callees or labels)[:1]]


def _setting(edit: Edit) -> Hashable:
    """What edits must also share, where their own code says too little."""
    item, is_one_sided = (edit.old or edit.new)[0], not (edit.old and edit.new)
    holder = item if item.role is Role.ARGUMENTS else edit.parent
    is_positional = holder.role is Role.ARGUMENTS and item.role is not Role.KEYED
    if is_positional and (is_one_sided or holder is item) and holder.parent:
        return holder.parent.children[0].last_name, edit.index if edit.old else None
    if adds_return_type(edit):
        return names.name_of(item)  # an annotation fits only functions that do the same
    if holder.role is Role.PARAMETERS or (is_one_sided and holder.role is not Role.BLOCK):
        return holder.kind, title_of(item)
    return None


def adds_return_type(edit: Edit) -> bool:
    if not (edit.old and edit.new) or edit.site.role is not Role.FUNCTION:
        return False
    return edit.site.child("return_type") is None and edit.new[0].child("return_type") is not None
