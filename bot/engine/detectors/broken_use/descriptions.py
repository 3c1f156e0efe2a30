"""What still describes a function's old parameters: its docstring, a stub, or a page of docs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.engine.change.definitions import Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.signatures import function_named_by, renamed_parameter
from bot.engine.detectors.broken_use.uses import StaleUse, fact_of
from bot.engine.detectors.candidates import Passage
from bot.engine.model.results import Fact, Kind
from bot.engine.search.words import holders
from bot.engine.symbols import classes, names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.past import looks_back
from bot.engine.syntax.paths import is_document, is_test

_SIGNATURE = (
    rb"(?m)^[ \t]*(\.\. [\w:]+:: |#+ )[`*]*(\w+\.)*(?P<name>%b)\((?P<listed>([^()]|\([^()]*\))*)\)"
)
_WITHIN_A_VALUE = re.compile(r"""\([^()]*\)|"[^"]*"|'[^']*'""")
_FEWEST_TO_BE_KNOWN_BY = 2
_DOCUMENTED = ("line still documents it", "lines still document it")


def stale_documentation(upheaval: Upheaval, pull: PullRequest) -> Iterator[Passage]:
    old, new = _functions(upheaval)
    if old is None or new is None:
        return
    source, language = new.source, new.source.language
    before, after = language.parameters_of(old), language.parameters_of(new)
    if any(each.variadic or not each.name for each in after):
        return  # it may still be taken among the rest
    lost = {each.name for each in before if not each.variadic} - {each.name for each in after}
    class_ = new.enclosing(Role.CLASS) if upheaval.name in language.constructors else None
    renamed = renamed_parameter(before, after)
    for start, end in map(language.documentation_of, filter(None, (new, class_))):
        entries = list(language.documented_parameter.finditer(source.text, start, end))
        documented = {_name_in(each) for each in entries}
        for entry in (each for each in entries if _name_in(each) in lost):
            name, span = _name_in(entry), entry.span(entry.lastindex or 0)
            if class_ and classes.own_members(class_, name):
                continue  # an attribute
            fact = _fact(upheaval, name, renamed[1] if renamed else "")
            fix = renamed[1].encode() if renamed and renamed[1] not in documented else None
            yield Passage(Kind.BROKEN_USE, upheaval, fact, source, *span, fix)


def _name_in(entry: re.Match[bytes]) -> str:
    return entry[entry.lastindex or 0].decode()


def _fact(upheaval: Upheaval, old: str, new: str) -> Fact:
    fact = fact_of(upheaval)
    what = "became {2}" if new else "was removed"
    wording = f"the parameter {{1}} of {{0}} {what} {{here}}"
    return replace(fact, wording=wording, quotes=(fact.quotes[0], old, new), remainder=_DOCUMENTED)


def stale_signatures(upheaval: Upheaval, pull: PullRequest) -> Iterator[Passage]:
    """A page that gives the function with all of its old parameters, and only those."""
    old, new = _functions(upheaval)
    if old is None or new is None or is_test(new.source.path):
        return
    before, after = ([name for name in _parameter_names(f) if name] for f in (old, new))
    fact, language = fact_of(upheaval), new.source.language
    name, differing = fact.quotes[0], set(before) ^ set(after)
    if len(before) < _FEWEST_TO_BE_KNOWN_BY or language.is_private(name):
        return
    is_unseen = len(before) == len(after) and not any(
        p.keyword for p in language.parameters_of(new)
    )
    if is_unseen or all(map(language.is_private, differing)):
        return
    for path in filter(is_document, holders(pull.head, [name])[name]):
        page = pull.head.text(path) if pull.files.is_reviewed(path) else None
        heads = re.finditer(_SIGNATURE % re.escape(name.encode()), page.text) if page else ()
        for head in heads:
            listed = re.findall(
                r"(?:^|,)[\s\\*\[]*(\w+)", _WITHIN_A_VALUE.sub("", head["listed"].decode())
            )
            if page and listed == before and not looks_back(page, head.start()):
                stated = replace(
                    fact, remainder=("page gives the old one", "pages give the old one")
                )
                yield Passage(Kind.BROKEN_USE, upheaval, stated, page, *head.span("name"))


def stale_declarations(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse]:
    old, new = _functions(upheaval)
    path = new.source.language.declarations_for(new.source.path) if new else ""
    stub = pull.head.source(path) if path and pull.files.is_reviewed(path) else None
    if old is None or new is None or stub is None:
        return
    before, after = _parameter_names(old), _parameter_names(new)
    declared = filter(None, map(names.definition_named_by, stub.identifiers(upheaval.name)))
    for function in declared:
        is_namesake = names.name_of(function.enclosing(Role.CLASS)) == names.name_of(upheaval.owner)
        listed = function.child_in(Role.PARAMETERS)
        if listed and is_namesake and _parameter_names(function) == before != after:
            yield StaleUse(upheaval, listed)


def _parameter_names(function: Node) -> list[str]:
    return [each.name for each in function.source.language.parameters_of(function)]


def _functions(upheaval: Upheaval) -> tuple[Node | None, Node | None]:
    assert upheaval.old is not None and upheaval.new is not None
    return function_named_by(upheaval.old), function_named_by(upheaval.new)
