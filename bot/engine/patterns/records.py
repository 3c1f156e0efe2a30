"""A learnt pattern as a record that can be stored."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.engine.model.results import Place
from bot.engine.patterns.compiling import HOLE, BadTemplateError, compile_record, words_in_terms
from bot.engine.patterns.context import Context
from bot.engine.patterns.generalise import is_bare
from bot.engine.patterns.known import instance_of
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Reference, Tree, holes_in, leaves_in, walk_terms
from bot.engine.patterns.variables import needs_locals
from bot.engine.symbols import names
from bot.engine.syntax import splices
from bot.engine.syntax.language import Import
from bot.engine.syntax.nodes import Node, Role, Source
from rules_store.record import Instance, PatternRecord

_OPERATIONS = ("_operator", "_statement", "_expression")


def record_of(pattern: Pattern, places: Sequence[Place]) -> PatternRecord | None:
    """None unless it means something by itself."""
    if pattern.known:
        return None if pattern.known.needs_context else pattern.known
    if pattern.after is None or needs_locals(pattern) or _has_text_like_a_hole(pattern):
        return None
    references = [
        t for t in leaves_in((*pattern.before, *pattern.after)) if isinstance(t, Reference)
    ]
    roots = [each.node.leftmost for each in references]
    words = list(words_in_terms(pattern.before))
    before, after = _templates(pattern)
    if call := call_around(pattern):
        callee = call.children[0]
        is_named = names.symbol_of(callee) and (
            callee.role is Role.NAME or names.is_imported(callee.leftmost)
        )
        written = callee.code.decode() if is_named else f"$SELF.{callee.last_name}"
        roots += [callee.leftmost] if is_named else []
        words.append(callee.last_name)
        before, after = (f"{written}({_among_others(pattern, side)})" for side in (before, after))
    elif (
        pattern.placement is Placement.INTO or is_bare(pattern.before) or not _stands_alone(pattern)
    ):
        return None
    imports = _imports_binding(roots, pattern)
    if imports is None:
        return None
    record = _record(pattern, places, before, after, words, imports)
    return record if _reproduces(record, pattern) else None


def record_in_context(pattern: Pattern, places: Sequence[Place]) -> PatternRecord | None:
    """For any pattern whose examples agree on what to write."""
    if pattern.after is None or _has_text_like_a_hole(pattern):
        return None
    callees = {callee_taking(each.nodes[0]) for each in pattern.examples}
    words = [*words_in_terms(pattern.before), *filter(str.isidentifier, [callee_of_all(pattern)])]
    return replace(
        _record(pattern, places, *_templates(pattern), words),
        id="",  # the pattern's own is kept for a record that people can name
        needs_context=True,
        positions=tuple(sorted({Context(pattern, e).stored_position for e in pattern.examples})),
        callees=tuple(sorted(filter(None, callees))),
    )


def callee_of_all(pattern: Pattern) -> str:
    """Empty unless every example is in the arguments of a call to the same name."""
    callees = {callee_taking(each.nodes[0]) for each in pattern.examples}
    return callees.pop() if len(callees) == 1 else ""


def callee_taking(node: Node) -> str:
    """The name of what is called, if the node is its list of arguments or one of them."""
    for each in (node, node.parent, node.parent.parent if node.parent else None):
        if each and each.role is Role.ARGUMENTS and each.parent:
            return each.parent.children[0].last_name
        if each is not node and not (each and each.role is Role.KEYED):
            break
    return ""


def _record(
    pattern: Pattern,
    places: Sequence[Place],
    before: str,
    after: str,
    words: Sequence[str],
    imports: str = "",
) -> PatternRecord:
    return PatternRecord(
        id=pattern.id,
        language=pattern.language.name,
        before=before,
        after=after,
        imports=imports,
        words=tuple(word for word in dict.fromkeys(words) if word.isascii()),
        non_data_size=_non_data_size(pattern),
        instances=tuple(
            Instance(file=p.path, class_name=p.class_name, method=p.function, line=p.start_line)
            for p in places
        ),
    )


def _templates(pattern: Pattern) -> tuple[str, str]:
    """A hole that is a whole body is written as any number of statements."""
    before, after = pattern.template
    for hole in holes_in(pattern.before):
        if hole.node.role is Role.BLOCK:
            body = f"$$${hole.name}"
            body = f"{{ {body} }}" if hole.node.code.startswith(b"{") else body
            written = re.compile(rf"(?<!\$)\${hole.name}\b")
            before, after = written.sub(body, before), written.sub(body, after)
    return before, after


def _has_text_like_a_hole(pattern: Pattern) -> bool:
    """As in the string "$HOME", which a template has no way to spell."""
    leaves = leaves_in((*pattern.before, *(pattern.after or ())))
    return any(HOLE.search(leaf.node.text) for leaf in leaves)


def _reproduces(record: PatternRecord, pattern: Pattern) -> bool:
    """Whether the text, read back by itself, still describes the edit that it was made from."""
    project = pattern.before[0].node.source.project
    try:
        compiled = compile_record(record, pattern.language, project)
    except BadTemplateError:
        return False
    return instance_of(compiled, pattern.edits[0], project) is not None


def _stands_alone(pattern: Pattern) -> bool:
    """Whether its sides are statements or expressions, which can be parsed by themselves."""
    first = pattern.before[0].node
    if first.is_statement:
        return first.role is not Role.DECORATOR
    is_fragment = first.role in (
        Role.KEYED,
        Role.LABEL,
        Role.LITERAL,
        Role.ARGUMENTS,
        Role.PARAMETERS,
    )
    is_one = len(pattern.before) == len(pattern.after or ()) == 1
    return is_one and not is_fragment and not first.source.language.is_import(first.statement)


def call_around(pattern: Pattern) -> Node | None:
    """The call, if the pattern changes the arguments of one and the same callee."""
    calls = []
    for edit in pattern.edits:
        holder = edit.site if edit.site.role is Role.ARGUMENTS else edit.parent
        is_keyword = (edit.old or edit.new)[0].role is Role.KEYED
        if holder.role is not Role.ARGUMENTS or not (is_keyword or edit.old == (holder,)):
            return None
        calls.append(holder.parent)
    callees = {
        call.children[0].last_name if call and call.role is Role.CALL else "" for call in calls
    }
    return calls[0] if len(callees) == 1 and "" not in callees else None


def _among_others(pattern: Pattern, item: str) -> str:
    if pattern.placement is Placement.INTO:
        return ", ".join(filter(None, ["$$$FIRST", item]))
    if pattern.before[0].node.role is Role.ARGUMENTS:
        return item[1:-1]
    return ", ".join(filter(None, ["$$$FIRST", item, "$$$REST"]))


def _imports_binding(roots: Sequence[Node], pattern: Pattern) -> str | None:
    """As a file at the top of the repository would write them."""
    language, project = pattern.language, pattern.before[0].node.source.project
    page = Source(f"<record>{language.suffixes[0]}", b"0\n", "utf-8", language, project)
    wanted: dict[str, Import] = {}
    for root in roots:
        symbol, declared = names.symbol_of(root), names.declarations_of(root)
        if symbol is None or not declared:
            return None
        needed = Import(root.text, symbol, declared[0])
        if wanted.setdefault(root.text, needed).symbol != symbol or not language.can_import(
            needed, page
        ):
            return None
    lines = (
        splices.apply(b"", language.edit_imports(page, [each], [])) for each in wanted.values()
    )
    return "\n".join(sorted(line.decode().strip() for line in lines))


def _non_data_size(pattern: Pattern) -> int:
    trees = (
        t.node for t in walk_terms((*pattern.before, *(pattern.after or ()))) if isinstance(t, Tree)
    )
    return sum(
        node.role in (Role.CALL, Role.ASSIGNMENT)
        or (
            node.role is Role.OTHER
            and node.kind.endswith(_OPERATIONS)
            and node.kind != "expression_statement"
        )
        for node in trees
    )
