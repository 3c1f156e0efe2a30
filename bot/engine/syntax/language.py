"""What a language must tell the engine. Each module of `bot.languages` fills this in."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from bot.engine.syntax.conventions import Convention
from bot.engine.syntax.nodes import SEQUENCES, Node, Role, Source, title_of
from bot.engine.syntax.splices import Splice

if TYPE_CHECKING:
    import tree_sitter

    from bot.engine.syntax.project import Project

# A module, then the members reached from it. A module of the repository starts with ".".
Symbol = tuple[str, ...]

TIGHTEST = 100  # the precedence of names, calls and anything in brackets
_PUNCTUATION = frozenset("()[]{},;.`") | {"${", "new"}
_KEYED, _OTHER, _TOKEN = Role.KEYED, Role.OTHER, Role.TOKEN  # an enum is slow to look into
_LEAVES = frozenset({Role.NAME, Role.LABEL, Role.SELF, Role.LITERAL, Role.TOKEN})


@dataclass(frozen=True)
class Parameter:
    name: str
    required: bool
    positional: bool = True
    keyword: bool = False
    variadic: bool = False


@dataclass(frozen=True)
class Import:
    """An import to add: `name` is to stand for `symbol`."""

    name: str
    symbol: Symbol
    model: Node  # the name's declaration where the change was made, whose style is followed


class Language(ABC):
    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    conventions: ClassVar[tuple[Convention, ...]] = ()
    manifests: ClassVar[tuple[str, ...]]  # files that give a folder its own dependencies
    constructors: ClassVar[frozenset[str]]
    builtins: ClassVar[frozenset[str]]
    comment: ClassVar[re.Pattern[bytes]]
    empty_block: ClassVar[bytes]  # what must stand in a block with no statement
    rejects_extra_arguments: ClassVar[bool]
    name_for_self_is_declared: ClassVar[bool]  # as a parameter
    has_platform_globals: ClassVar[bool]  # which no file declares, and `builtins` cannot list
    hoists: ClassVar[bool]  # whether a function can be used above its definition

    roles: ClassVar[Mapping[str, Role]]
    same_kinds: ClassVar[Mapping[str, str]]  # kinds that differ only by dialect or brackets
    wrappers: ClassVar[frozenset[str]]  # kinds that say nothing when they have one child
    kinds_to_refine: ClassVar[frozenset[str]]
    names_for_self: ClassVar[frozenset[str]] = frozenset()
    layout: ClassVar[frozenset[str]]
    effects: ClassVar[frozenset[str]]  # kinds, besides calls, whose evaluation does something

    # Trees

    @abstractmethod
    def parse(
        self, path: str, text: bytes, old: tree_sitter.Tree | None = None
    ) -> tree_sitter.Tree:
        """`old` is the tree of an earlier text, told of the changes since."""

    @staticmethod
    @abstractmethod
    def decision_points(raw: tree_sitter.Node) -> int:
        """What this node, without its children, adds to the McCabe index."""

    def encoding_of(self, content: bytes) -> str:
        return "utf-8-sig" if content.startswith(b"\xef\xbb\xbf") else "utf-8"

    def children_of(self, parent: Node) -> list[Node]:
        children = []
        raw, source, skipped, node_of = parent.raw, parent.source, self._skipped, self.node_of
        is_keyed, has_fields = parent.role is _KEYED, parent.role not in SEQUENCES
        for index, child in enumerate(raw.children):
            kind = child.type
            if kind in skipped or (is_keyed and not child.is_named):
                continue
            node = node_of(child, kind, source)
            if has_fields:
                node.field = raw.field_name_for_child(index)
            children.append(node)
        return children

    @cached_property
    def _skipped(self) -> frozenset[str]:
        return _PUNCTUATION | self.layout

    def refined(self, node: Node) -> Node:
        """Called for the `kinds_to_refine`, which the tables alone do not describe."""
        return node

    def node_of(self, raw: tree_sitter.Node, kind: str, source: Source) -> Node:
        outer = raw
        while kind in self.wrappers:
            inner = [c for c in raw.children if c.type not in self.layout and c.type not in "()"]
            if len(inner) != 1:
                break
            raw = inner[0]
            kind = raw.type
        kind = self.same_kinds.get(kind, kind)
        role = self.roles.get(kind, _OTHER) if raw.is_named else _TOKEN
        node = Node(raw, kind, role, source)
        if outer is not raw:
            node.outer_start, node.outer_end = outer.start_byte, outer.end_byte
        if role in _LEAVES:
            node.text = source.text[node.start : node.end].decode()
            if node.text in self.names_for_self and role is Role.NAME:
                node.role = Role.SELF
        return self.refined(node) if kind in self.kinds_to_refine else node

    # Scopes

    @abstractmethod
    def scopes_around(self, node: Node) -> Iterator[Node]:
        """The scopes in which a name here is looked up, innermost first, ending at the file."""

    @abstractmethod
    def scope_declared_in(self, name: Node) -> Node | None:
        """The scope in which this occurrence binds its name; None if it only uses it."""

    @abstractmethod
    def imported_as(self, name: Node) -> Symbol | None:
        """What this occurrence imports, if it is part of an import."""

    @abstractmethod
    def annotation_of(self, declaration: Node) -> Node | None: ...

    @abstractmethod
    def bases_of(self, class_: Node) -> list[Node]: ...

    @abstractmethod
    def parameters_of(self, function: Node) -> list[Parameter]:
        """As a caller sees them."""

    def name_of(self, definition: Node) -> Node | None:
        return definition.child("name")

    def is_private(self, name: str) -> bool:
        return name.startswith(("_", "#")) and not name.endswith("__")

    def binds_names_unseen(self, source: Source, name: str) -> bool:
        """Whether the file may define `name` in a way that scopes do not show."""
        return False

    # Contracts

    accessors: ClassVar[frozenset[str]]  # functions that take an object and the name of its member
    namers: ClassVar[frozenset[str]] = frozenset()  # must be told the variable that they are for
    members_of_a_future: ClassVar[frozenset[str]]
    runs_unless_awaited: ClassVar[bool]  # whether an asynchronous call starts by itself
    unpacks_exactly: ClassVar[bool]  # whether one value too many is an error
    documented_parameter: ClassVar[re.Pattern[bytes]]  # its last group is the name

    @abstractmethod
    def is_property(self, function: Node) -> bool: ...

    @abstractmethod
    def is_abstract(self, function: Node) -> bool: ...

    @abstractmethod
    def documentation_of(self, function: Node) -> tuple[int, int]:
        """The span of its docstring or comment; empty if it has none."""

    @abstractmethod
    def declarations_for(self, path: str) -> str:
        """Where the file's types would be declared apart from it; empty if nowhere."""

    def is_quoted_type(self, literal: Node) -> bool:
        return False

    def keys_taken_by(self, function: Node) -> list[Node]:
        """Those that it unpacks its first argument into, unless it takes any other too."""
        return []

    def keys_given_to(self, function: Node) -> list[Node]:
        """Those of the first argument, where this use of a function has one."""
        return []

    # Modules

    def exports_unseen(self, source: Source, name: str) -> bool:
        """Whether the file may export `name` in a way that `exported` does not show."""
        return self.binds_names_unseen(source, name)

    @abstractmethod
    def module_of(self, path: str) -> Symbol: ...

    @abstractmethod
    def locate(self, symbol: Symbol, project: Project) -> tuple[str, Symbol] | None:
        """The file of the symbol's module, and the members that are left to look up in it."""

    @abstractmethod
    def exported(self, source: Source, name: str) -> Node | Symbol | None:
        """The declaration that the file exports as `name`, or the symbol that it passes on."""

    @staticmethod
    def may_name(content: bytes, symbol: Symbol) -> bool:
        """False only if the file cannot refer to this symbol of a library."""
        return True

    def is_front_page(self, path: str) -> bool:
        """Whether the file's imports are there to be imported from it."""
        return False

    def main_export(self, source: Source) -> Node | None:
        """What the module itself stands for, where a module can be called."""
        return None

    @abstractmethod
    def passes_on(self, source: Source) -> list[Symbol]:
        """The modules whose every name this file exports."""

    @abstractmethod
    def may_pass_on(self, content: bytes) -> bool:
        """False only if `passes_on` would find nothing in the file."""

    def opened_modules(self, source: Source) -> list[Symbol]:
        """The modules whose every name is in scope in this file."""
        return []

    @abstractmethod
    def import_names(self, source: Source) -> list[Node]:
        """The names that the file's top-level imports declare."""

    @abstractmethod
    def module_named_by(self, node: Node) -> Symbol | None:
        """The module, if `node` is the part of an import that names one."""

    @abstractmethod
    def module_text(self, path: str, like: Node) -> bytes | None:
        """How the import at `like` would name the file at `path`."""

    def symbol_in_string(self, literal: Node) -> Symbol | None:
        """What a string names, where the language or its test tools look names up in strings."""
        return None

    def is_import(self, statement: Node) -> bool:
        return statement.role is Role.IMPORT

    # Writing

    @abstractmethod
    def precedence(self, node: Node) -> int: ...

    @abstractmethod
    def precedence_wanted(self, slot: Node) -> int:
        """What an expression needs in order to stand in the place of `slot` without brackets."""

    def needs_brackets(self, code: bytes, precedence: int, slot: Node) -> bool:
        return precedence < self.precedence_wanted(slot)

    def renamed(self, name: Node, new: str) -> bytes | None:
        """What replaces this occurrence when its variable is renamed; None if that is unsafe."""
        return new.encode()

    def restyled(self, statement: bytes, source: Source) -> bytes:
        """A new statement with the ending that this file's statements have."""
        return statement

    def can_hold(self, statement: Node, source: Source) -> bool:
        """Whether a statement like this one, of another file, may stand in this kind of file."""
        return True

    def objection_to(self, old: Node, model: Node) -> str | None:
        """Why code of the model's kind would mean something else in the place of `old`."""
        is_made_async = old.role is Role.FUNCTION and is_async(model) and not is_async(old)
        if is_made_async and not any(map(old.code.count, (b"await", b"yield", b"async "))):
            return "nothing here waits, so it has no reason to become asynchronous"
        return None

    @abstractmethod
    def can_import(self, wanted: Import, source: Source) -> bool: ...

    @abstractmethod
    def edit_imports(
        self, source: Source, add: Sequence[Import], remove: Sequence[Node]
    ) -> list[Splice]: ...

    def opening_for(self, code: bytes, statement: Node) -> bytes:
        """What must come before the code for it to start this statement."""
        return b""

    def is_only_for_types(self, declaration: Node) -> bool:
        """Whether the name does not exist when the code runs."""
        return False

    def is_always_evaluated(self, node: Node) -> bool:
        """Whether it runs once each time that its parent does."""
        return node.field != "body" and node.role is not Role.BLOCK

    def may_cut_short(self, value: Node) -> bool:
        """Whether members and calls that follow the value are skipped when it is missing."""
        return False

    def parses_strictly(self, statement: Node, models: Iterable[Source]) -> bool:
        """For a rewritten statement. It may use newer syntax only if one of the models does."""
        return True

    def defers_annotations(self, source: Source) -> bool:
        """If not, they run with the code, and an older interpreter may refuse a newer form."""
        return True

    def has_room_for(self, code: bytes, source: Source) -> bool:
        """False if the code works only in another kind of file."""
        return True

    def is_consistent(self, statement: Node) -> bool:
        """Whether it awaits only where it may, and gives no argument or parameter twice."""
        own = list(statement.walk(into_blocks=False))
        waiting = {node.enclosing_function for node in own if node.text == "await"}
        if any(function and not is_async(function) for function in waiting):
            return False
        lists = (node for node in own if node.role in (Role.ARGUMENTS, Role.PARAMETERS))
        titles = ([title for title in map(title_of, each.children) if title] for each in lists)
        return all(len(set(each)) == len(each) for each in titles)


def is_async(function: Node) -> bool:
    return any(child.text == "async" for child in function.children)
