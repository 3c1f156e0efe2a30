"""Uses of a function that now gives something else: a future, more values, or no function."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.change.definitions import Upheaval, values_returned_by
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import StaleUse, sources_with, uses_of
from bot.engine.symbols import classes, names
from bot.engine.syntax.language import TIGHTEST, is_async
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.splices import Splice


def _calls(upheaval: Upheaval, pull: PullRequest) -> Iterator[Node]:
    assert upheaval.new is not None
    uses = uses_of(upheaval.new, pull)
    return (use.parent for use in uses if use.parent and use.is_first_in(Role.CALL))


def calls_not_awaited(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    for call in filter(_needs_the_value, _calls(upheaval, pull)):
        function = call.enclosing_function
        if _is_dropped(call) and call.source.language.runs_unless_awaited:
            continue
        if function and is_async(function):
            is_bare = call.outer_start == call.start
            needs_brackets = is_bare and call.source.language.precedence_wanted(call) >= TIGHTEST
            code = (b"(await %b)" if needs_brackets else b"await %b") % call.code
            yield StaleUse(upheaval, call, Splice(call.start, call.end, code))
        else:
            yield StaleUse(upheaval, call, no_fix="the code around it is not asynchronous")


def _is_dropped(value: Node) -> bool:
    return value.parent is not None and value.parent.is_statement and len(value.siblings) == 1


def _is_awaited(value: Node) -> bool:
    return value.index > 0 and value.siblings[value.index - 1].text == "await"


def _needs_the_value(value: Node) -> bool:
    """False where a future will do: it is awaited, returned, stored or handed to something else."""
    parent, language = value.parent, value.source.language
    if parent is None or _is_awaited(value):
        return False
    if parent.role is Role.MEMBER:
        return parent.last_name not in language.members_of_a_future
    if parent.role is Role.ASSIGNMENT:
        target = parent.children[0]
        if target.role is not Role.NAME or target is value or value.role is not Role.CALL:
            return target.role is Role.LIST
        reads = [n for n in names.occurrences_of(target) if not names.is_declaration(n)]
        return bool(reads) and all(map(_needs_the_value, reads))
    is_operand = parent.child("operator") or parent.child("operators") or parent.child("argument")
    is_tested = value.field == "condition" or value.siblings[0].text == "assert"
    is_handed_on = (
        parent.siblings[0].text in ("await", "return") or value.siblings[0].text == "void"
    )
    return (bool(is_operand) and not is_handed_on) or is_tested or _is_dropped(value)


def calls_still_awaited(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    for call in _calls(upheaval, pull):
        language, parent = call.source.language, call.parent
        assert parent is not None
        if _is_awaited(call) and not language.runs_unless_awaited:
            yield StaleUse(upheaval, parent, Splice(parent.start, call.outer_start))
        elif call.is_first_in(Role.MEMBER) and parent.last_name in language.members_of_a_future:
            yield from [StaleUse(upheaval, call)] if language.runs_unless_awaited else ()


def unfit_unpacking(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    assert upheaval.old is not None and upheaval.new is not None
    before, after = (
        values_returned_by(names.definition_named_by(n)) for n in (upheaval.old, upheaval.new)
    )
    for call in _calls(upheaval, pull):
        value = call.parent if call.parent and _is_awaited(call) else call
        target = value.siblings[0]
        is_unpacked = target.is_first_in(Role.ASSIGNMENT) and target.role is Role.LIST
        if not is_unpacked or any(each.code.startswith((b"*", b"...")) for each in target.children):
            continue
        count = len(target.children)
        if count == before and (count > after or call.source.language.unpacks_exactly):
            yield StaleUse(upheaval, target)


def calls_of_a_value(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    for call in _calls(upheaval, pull):
        callee, arguments = call.children[0], call.children[-1]
        fix = None if arguments.children else Splice(callee.outer_end, call.end)
        yield StaleUse(upheaval, call, fix)


def heirs_without_it(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    """The classes that lack a new abstract member, and are not there to be inherited from."""
    base = classes.class_defining(upheaval.new) if upheaval.new else None
    assert base is not None
    for heir in _heirs_of(base, upheaval, pull):
        lineage, language = classes.lineage_of(heir), heir.source.language
        body, name = heir.child("body"), language.name_of(heir)
        is_abstract = any(map(language.is_abstract, body.children if body else ())) or any(
            each.text == "abstract" or each.last_name == "ABC"
            for each in heir.walk(into_blocks=False)
        )
        found = (classes.own_members(each, upheaval.name) for each in lineage.classes)
        is_lacking = lineage.is_complete and {n for each in found for n in each} == {upheaval.new}
        if name and is_lacking and not is_abstract and not any(_heirs_of(heir, upheaval, pull)):
            yield StaleUse(upheaval, name)


def _heirs_of(class_: Node, upheaval: Upheaval, pull: PullRequest) -> Iterator[Node]:
    name = names.name_of(class_)
    for source in sources_with(name, upheaval, pull):
        for heir in dict.fromkeys(node.statement for node in source.identifiers(name)):
            heir = heir.child("declaration") or heir
            if heir.role is Role.CLASS and class_ in classes.lineage_of(heir).classes[1:]:
                yield heir
                yield from _heirs_of(heir, upheaval, pull)
