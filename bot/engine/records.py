"""A learnt pattern as a record that can be stored, where it means something by itself."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import names, splices
from bot.engine.generalise import is_bare
from bot.engine.known import BadTemplateError, compile_record
from bot.engine.language import Import
from bot.engine.patterns import Pattern, Placement
from bot.engine.results import Place
from bot.engine.syntax import Node, Role, Source
from bot.engine.terms import Reference, Tree, leaves_in, walk_terms, words_of
from bot.engine.variables import needs_locals
from rules_store.record import Instance, PatternRecord

_OPERATIONS = ("_operator", "_statement", "_expression")


def record_of(pattern: Pattern, places: Sequence[Place]) -> PatternRecord | None:
    if pattern.known:
        return pattern.known
    if pattern.after is None or needs_locals(pattern):
        return None
    references = [
        t for t in leaves_in((*pattern.before, *pattern.after)) if isinstance(t, Reference)
    ]
    roots = [each.node.leftmost for each in references]
    words = [word for leaf in leaves_in(pattern.before) for word in words_of(leaf)]
    before, after = pattern.template
    if call := _call_around(pattern):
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
    record = PatternRecord(
        id=pattern.id,
        language=pattern.language.name,
        before=before,
        after=after,
        imports=imports,
        words=tuple(dict.fromkeys(words)),
        non_data_size=_non_data_size(pattern),
        instances=tuple(
            Instance(file=p.path, class_name=p.class_name, method=p.function, line=p.start_line)
            for p in places
        ),
    )
    try:
        compile_record(record, pattern.language, pattern.before[0].node.source.project)
    except BadTemplateError:
        return None
    return record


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


def _call_around(pattern: Pattern) -> Node | None:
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
