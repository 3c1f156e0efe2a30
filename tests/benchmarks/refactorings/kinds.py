"""Every refactoring of each kind that a project's facts allow.

Uses are found by name, so a name with a second meaning is left to the kind `namesake`, which asks
Jedi or TypeScript. What still goes wrong is weeded out when the whole of it fails the tests.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from tests.benchmarks.refactorings.edits import Edit, Refactoring, Use
from tests.benchmarks.refactorings.facts import Call, Definition, Expression, Mention
from tests.benchmarks.refactorings.projects import Files
from tests.benchmarks.refactorings.python_facts import module_name
from tests.benchmarks.refactorings.suites import Suite

_LONGEST_ASYNC_CHAIN = 4
_SHORTEST_HELPER = 18  # characters


class Codebase:
    def __init__(self, suite: Suite, files: Files) -> None:
        self.suite, self.project = suite, suite.project
        self.files, self.facts = files, suite.facts(files)
        self.mentions: dict[str, list[tuple[str, Mention]]] = defaultdict(list)
        self.definitions: dict[str, list[tuple[str, Definition]]] = defaultdict(list)
        self.calls: dict[str, list[tuple[str, Call]]] = defaultdict(list)
        for path, each in self.facts.items():
            for by_name, found in (
                (self.mentions, each.mentions),
                (self.definitions, each.definitions),
                (self.calls, each.calls),
            ):
                for fact in found:
                    by_name[fact.name].append((path, fact))

    def is_source(self, path: str) -> bool:
        return bool(re.fullmatch(self.project.source, path))

    def text(self, path: str, start: int, end: int) -> str:
        return self.files[path][start:end].decode("latin-1")

    def names(self, *kinds: str) -> Iterator[str]:
        """Those with one meaning: one definition, or a method and its overrides."""
        for name, found in list(self.definitions.items()):
            defined_as = {definition.kind for _, definition in found}
            if (
                defined_as <= set(kinds)
                and (len(found) == 1 or defined_as == {"method"})
                and any(self.is_source(path) for path, _ in found)
                and not name.startswith("__")
                and all(mention.role != "binding" for _, mention in self.mentions[name])
            ):
                yield name

    def new_name(self, name: str) -> str:
        bare = name.lstrip("_")
        if bare.isupper():
            renamed = f"MAIN_{bare}"
        elif bare[0].isupper():
            renamed = f"Core{bare}"
        else:
            renamed = f"{bare}_now" if self.project.is_python else f"{bare}Now"
        return name.removesuffix(bare) + renamed


def _renamed(code: Codebase, path: str, start: int, name: str) -> Edit:
    return Edit(path, start, start + len(name), code.new_name(name))


def _inserted(path: str, at: int, text: str) -> Edit:
    return Edit(path, at, at, text)


def _renames(kind: str, code: Codebase) -> Iterator[Refactoring]:
    roles = {"member", "string", "key"} if kind == "method" else None
    for name in code.names(kind):
        definition = [_renamed(code, path, d.start, name) for path, d in code.definitions[name]]
        uses = [
            Use((_renamed(code, path, mention.start, name),), mention.role == "import")
            for path, mention in code.mentions[name]
            if (mention.role in roles if roles else mention.role != "keyword")
        ]
        yield Refactoring(kind, name, tuple(definition), tuple(uses))


def _namesakes(code: Codebase) -> Iterator[Refactoring]:
    """One method is renamed, and another thing of that name must stay as it is."""
    members = {
        name: [(path, each.start) for path, each in code.mentions[name] if each.role == "member"]
        for name, found in code.definitions.items()
        if not name.startswith("__") and any(each.kind == "method" for _, each in found)
    }
    meanings = defaultdict(set)
    for pair in code.suite.definitions_at(code.files, [*chain(*members.values())]):
        place, meaning = pair.split(" ", 1)
        meanings[place].add(meaning)
    for name, places in members.items():
        meant = {(path, start): meanings[f"{path}:{start}"] for path, start in places}
        for number, (home, method) in enumerate(code.definitions[name], 1):
            own = {f"{home}:{method.start}"}
            has_namesake = any(each and each.isdisjoint(own) for each in meant.values())
            if has_namesake and method.kind == "method" and code.is_source(home):
                uses = [Use((_renamed(code, *at, name),)) for at in places if meant[at] == own]
                definition = _renamed(code, home, method.start, name)
                yield Refactoring("namesake", f"{name}.{number}", (definition,), tuple(uses))


def _keywords(code: Codebase) -> Iterator[Refactoring]:
    callables = [(name, code.definitions[name]) for name in code.names("function", "method")]
    for name in code.names("class"):
        [(home, whole)] = code.definitions[name]
        own = [
            (path, each)
            for path, each in code.definitions["__init__"]
            if path == home and whole.start < each.start < whole.end
        ]
        callables += [(name, own)] if own else []
    for name, definitions in callables:
        for keyword in definitions[0][1].parameters:
            inside = [
                _renamed(code, path, mention.start, keyword)
                for path, mention in code.mentions[keyword]
                if mention.role in ("use", "binding")
                and any(path == home and d.start < mention.start < d.end for home, d in definitions)
            ]
            uses = [
                Use((_renamed(code, path, call.keywords[keyword], keyword),))
                for path, call in code.calls[name]
                if keyword in call.keywords
            ]
            yield Refactoring("keyword", f"{name}.{keyword}", tuple(inside), tuple(uses))


def _keys(code: Codebase) -> Iterator[Refactoring]:
    """The definition is where the project's own code writes the key."""
    written = {"key", "shorthand"}
    read = {"string"} if code.project.is_python else {"string", "member"}
    for name, mentions in list(code.mentions.items()):
        if code.definitions.get(name) or len(name.strip("_")) < 3:
            continue
        definition, uses = [], []
        for path, mention in mentions:
            edit = _renamed(code, path, mention.start, name)
            if mention.role == "shorthand":
                edit = _inserted(path, mention.start, f"{edit.text}: ")
            if mention.role in written and code.is_source(path):
                definition.append(edit)
            elif mention.role in written | read:
                uses.append(Use((edit,)))
        if definition:
            yield Refactoring("key", name, tuple(definition), tuple(uses))


def _moves(code: Codebase) -> Iterator[Refactoring]:
    for old in filter(code.is_source, code.facts):
        folder, file = posixpath.split(old)
        stem, suffix = posixpath.splitext(file)
        if stem in ("__init__", "index"):
            continue
        for label, new in (
            (f"{stem}.renamed", posixpath.join(folder, f"{stem}_impl{suffix}")),
            (f"{stem}.nested", posixpath.join(folder, "internal", file)),
        ):
            own, uses = [], []
            for path, facts in code.facts.items():
                for each in facts.imports:
                    if old in (path, each.target):
                        importer, target = (new if p == old else p for p in (path, each.target))
                        was = code.text(path, each.start, each.end)
                        edit = Edit(path, each.start, each.end, _specifier(importer, target, was))
                        own += [edit] if path == old else []
                        uses += [] if path == old else [Use((edit,))]
            yield Refactoring("move", label, tuple(own), tuple(uses), (old, new))


def _specifier(importer: str, target: str, was: str) -> str:
    relative = posixpath.relpath(target, posixpath.dirname(importer) or ".")
    if not target.endswith(".py"):
        stem = posixpath.splitext(relative)[0] + (".js" if was.endswith(".js") else "")
        return stem if stem.startswith(".") else f"./{stem}"
    if not was.startswith("."):
        return module_name(target)
    name = module_name(relative.replace("../", "")).removesuffix("__init__")
    return "." * (relative.count("../") + 1) + name


def _parameters(code: Codebase) -> Iterator[Refactoring]:
    for name in code.names("function", "method"):
        definitions = code.definitions[name]
        if any(each.parameters_end is None for _, each in definitions):
            continue
        types = {".py": ": object", ".ts": ": unknown", ".js": ""}
        definition = [
            _inserted(path, each.parameters_end, ", tracer" + types[posixpath.splitext(path)[1]])
            for path, each in definitions
        ]
        uses = []
        for path, call in code.calls[name]:
            value = "None" if code.project.is_python else "null"
            argument = ", " * call.has_arguments + "tracer=" * bool(call.keywords) + value
            uses.append(Use((_inserted(path, call.arguments_end, argument),)))
        yield Refactoring("parameter", name, tuple(definition), tuple(uses))


def _asyncs(code: Codebase) -> Iterator[Refactoring]:
    """Python's plain callers use `asyncio.run`. JavaScript's become async, and so do theirs."""
    for name in code.names("function", "method"):
        definitions = code.definitions[name]
        if any(each.async_at is None for _, each in definitions):
            continue
        callees, uses = [name], []
        for callee in callees:
            for path, call in code.calls[callee]:
                uses.append(Use(_waiting_for(call, path, code)))
                caller = call.caller
                if caller and caller.async_at is not None and caller.name not in ("", *callees):
                    callees.append(caller.name)
        if len(callees) <= _LONGEST_ASYNC_CHAIN:
            definition = [_inserted(path, each.async_at, "async ") for path, each in definitions]
            yield Refactoring("async", name, tuple(definition), tuple(uses))


def _waiting_for(call: Call, path: str, code: Codebase) -> tuple[Edit, ...]:
    caller, needed = call.caller, []
    before, after = ("(await ", ")") if call.is_operand else ("await ", "")
    if code.project.is_python and not (caller and caller.is_async):
        before, after = "asyncio.run(", ")"
        needed = [_inserted(path, code.facts[path].imports_at, "import asyncio\n")]
    elif caller and caller.async_at is not None:
        needed = [_inserted(path, caller.async_at, "async ")]
    return _inserted(path, call.start, before), _inserted(path, call.end, after), *needed


def _helpers(code: Codebase) -> Iterator[Refactoring]:
    """An expression that a file has three times or more, but for the names of its variables."""
    for path in filter(code.is_source, code.facts):
        by_body: dict[str, list[tuple[Expression, list[str]]]] = defaultdict(list)
        for expression in code.facts[path].expressions:
            body, arguments = _abstracted(expression, path, code)
            if len(body) >= _SHORTEST_HELPER and "\n" not in body and arguments:
                by_body[body].append((expression, arguments))
        for body, found in by_body.items():
            if len(found) < 3:
                continue
            name = "_shared_step" if code.project.is_python else "sharedStep"
            helper = _helper(name, len(found[0][1]), body, path)
            uses = [
                Use((Edit(path, each.start, each.end, f"{name}({', '.join(arguments)})"),))
                for each, arguments in found
            ]
            line = code.text(path, 0, found[0][0].start).count("\n") + 1
            subject = f"{posixpath.basename(path)}.{line}.{len(body)}"
            definition = _inserted(path, code.facts[path].helpers_at, helper)
            yield Refactoring("helper", subject, (definition,), tuple(uses))


def _abstracted(expression: Expression, path: str, code: Codebase) -> tuple[str, list[str]]:
    body, arguments, position = "", [], expression.start
    for start, end in expression.variables:
        variable = code.text(path, start, end)
        arguments += [] if variable in arguments else [variable]
        body += f"{code.text(path, position, start)}value{arguments.index(variable) + 1}"
        position = end
    return body + code.text(path, position, expression.end), arguments


def _helper(name: str, count: int, body: str, path: str) -> str:
    annotation = ": any" if path.endswith(".ts") else ""
    parameters = ", ".join(f"value{number + 1}{annotation}" for number in range(count))
    if path.endswith(".py"):
        return f"\n\ndef {name}({parameters}):\n    return {body}\n\n"
    return f"\nfunction {name} ({parameters}) {{\n  return {body}\n}}\n"


KINDS: dict[str, Callable[[Codebase], Iterator[Refactoring]]] = {
    **{kind: partial(_renames, kind) for kind in ("function", "method", "class", "constant")},
    "namesake": _namesakes,
    "keyword": _keywords,
    "key": _keys,
    "move": _moves,
    "parameter": _parameters,
    "async": _asyncs,
    "helper": _helpers,
}
RENAMES_AND_MOVES = frozenset(KINDS) - {"parameter", "async", "helper"}
