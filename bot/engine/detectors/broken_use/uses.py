"""A use that a changed definition has left behind, and where to look for one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.model.results import Fact, Place
from bot.engine.symbols import classes, names
from bot.engine.symbols.places import place_of
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.splices import Splice

_MOST_FILES_ASKED = 10
_LEFT = ("use is left", "uses are left")
_FACTS = {
    Fate.REMOVED: ("{0} was removed {here}", _LEFT),
    Fate.DEPRECATED: ("{0} is deprecated {here}", _LEFT),
    Fate.RENAMED: (
        "{0} was renamed to {1} {here}",
        ("use still has the old name", "uses still have the old name"),
    ),
    Fate.RENAMED_IN_USES: (
        "{0} became {1} {here}, and nothing defines that",
        ("place still has the old name", "places still have the old name"),
    ),
    Fate.RESHAPED: (
        "the signature of {0} changed {here}",
        ("place still follows the old one", "places still follow the old one"),
    ),
    Fate.MADE_ASYNC: (
        "{0} became asynchronous {here}",
        ("call does not wait for it", "calls do not wait for it"),
    ),
    Fate.MADE_SYNC: (
        "{0} stopped being asynchronous {here}",
        ("call still waits for it", "calls still wait for it"),
    ),
    Fate.RESIZED: (
        "{0} returns another number of values {here}",
        ("place unpacks the old number", "places unpack the old number"),
    ),
    Fate.MADE_A_VALUE: (
        "{0} stopped being a function {here}",
        ("place still calls it", "places still call it"),
    ),
    Fate.MADE_ABSTRACT: (
        "{0} is a new abstract member {here}",
        ("subclass lacks it", "subclasses lack it"),
    ),
    Fate.OUTGROWN: (
        "{0} is called with other arguments {here}",
        ("definition does not take them", "definitions do not take them"),
    ),
}


@dataclass(frozen=True)
class StaleUse:
    upheaval: Upheaval
    node: Node  # the name, or the arguments or parameters that no longer fit
    fix: Splice | None = None
    is_guess: bool = False  # what the pull request did at other uses comes first
    no_fix: str = ""
    doubt: str = ""
    is_whole_or_nothing: bool = False  # its fix is right only with those of all the other uses
    witness: Node | None = None  # the call that shows it, if the definition is what was missed

    @property
    def fact(self) -> Fact:
        return fact_of(self.upheaval, self.witness)


def fact_of(upheaval: Upheaval, witness: Node | None = None) -> Fact:
    wording, remainder = _FACTS[upheaval.fate]
    old, new = upheaval.old, upheaval.new
    if old is None:
        paths = upheaval.old_path, upheaval.new_path
        wording = "{0} was moved to {1} {here}" if paths[1] else "{0} was deleted {here}"
        remainder = ("place still imports it", "places still import it")
        return Fact(wording, paths, Place(paths[1] or paths[0], 1, 1), not paths[1], remainder)
    if upheaval.fate is Fate.REMOVED and upheaval.is_of_an_import:
        wording = f"the import of {wording}"
    is_constructor = upheaval.name in old.source.language.constructors and upheaval.owner
    name = names.name_of(upheaval.owner) if is_constructor else upheaval.name
    quotes = (name, new.text) if new else (name,)
    return Fact(wording, quotes, place_of(witness or new or old), new is None, remainder)


def sources_with(word: str, upheaval: Upheaval, pull: PullRequest) -> Iterator[Source]:
    language = (
        upheaval.old.source.language if upheaval.old else pull.base.language_of(upheaval.old_path)
    )
    assert language is not None
    paths = pull.head.paths_holding([word], language)
    return pull.head.sources(filter(pull.files.is_reviewed, paths))


def uses_of(declaration: Node, pull: PullRequest) -> Iterator[Node]:
    """The names and members that are bound to a declaration of the head."""
    name, class_ = declaration.text, classes.class_defining(declaration)
    is_local = declaration.role is Role.NAME and not (class_ or names.symbol_of(declaration))
    paths = (
        [declaration.source.path]
        if is_local
        else pull.head.paths_holding([name], declaration.source.language)
    )
    sources = pull.head.sources(filter(pull.files.is_reviewed, paths))
    named = [node for source in sources for node in source.identifiers(name)]
    is_only_one = (
        bool(class_)
        and names.is_distinctive(name)
        and classes.lineage_of(class_ or declaration).is_complete
    )
    is_only_one = is_only_one and [n for n in named if defines_member(n)] == [declaration]
    for whole in (whole_of(node) for node in named if node is not declaration):
        target = names.target_of(whole)
        if target and target.declaration and not target.members:
            is_bound = target.declaration is declaration
        elif whole.role is Role.NAME:
            is_bound = names.declarations_of(whole) == [declaration]
        elif whole.role is not Role.MEMBER:
            is_bound = False
        elif owner := classes.lineage_of_receiver(whole):
            is_bound = owner.member(name) is declaration
        else:
            is_bound = is_only_one and not names.is_imported(whole.leftmost)
        yield from [whole] if is_bound else ()


def receiver_of(name: Node) -> Node | None:
    """What a member belongs to, be it spelt after a dot or in a string given to an accessor."""
    if name.role is not Role.LITERAL:
        return whole_of(name).children[0] if whole_of(name) is not name else None
    arguments = name.parent
    if arguments is None or arguments.role is not Role.ARGUMENTS or name.index != 1:
        return None
    is_accessor = arguments.siblings[0].last_name in name.source.language.accessors
    return arguments.children[0] if is_accessor else None


def whole_of(name: Node) -> Node:
    parent = name.parent
    return parent if name.role is Role.LABEL and parent and parent.role is Role.MEMBER else name


def defines_member(name: Node) -> bool:
    """Whether this occurrence could be what gives some object a member of its name."""
    parent = name.parent
    if name.role is Role.NAME or parent is None:
        return (
            classes.class_defining(name) is not None
            or names.definition_named_by(name) is not None
            or name.kind == "shorthand_property_identifier"
        )
    if parent.role is Role.MEMBER:
        return classes.is_stored(parent)
    return not (parent.role is Role.KEYED and parent.kind != "pair")


def is_global_elsewhere(name: str, source: Source, pull: PullRequest) -> bool:
    """The platform or a test runner has it, if a file that was not edited relies on that."""
    if not source.language.has_platform_globals:
        return False
    paths = (p for p in pull.head.paths_holding([name], source.language) if p not in pull.diffs)
    others = pull.head.sources(islice(paths, _MOST_FILES_ASKED))
    return any(names.is_unbound(node) for other in others for node in other.identifiers(name))
