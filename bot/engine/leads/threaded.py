"""A new parameter is handed down through several functions. These are the links left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.engine import classes, names, vetoes
from bot.engine.edits import Edit
from bot.engine.grouping import single_patterns
from bot.engine.paths import is_marked_ignored
from bot.engine.patterns import Pattern
from bot.engine.pull_request import PullRequest
from bot.engine.signatures import parameters_given_by
from bot.engine.suspects import BROKEN, Docket, Suspect
from bot.engine.syntax import Node, Role, title_of
from bot.engine.uses import is_global_elsewhere

_UNDECLARED = "its body now reads this parameter, which it does not have"
_NOT_PASSED = "its function has the new parameter, and does not pass it on"
_MOST_CALLS_OVERLOOKED = 2
_LIKELY = BROKEN / 2  # it still runs


def follow(patterns: Sequence[Pattern], pull: PullRequest, docket: Docket) -> None:
    gained: dict[str, list[Edit]] = defaultdict(list)
    passed: dict[str, list[Edit]] = defaultdict(list)
    for edit in (each for each in pull.edits if not each.old and len(each.new) == 1):
        name = title_of(edit.new[0]) or edit.new[0].text
        if name and edit.parent.role in (Role.PARAMETERS, Role.ARGUMENTS):
            (gained if edit.parent.role is Role.PARAMETERS else passed)[name].append(edit)
    for name, edits in gained.items():
        suspects = [
            *(_at(listed, edits, patterns, pull, _UNDECLARED) for listed in _lacking(name, pull)),
            *(
                _at(listed, _fitting(passed[name], listed) or edits, patterns, pull, _NOT_PASSED)
                for listed in _not_passing(name, edits)
            ),
        ]
        for suspect in filter(None, suspects):
            if is_marked_ignored(suspect.nodes[0]):
                docket.clear(suspect.cause, suspect.nodes[0], vetoes.MARKED)
            else:
                docket.suspects.append(suspect)


def _lacking(name: str, pull: PullRequest) -> Iterator[Node]:
    """The parameters of each function in which the pull request reads the name, undeclared."""
    for diff in pull.diffs.values():
        language = diff.new.language
        unbound = [node for node in diff.new.identifiers(name) if names.is_unbound(node)]
        if not unbound or name in language.builtins or language.opened_modules(diff.new):
            continue
        if any(map(names.is_unbound, diff.old.identifiers(name))):
            continue
        if language.binds_names_unseen(diff.new, name) or is_global_elsewhere(name, diff.new, pull):
            continue
        around = (names.named_function_around(n) or n.enclosing_function for n in unbound)
        lists = (function.child_in(Role.PARAMETERS) for function in around if function)
        yield from dict.fromkeys(filter(None, lists))


def _not_passing(name: str, edits: Sequence[Edit]) -> Iterator[Node]:
    """The arguments of the calls, in a function that gained it, to one that takes it too."""
    functions = list(filter(None, (edit.new_parent.parent for edit in edits)))
    for function in functions:
        reads = function.source.identifiers(name, function.child("body"))
        found = [
            call.children[-1]
            for call in function.walk()
            if call.role is Role.CALL
            and (called := classes.function_called(call))
            and (not reads or (called in functions and called is not function))
            and _leaves_out(name, call, called)
        ]
        yield from () if reads and len(found) > _MOST_CALLS_OVERLOOKED else found


def _leaves_out(name: str, call: Node, called: Node) -> bool:
    given = parameters_given_by(call.children[-1], called)
    takes_it = any(each.name == name for each in called.source.language.parameters_of(called))
    return takes_it and given is not None and name not in given and not _tests(name, call)


def _tests(name: str, call: Node) -> bool:
    """Whether the call stands in a branch that has been chosen by the parameter."""
    conditions = filter(None, (node.child("condition") for node in call.ancestors()))
    return any(call.source.identifiers(name, condition) for condition in conditions)


def _fitting(edits: Sequence[Edit], arguments: Node) -> list[Edit]:
    """Those that pass it in a way which means the same in this call."""
    called = classes.function_called(arguments.parent) if arguments.parent else None
    slots = [p.name for p in arguments.source.language.parameters_of(called)] if called else []

    def fits(edit: Edit) -> bool:
        item = edit.new[0]
        if item.role is Role.KEYED:
            return item.children[-1].text == title_of(item)
        return edit.index == len(arguments.children) and slots[edit.index :][:1] == [item.text]

    return list(filter(fits, edits))


def _at(
    listed: Node, edits: Sequence[Edit], patterns: Sequence[Pattern], pull: PullRequest, reason: str
) -> Suspect | None:
    chosen = set(edits)
    repeated = (each for each in patterns if each.edits and chosen.issuperset(each.edits))
    pattern = next(repeated, None) or next(iter(single_patterns(edits[0])), None)
    if pattern is None or (listed.role is Role.ARGUMENTS and pull.wrote([listed])):
        return None
    match = pull.matcher().match(pattern.before, listed)
    return Suspect(pattern, (listed,), reason, BROKEN if reason == _UNDECLARED else _LIKELY, match)
