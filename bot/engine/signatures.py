"""The calls and overrides that no longer fit a changed signature."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bot.engine import classes, names
from bot.engine.definitions import Upheaval
from bot.engine.language import Parameter
from bot.engine.pull_request import PullRequest
from bot.engine.splices import Splice
from bot.engine.syntax import Node, Role
from bot.engine.uses import StaleUse, sources_with, whole_of


def unfit_uses(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    assert upheaval.old is not None and upheaval.new is not None
    old, new = (_function_named_by(name) for name in (upheaval.old, upheaval.new))
    if old is None or new is None or _is_overloaded(upheaval.new):
        return
    language = new.source.language
    before, after = language.parameters_of(old), language.parameters_of(new)
    class_ = classes.class_defining(upheaval.new)
    is_constructor = class_ is not None and upheaval.name in language.constructors
    breaks_calls = not _only_gains_options(before, after)
    if not breaks_calls and (class_ is None or is_constructor):
        return
    word = names.name_of(class_) if is_constructor else upheaval.name
    local = upheaval.new.role is Role.NAME and not upheaval.is_top_level and class_ is None
    for source in [new.source] if local else sources_with(word, upheaval, pull):
        found = source.identifiers(word) + (
            source.identifiers(upheaval.name) if is_constructor else []
        )
        for node in found:
            call = whole_of(node).parent if whole_of(node).is_first_in(Role.CALL) else None
            if call and breaks_calls and _is_stale_call(call, new, before, after, pull):
                yield StaleUse(
                    upheaval,
                    call.children[-1],
                    "the call no longer fits the signature",
                    _renamed_keyword(call, before, after),
                )
            elif (
                class_
                and not is_constructor
                and (parameters := _stale_override(node, class_, before, after))
            ):
                yield StaleUse(
                    upheaval, parameters, "it overrides the method with its old signature"
                )


def _is_overloaded(name: Node) -> bool:
    class_ = classes.class_defining(name)
    found = classes.own_members(class_, name.text) if class_ else names.declarations_of(name)
    return len(found) > 1


def _function_named_by(name: Node) -> Node | None:
    parent = name.parent
    if parent and parent.role is Role.KEYED:
        return parent.children[-1]
    return names.definition_named_by(name)


def _only_gains_options(before: Sequence[Parameter], after: Sequence[Parameter]) -> bool:
    fixed = [p for p in before if not p.variadic]
    return (
        list(after[: len(fixed)]) == fixed
        and len(after) >= len(before)
        and not any(p.required for p in after[len(fixed) :])
    )


def _is_stale_call(
    call: Node,
    function: Node,
    before: Sequence[Parameter],
    after: Sequence[Parameter],
    pull: PullRequest,
) -> bool:
    arguments = call.children[-1]
    if arguments.role is not Role.ARGUMENTS or classes.function_called(call) is not function:
        return False
    items = [
        item
        for item in arguments.children
        if item.index or item.role is not Role.SELF or not _is_unbound_call(call)
    ]
    if any(item.role is Role.SPREAD for item in items):
        return False
    strict = call.source.language.rejects_extra_arguments
    was, now = _bind(items, before, strict=True), _bind(items, after, strict=strict)
    if was is None or any(
        b"raises" in n.code[:80].lower()
        for n in call.ancestors()
        if n.is_statement and n.role is Role.OTHER
    ):
        return False
    if now is None:
        return True
    if pull.wrote([arguments]) or pull.edits_within(arguments):
        return False
    # It still runs, but an argument now lands in another parameter than it was meant for.
    names_now, names_then = ({p.name for p in each if not p.variadic} for each in (after, before))
    return any(
        a != b and (a in names_now or b in names_then or not b)
        for a, b in zip(was, now, strict=True)
        if a
    )


def _is_unbound_call(call: Node) -> bool:
    """`Base.method(self)`, where the instance is passed by hand."""
    callee = call.children[0]
    return (
        callee.role is Role.MEMBER
        and callee.children[0].last_name[:1].isupper()
        and call.source.language.name_for_self_is_declared
    )


def _bind(
    items: Sequence[Node], parameters: Sequence[Parameter], *, strict: bool
) -> list[str] | None:
    """The parameter that each argument goes to; None if the call would be refused."""
    slots = [p for p in parameters if p.positional and not p.variadic]
    rest = next((p.name for p in parameters if p.variadic and p.positional), None)
    takes_any_keyword = any(p.variadic and p.keyword for p in parameters)
    bound: list[str] = []
    for index, item in enumerate(items):
        if item.role is Role.KEYED:
            key = item.children[0].text
            if key in bound or not (
                takes_any_keyword or any(p.keyword and p.name == key for p in parameters)
            ):
                return None
            bound.append(key)
        elif index < len(slots) or rest is not None or not strict:
            bound.append(slots[index].name if index < len(slots) else rest or "")
        else:
            return None
    return bound if all(p.name in bound for p in parameters if p.required) else None


def _renamed_keyword(
    call: Node, before: Sequence[Parameter], after: Sequence[Parameter]
) -> Splice | None:
    if len(before) != len(after):
        return None
    renames = [(a.name, b.name) for a, b in zip(before, after, strict=True) if a != b]
    if len(renames) != 1:
        return None
    keys = (item.children[0] for item in call.children[-1].children if item.role is Role.KEYED)
    key = next((key for key in keys if key.text == renames[0][0] != renames[0][1]), None)
    return Splice(key.start, key.end, renames[0][1].encode()) if key else None


def _stale_override(
    name: Node, base: Node, before: Sequence[Parameter], after: Sequence[Parameter]
) -> Node | None:
    heir, method = classes.class_defining(name), names.definition_named_by(name)
    if heir is None or method is None or base not in classes.lineage_of(heir).classes[1:]:
        return None
    own = name.source.language.parameters_of(method)
    if any(p.variadic for p in own) or [p.name for p in before] == [p.name for p in after]:
        return None
    if not name.source.language.rejects_extra_arguments and _only_gains_options(before, after):
        return None
    return (
        method.child_in(Role.PARAMETERS)
        if [p.name for p in own] == [p.name for p in before]
        else None
    )
