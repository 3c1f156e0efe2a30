"""The calls and overrides that no longer fit a changed signature."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.engine.change.definitions import Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import StaleUse, sources_with, uses_of, whole_of
from bot.engine.detectors.candidates import Dismissal
from bot.engine.symbols import classes, names
from bot.engine.symbols.deprecation import decorators_of
from bot.engine.syntax.language import Parameter
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.splices import Splice

_SHORT_CIRCUIT = re.compile(rb"&&|\|\||\?|\breturn\b[^\n]*\n|\bif\b")

_EXPECTS_REFUSAL = re.compile(rb"(?i)raises\w*\([^)]*\b(TypeError|Exception)\b")
_FEW_NAMESAKES = 3  # a method that more classes have, such as `close`, says nothing of kinship


def unfit_uses(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Dismissal]:
    assert upheaval.old is not None and upheaval.new is not None
    old, new = (function_named_by(name) for name in (upheaval.old, upheaval.new))
    if old is None or new is None:
        return
    if _is_overloaded(upheaval.new) or _sorts_its_arguments(new):
        yield Dismissal(upheaval, None, "it takes its arguments in several ways")
        return
    language = new.source.language
    before, after = language.parameters_of(old), language.parameters_of(new)
    if not language.rejects_extra_arguments and len(after) > len(before):
        after = _with_needed_required(new, before)
    class_ = classes.class_defining(upheaval.new)
    is_constructor = class_ is not None and upheaval.name in language.constructors
    breaks_calls = not _only_gains_options(before, after)
    calls = [*_calls_of(new, upheaval, pull)] if breaks_calls else []
    if class_ and not is_constructor and (renaming := renamed_parameter(before, after)):
        calls += _calls_known_by_keyword(renaming[0], upheaval, pull)
    for call in calls:
        if _is_stale_call(call, before, after, pull):
            yield StaleUse(upheaval, call.children[-1], _renamed_keyword(call, before, after))
    if class_ is None or is_constructor:
        return
    for source in sources_with(upheaval.name, upheaval, pull):
        overrides = (
            _stale_override(n, class_, before, after) for n in source.identifiers(upheaval.name)
        )
        yield from (
            StaleUse(upheaval, each) for each in overrides if each and not pull.wrote([each])
        )


def namesakes_that_refuse_it(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    """A call whose receiver is not known now needs the new signature, and these have the old."""
    assert upheaval.old is not None and upheaval.new is not None
    old, new = (function_named_by(name) for name in (upheaval.old, upheaval.new))
    class_, name = classes.class_defining(upheaval.new), upheaval.name
    if (
        old is None
        or new is None
        or class_ is None
        or not new.source.language.rejects_extra_arguments
    ):
        return
    before, after = map(new.source.language.parameters_of, (old, new))
    edited = (edit.new_parent for edit in pull.edits if edit.new_parent.role is Role.ARGUMENTS)
    if not any(_needs(each, name, before, after) for each in edited):
        return
    family = set(classes.lineage_of(class_).classes)
    strangers = []
    for source in sources_with(name, upheaval, pull):
        for node in source.identifiers(name):
            other, method = classes.class_defining(node), names.definition_named_by(node)
            listed = method.child_in(Role.PARAMETERS) if method else None
            if not (other and method and listed) or pull.wrote([listed]):
                continue
            if source.language.parameters_of(method) != before:
                continue
            if family.isdisjoint(classes.lineage_of(other).classes):
                strangers.append(StaleUse(upheaval, listed, doubt="that call may never reach it"))
            else:
                yield StaleUse(upheaval, listed)
    if len(strangers) <= _FEW_NAMESAKES:
        yield from strangers


def _needs(
    arguments: Node, name: str, before: Sequence[Parameter], after: Sequence[Parameter]
) -> bool:
    callee = arguments.siblings[0]
    if callee.role is not Role.MEMBER or callee.last_name != name or name.endswith("__"):
        return False
    is_unknown = not (classes.lineage_of_receiver(callee) or names.is_imported(callee.leftmost))
    return is_unknown and _fits(arguments, after) and not _fits(arguments, before)


def _calls_of(function: Node, upheaval: Upheaval, pull: PullRequest) -> Iterator[Node]:
    assert upheaval.new is not None
    class_ = classes.class_defining(upheaval.new)
    if class_ is None or upheaval.name not in function.source.language.constructors:
        callees = (use for use in uses_of(upheaval.new, pull) if use.is_first_in(Role.CALL))
        yield from filter(None, (callee.parent for callee in callees))
        return
    for source in sources_with(names.name_of(class_), upheaval, pull):
        for node in (
            *source.identifiers(names.name_of(class_)),
            *source.identifiers(upheaval.name),
        ):
            call = whole_of(node).parent if whole_of(node).is_first_in(Role.CALL) else None
            if call and classes.function_called(call) is function:
                yield call


def _calls_known_by_keyword(keyword: str, upheaval: Upheaval, pull: PullRequest) -> list[Node]:
    """On receivers of no known class: a method and a keyword of its own name a call well enough."""
    sources = sources_with(keyword, upheaval, pull) if "_" in keyword.strip("_") else ()
    calls = []
    for node in (node for source in sources for node in source.identifiers(keyword)):
        if (
            node.enclosing(Role.PARAMETERS)
            and names.name_of(node.enclosing_function) == upheaval.name
        ):
            return []  # another method of that name still takes it
        call = node.enclosing(Role.CALL) if node.is_first_in(Role.KEYED) else None
        callee = call.children[0] if call else None
        if call and callee and callee.role is Role.MEMBER and callee.last_name == upheaval.name:
            lineage = classes.lineage_of_receiver(callee)
            is_open = lineage is None or lineage.member("__getattr__")
            calls += [call] if is_open and not names.is_imported(callee.leftmost) else []
    return calls


def _with_needed_required(function: Node, before: Sequence[Parameter]) -> list[Parameter]:
    """Where callers are not held to the parameters, a new one is needed if it is looked into."""
    parameters, body = function.source.language.parameters_of(function), function.child("body")
    listed = function.child_in(Role.PARAMETERS)
    plain = {each.text for each in listed.children} if listed else set()

    def is_needed(name: str) -> bool:
        first = next(iter(function.source.identifiers(name, body)), None) if body else None
        if first is None or not first.is_first_in(Role.MEMBER) or len(first.siblings) > 2:
            return False
        is_always_run = first.enclosing_function is function and first.enclosing(Role.BLOCK) in (
            body,
            function.enclosing(Role.BLOCK),
        )
        return is_always_run and not _SHORT_CIRCUIT.search(
            first.source.text, function.start if body is None else body.start, first.start
        )

    new = plain - {each.name for each in before}
    return [
        replace(p, required=True) if p.name in new and is_needed(p.name) else p for p in parameters
    ]


def outgrown_parameters(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    """The definition is what was missed, if no call that the pull request edited fits it now."""
    assert upheaval.new is not None
    function = function_named_by(upheaval.new)
    listed = function.child_in(Role.PARAMETERS) if function else None
    if function is None or listed is None or not pull.files.is_reviewed(listed.source.path):
        return
    is_adapted = decorators_of(function) or _sorts_its_arguments(function)
    if is_adapted or _is_overloaded(upheaval.new) or pull.wrote([listed]):
        return
    parameters = function.source.language.parameters_of(function)
    fits = {
        call: (_fits(edit.parent, parameters), _fits(edit.new_parent, parameters))
        for edit in pull.edits
        if edit.new_parent.role is Role.ARGUMENTS
        and (call := edit.new_parent.parent)
        and call.role is Role.CALL
        and classes.function_called(call) is function
    }
    if set(fits.values()) == {(True, False)}:
        yield StaleUse(upheaval, listed, witness=next(iter(fits)))


def parameters_given_by(arguments: Node, function: Node) -> list[str] | None:
    """None unless the call plainly fits."""
    items, language = _given_in(arguments), function.source.language
    return None if items is None else _bind(items, language.parameters_of(function), strict=True)


def _fits(arguments: Node, parameters: Sequence[Parameter]) -> bool:
    items = _given_in(arguments)
    return items is None or _bind(items, parameters, strict=True) is not None


def _given_in(arguments: Node) -> list[Node] | None:
    """None if they cannot be counted, or are meant to be refused."""
    call = arguments.parent
    if call is None or arguments.role is not Role.ARGUMENTS or arguments.child_in(Role.SPREAD):
        return None
    around = (n for n in call.ancestors() if n.is_statement and n.role is Role.OTHER)
    if any(_EXPECTS_REFUSAL.search(statement.code[:120]) for statement in around):
        return None
    items = arguments.children
    has_self = bool(items) and items[0].role is Role.SELF and _is_unbound_call(call)
    return items[has_self:]


def _is_overloaded(name: Node) -> bool:
    class_ = classes.class_defining(name)
    found = classes.own_members(class_, name.text) if class_ else names.declarations_of(name)
    return len(found) > 1


def function_named_by(name: Node) -> Node | None:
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


def _sorts_its_arguments(function: Node) -> bool:
    """Whether it looks at what it was given to tell which is which, as scripts often do."""
    language = function.source.language
    if language.rejects_extra_arguments:
        return False
    parameters = language.parameters_of(function)
    if any(p.variadic for p in parameters) or function.source.identifiers("arguments", function):
        return True
    own = {p.name for p in parameters}
    stores = (node for node in function.walk() if node.role is Role.ASSIGNMENT)
    return any(own - {""} >= {each.children[0].text, each.children[-1].text} for each in stores)


def _is_stale_call(
    call: Node,
    before: Sequence[Parameter],
    after: Sequence[Parameter],
    pull: PullRequest,
) -> bool:
    arguments = call.children[-1]
    items = _given_in(arguments)
    if items is None:
        return False
    strict = call.source.language.rejects_extra_arguments
    was, now = _bind(items, before, strict=True), _bind(items, after, strict=strict)
    if was is None:
        return False
    if now is None:
        return True
    if pull.wrote([arguments]) or pull.edits_within(arguments):
        return False
    # It still runs, but an argument now lands in another parameter than it was meant for.
    names_now, names_then = ({p.name for p in each if not p.variadic} for each in (after, before))
    return any(
        a.lower() not in b.lower() and (a in names_now or b in names_then or not b)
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


def renamed_parameter(
    before: Sequence[Parameter], after: Sequence[Parameter]
) -> tuple[str, str] | None:
    """The old and the new name, if that is all that changed."""
    changed = [(a, b) for a, b in zip(before, after, strict=False) if a != b]
    if len(before) != len(after) or len(changed) != 1:
        return None
    old, new = changed[0]
    return (old.name, new.name) if replace(old, name=new.name) == new else None


def _renamed_keyword(
    call: Node, before: Sequence[Parameter], after: Sequence[Parameter]
) -> Splice | None:
    old, new = renamed_parameter(before, after) or ("", "")
    keys = (item.children[0] for item in call.children[-1].children if item.role is Role.KEYED)
    return next((Splice(key.start, key.end, new.encode()) for key in keys if key.text == old), None)


def _stale_override(
    name: Node, base: Node, before: Sequence[Parameter], after: Sequence[Parameter]
) -> Node | None:
    heir, method = classes.class_defining(name), names.definition_named_by(name)
    if heir is None or method is None or base not in classes.lineage_of(heir).classes[1:]:
        return None
    own = name.source.language.parameters_of(method)
    ours, old, new = ([p.name for p in each] for each in (own, before, after))
    if ours != old or old == new:
        return None
    is_lenient = any(p.variadic for p in own) or not name.source.language.rejects_extra_arguments
    takes_keywords = any(p.variadic and p.keyword for p in own) and set(old) <= set(new)
    gains_keywords = all(p.keyword and not p.required for p in after if p.name not in old)
    if (is_lenient and _only_gains_options(before, after)) or (takes_keywords and gains_keywords):
        return None
    renamed = [b for a, b in zip(old, new, strict=False) if a != b]
    is_renaming = len(old) == len(new) and set(old).isdisjoint(renamed)
    if is_renaming and not _is_passed_by_keyword(renamed, name):
        return None
    return method.child_in(Role.PARAMETERS)


def _is_passed_by_keyword(parameters: Sequence[str], method: Node) -> bool:
    project, language = method.source.project, method.source.language
    return any(
        node.is_first_in(Role.KEYED)
        for parameter in parameters
        for source in project.sources(project.paths_holding([parameter, method.text], language))
        for node in source.identifiers(parameter)
    )
