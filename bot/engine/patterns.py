"""Groups edits that are the same change, and makes a pattern of each group."""

from __future__ import annotations

import hashlib
from base64 import b32encode
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from bot.engine import names
from bot.engine.alignment import title_of
from bot.engine.edits import Edit
from bot.engine.generalise import generalise, is_bare
from bot.engine.language import Language
from bot.engine.matching import Match, Matcher
from bot.engine.syntax import DEFINITIONS, Node, Role
from bot.engine.terms import Hole, Reference, Term, Tree, holes_in, leaves_in, template_text
from rules_store.record import PatternRecord

_LARGEST_EDIT = 2_000  # bytes; larger ones do not recur


class Placement(Enum):
    """Where the after side goes, in relation to what the before side matched."""

    INSTEAD = auto()
    AFTER = auto()
    BEFORE = auto()
    INTO = auto()  # the before side is the list that gains an item


@dataclass(eq=False)
class Pattern:
    before: tuple[Term, ...]
    after: tuple[Term, ...] | None  # None if each example wrote something else
    placement: Placement
    edits: list[Edit]
    examples: list[Match]  # the before side, matched at each edit
    known: PatternRecord | None = None

    @property
    def language(self) -> Language:
        return self.before[0].node.source.language

    @cached_property
    def is_respelling(self) -> bool:
        """The same things under other names, as from `mark.slow` to `pytest.mark.slow`."""
        old, new = (
            [t for t in leaves_in(s) if isinstance(t, Reference)]
            for s in (self.before, self.after or ())
        )
        project = self.before[0].node.source.project
        return any(
            one.node.dotted() != other.node.dotted()
            and names.same_symbol(one.symbol, other.symbol, self.language, project)
            for one in old
            for other in new
        )

    @cached_property
    def id(self) -> str:
        """From the words that change, so that more examples do not make it another pattern."""
        if self.known:
            return self.known.id
        old = _vocabulary(self.before) if self.placement is Placement.INSTEAD else ([], [])
        new = _vocabulary(self.after or ())
        for level in (0, 1):
            gone, come = set(old[level]) - set(new[level]), set(new[level]) - set(old[level])
            if gone or come:
                return short_id("p", self.language.name, *sorted(gone), "->", *sorted(come))
        owner = self.edits[0].site.enclosing(Role.CALL)
        callee = owner.children[0].last_name if owner else ""
        return short_id("p", self.language.name, callee, *map(_squeezed, self.template))

    @cached_property
    def template(self) -> tuple[str, str]:
        before, after = template_text(self.before), template_text(self.after or ())
        if self.placement is Placement.AFTER:
            return before, f"{before}\n{after}"
        if self.placement is Placement.BEFORE:
            return before, f"{after}\n{before}"
        return ("" if self.placement is Placement.INTO else before), after


def short_id(letter: str, *parts: str) -> str:
    digest = hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).digest()
    return letter + b32encode(digest).decode().lower()[:6]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _vocabulary(terms: Sequence[Term]) -> tuple[list[str], list[str]]:
    """The words that have a meaning of their own, and all the words."""
    lasting, everything = [], []
    for leaf in leaves_in(terms):
        word = ".".join(leaf.symbol) if isinstance(leaf, Reference) else leaf.node.text
        everything.append(word)
        if isinstance(leaf, Reference) or leaf.is_global or leaf.node.role is Role.LABEL:
            lasting.append(word)
    return lasting, everything


def is_learnable(edit: Edit) -> bool:
    if edit.moved or edit.size > _LARGEST_EDIT:
        return False
    whole = edit.old if not edit.new else edit.new if not edit.old else ()
    return not any(
        (node.child("declaration") or node).role in DEFINITIONS
        for node in whole
        if node.is_statement
    )


def repeated_patterns(edits: Iterable[Edit]) -> list[Pattern]:
    """The patterns that have two examples or more, most examples first."""
    groups: dict[Hashable, list[tuple[Edit, Placement]]] = defaultdict(list)
    for edit in edits:
        for placement in placements_for(edit):
            groups[_shape(edit, placement, exact=False)].append((edit, placement))
    patterns = [
        pattern
        for group in groups.values()
        if len(group) > 1
        for pattern in _patterns_of([edit for edit, _ in group], group[0][1])
    ]
    patterns.sort(key=lambda each: (-len(each.edits), -len(leaves_in(each.before))))
    explained: set[Edit] = set()
    kept = []
    for pattern in patterns:  # an insertion has two neighbours, and one is enough
        if not explained.issuperset(pattern.edits):
            explained.update(pattern.edits)
            kept.append(pattern)
    return kept


def _patterns_of(edits: list[Edit], placement: Placement) -> Iterator[Pattern]:
    """The whole group if it agrees on what to write, or else each of its uniform parts."""
    whole = pattern_of(edits, placement)
    if whole and whole.after is not None:
        yield whole
        return
    parts: dict[Hashable, list[Edit]] = defaultdict(list)
    for edit in edits:
        parts[_shape(edit, placement, exact=True)].append(edit)
    found = [pattern_of(part, placement) for part in parts.values() if 1 < len(part) < len(edits)]
    uniform = [pattern for pattern in found if pattern]
    yield from uniform
    if whole and not uniform and placement is Placement.INSTEAD and _is_named(whole):
        yield whole


def _is_named(pattern: Pattern) -> bool:
    """Whether the old form names something that every example stopped using."""
    gone = set.intersection(*(set(edit.gist[0]) for edit in pattern.edits))
    leaves = leaves_in(pattern.before)
    return any(
        t.node.last_name in gone and (isinstance(t, Reference) or t.node.role is Role.LABEL)
        for t in leaves
    )


def placements_for(edit: Edit) -> list[Placement]:
    if edit.old:
        return [Placement.INSTEAD]
    if edit.parent.role is not Role.BLOCK:
        return [Placement.INTO]
    after = [Placement.AFTER] if edit.index else []
    return after + ([Placement.BEFORE] if edit.index < len(edit.parent.children) else [])


def _start_of(edit: Edit, placement: Placement) -> Node:
    if placement in (Placement.INSTEAD, Placement.INTO):
        return edit.site
    return edit.parent.children[edit.index - (placement is Placement.AFTER)]


def pattern_of(edits: Sequence[Edit], placement: Placement) -> Pattern | None:
    """None unless the pattern matches each of its own examples."""
    edits = sorted(
        edits,
        key=lambda e: (sum(n.code.count(b"\n") for n in e.new), e.site.source.path, e.site.start),
    )
    starts = [_start_of(edit, placement) for edit in edits]
    is_beside = placement in (Placement.AFTER, Placement.BEFORE)
    templates = generalise(edits, starts if is_beside else ())
    if templates is None:
        return None
    before, after = templates.before, templates.after
    if placement is Placement.INTO:
        before = (Hole(starts[0], "LIST", starts[0], kind=starts[0].kind),)
    elif is_bare(before) and not holes_in(after or ()) and not _is_argument_dropped(edits[0]):
        return None
    matcher = Matcher(starts[0].source.project)
    examples = [matcher.match(before, start) for start in starts]
    if not all(examples):
        return None
    return Pattern(before, after, placement, list(edits), [each for each in examples if each])


def _is_argument_dropped(edit: Edit) -> bool:
    return not edit.new and edit.parent.role is Role.ARGUMENTS


def _shape(edit: Edit, placement: Placement, *, exact: bool) -> Hashable:
    """Equal for edits that may be one pattern. A loose shape has no locals or literals."""
    is_beside = placement in (Placement.AFTER, Placement.BEFORE)
    anchor = _start_of(edit, placement)
    carried = (
        {n.key for n in anchor.walk(into_blocks=False) if n.role is Role.NAME}
        if is_beside
        else edit.carried
    )

    def shape(node: Node, *, is_old: bool) -> Hashable:
        role = node.role
        is_callee = node.is_first_in(Role.CALL)
        if edit.is_kept(node):
            return "$"
        if node.key in carried and role not in (Role.TOKEN, Role.LABEL, Role.KEYED):
            if not (is_callee and is_old):
                return "$"
        if role in (Role.NAME, Role.MEMBER) and names.is_imported(node.leftmost):
            return names.symbol_of(node) or node.last_name
        if role in (Role.NAME, Role.LITERAL, Role.SELF):
            is_named = role is Role.NAME and (is_callee or not names.declarations_of(node))
            return node.text if exact or is_named else "_"
        if is_old and not exact and _is_detail(node, edit):
            return "_"
        inner = [shape(child, is_old=is_old) for child in node.children]
        if role in (Role.ARGUMENTS, Role.BLOCK, Role.PARAMETERS):
            inner = [
                each for i, each in enumerate(inner) if each != "$" or inner[i - 1 : i] != ["$"]
            ]
        return (node.kind, node.text, *inner)

    old = _outline(anchor) if is_beside else tuple(shape(node, is_old=True) for node in edit.old)
    new = tuple(shape(node, is_old=False) for node in edit.new)
    language = edit.parent.source.language.name
    return language, placement, old, new, _setting(edit, placement)


def _is_detail(node: Node, edit: Edit) -> bool:
    """An argument that is deleted whole, and so may have been anything."""
    parent = node.parent
    if parent is None or node.role is Role.KEYED or (node in edit.old and edit.new):
        return False
    is_value = parent.role is Role.ARGUMENTS or (parent.role is Role.KEYED and node.index > 0)
    return is_value and not any(edit.key_of(n) in edit.carried for n in edit.nodes([node]))


def _outline(anchor: Node) -> Hashable:
    """What a statement does, without what it does it to."""
    call = next((n for n in anchor.walk(into_blocks=False) if n.role is Role.CALL), None)
    if call:
        return anchor.kind, call.children[0].last_name
    return anchor.kind, *[n.text for n in anchor.walk(into_blocks=False) if n.role is Role.LABEL][
        :1
    ]


def _setting(edit: Edit, placement: Placement) -> Hashable:
    """What edits must also share, where their own code says too little."""
    items = edit.old or edit.new
    holder = edit.site if edit.site.role is Role.ARGUMENTS else edit.parent
    is_added_or_dropped = not (edit.old and edit.new) or holder is edit.site
    if holder.role is Role.ARGUMENTS and is_added_or_dropped and holder.parent:
        if items[0].role is not Role.KEYED:
            return holder.parent.children[0].last_name, edit.index if edit.old else None
    if (
        edit.old
        and edit.site.role is Role.FUNCTION
        and not all(word.isalpha() and word.islower() for word in edit.gist[1])
    ):
        return names.name_of(edit.site)  # an annotation fits only functions that do the same
    if (
        placement is Placement.INTO
        or edit.parent.role is Role.PARAMETERS
        or (edit.parent.role is not Role.BLOCK and not edit.new)
    ):
        return edit.parent.kind, title_of(items[0])
    return None


def single_patterns(edit: Edit) -> list[Pattern]:
    found = (pattern_of([edit], placement) for placement in placements_for(edit))
    return [pattern for pattern in found if pattern]


def is_substantial(term: Term) -> bool:
    return isinstance(term, Reference) or (
        isinstance(term, Tree) and term.node.role is not Role.TOKEN
    )
