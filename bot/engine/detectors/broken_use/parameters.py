"""A new parameter is handed down through several functions. These are the links left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.engine.change.analysis import Analysis
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.signatures import parameters_given_by
from bot.engine.detectors.broken_use.uses import is_global_elsewhere
from bot.engine.detectors.candidates import Candidate, Dismissal, Outcome
from bot.engine.detectors.exclusions.on_purpose import MARKED
from bot.engine.diff.edits import Edit
from bot.engine.model.results import Fact, Kind
from bot.engine.patterns.grouping import single_patterns
from bot.engine.symbols import classes, names
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node, Role, title_of
from bot.engine.syntax.paths import is_marked_ignored

_UNDECLARED = ("function reads it and lacks it", "functions read it and lack it")
_NOT_PASSED = ("call does not pass it on", "calls do not pass it on")
_MOST_CALLS_OVERLOOKED = 2


def not_handed_down(analysis: Analysis) -> Iterator[Outcome]:
    pull = analysis.pull
    gained: dict[str, list[Edit]] = defaultdict(list)
    passed: dict[str, list[Edit]] = defaultdict(list)
    for edit in (each for each in pull.edits if not each.old and len(each.new) == 1):
        name = title_of(edit.new[0]) or edit.new[0].text
        if name and edit.parent.role in (Role.PARAMETERS, Role.ARGUMENTS):
            (gained if edit.parent.role is Role.PARAMETERS else passed)[name].append(edit)
    for name, edits in gained.items():
        fact = Fact("{0} is a new parameter {here}", (name,), place_of(edits[0].new[0]))
        for listed in _lacking(name, pull):
            yield from _at(listed, edits, analysis, replace(fact, remainder=_UNDECLARED))
        for listed in _not_passing(name, edits):
            models = _fitting(passed[name], listed) or edits
            yield from _at(listed, models, analysis, replace(fact, remainder=_NOT_PASSED))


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


def _at(listed: Node, edits: Sequence[Edit], analysis: Analysis, fact: Fact) -> Iterator[Outcome]:
    chosen, pull, is_call = set(edits), analysis.pull, listed.role is Role.ARGUMENTS
    repeated = (each for each in analysis.patterns if each.edits and chosen.issuperset(each.edits))
    pattern = next(repeated, None) or next(iter(single_patterns(edits[0])), None)
    if pattern is None or (is_call and pull.wrote([listed])):
        return
    if is_marked_ignored(listed):
        yield Dismissal(pattern, listed, MARKED)
        return
    function = listed.enclosing_function
    body = function.child("body") if function and is_call else None
    is_read = body is not None and bool(body.source.identifiers(fact.quotes[0], body))
    doubt = "its function has other uses for it" * is_read
    match = pull.matcher().match(pattern.before, listed)
    yield Candidate(
        Kind.BROKEN_USE, pattern, fact, (listed,), match, doubt=doubt, is_broken=not is_call
    )
