"""Writing JavaScript: brackets, semicolons and imports."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from bot.engine.syntax import splices
from bot.engine.syntax.language import TIGHTEST, Import, Language
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.splices import Splice
from bot.languages.javascript.modules import spell_module

_ITEM, _NULLISH, _UNARY = 2, 4, 17
_KINDS = {
    "sequence_expression": 1,
    "assignment_expression": _ITEM,
    "augmented_assignment_expression": _ITEM,
    "yield_expression": _ITEM,
    "arrow_function": _ITEM,
    "function_type": _ITEM,
    "conditional_type": _ITEM,
    "ternary_expression": 3,
    "union_type": 7,
    "intersection_type": 9,
    "as_expression": 11,
    "satisfies_expression": 11,
    "unary_expression": _UNARY,
    "await_expression": _UNARY,
    "update_expression": _UNARY + 1,
}
_LEVELS = ["??", "||", "&&", "|", "^", "&", "== != === !==", "< > <= >= in instanceof"]
_LEVELS += ["<< >> >>>", "+ -", "* / %", "**"]
_OPERATORS = {each: _NULLISH + at for at, level in enumerate(_LEVELS) for each in level.split()}
_LOGICAL = range(_NULLISH, _NULLISH + 3)
_TIGHT_FIRST = ("subscript_expression", "non_null_expression", "array_type", "lookup_type")
_OF_ES_MODULES = ("import_statement", "export_statement")
_CONTINUES = (b"(", b"[", b"`", b"+", b"-", b"/")
_CONTINUED = ("call_expression", "subscript_expression")
_CHAINED = (*_CONTINUED, "member_expression", "non_null_expression")
_IS_MODULE = re.compile(rb"(?m)^(import|export)\s")
_BROKEN_OFF = re.compile(rb"[ \t]*(//.*)?\r?\n\s*[(\[`]")
_LOOKS_LIKE_STATEMENT = re.compile(rb"\{|(async\s+)?function\b|class\b")


class Writing(Language):
    empty_block = b""

    def precedence(self, node: Node) -> int:
        if node.kind == "binary_expression":
            return _OPERATORS[node.children[1].text]
        if node.kind == "new_expression" and node.children[-1].role is not Role.ARGUMENTS:
            return TIGHTEST - 1
        return _KINDS.get(node.kind, TIGHTEST)

    def precedence_wanted(self, slot: Node) -> int:
        parent = slot.parent
        if parent is None or slot.is_statement or parent.kind.endswith("_statement"):
            return 0
        kind, own = parent.kind, self.precedence(parent)
        if slot.index == 0 and (parent.role in (Role.MEMBER, Role.CALL) or kind in _TIGHT_FIRST):
            return TIGHTEST
        if kind == "binary_expression":
            if parent.children[1].text == "**":
                return _UNARY + 1 if slot.index == 0 else own
            return own if slot.index == 0 else own + 1
        if kind == "ternary_expression":
            return _NULLISH if slot.index == 0 else _ITEM
        return own if _NULLISH < own < TIGHTEST else _ITEM

    def needs_brackets(self, code: bytes, precedence: int, slot: Node) -> bool:
        parent = slot.parent
        if parent is None:
            return False
        if parent.kind == "binary_expression" and precedence in _LOGICAL:
            outer = self.precedence(parent)
            if outer in _LOGICAL and (outer == _NULLISH) != (precedence == _NULLISH):
                return True  # `??` may not be mixed with `||` and `&&`
        if slot.index == 0 and parent.kind == "new_expression" and b"(" in code:
            return True
        if slot.is_first_in(Role.MEMBER) and code.isdigit():
            return True
        if _LOOKS_LIKE_STATEMENT.match(code) and _opens_a_body(slot, code):
            return True
        return super().needs_brackets(code, precedence, slot)

    def renamed(self, name: Node, new: str) -> bytes | None:
        if name.kind == "shorthand_property_identifier":
            return f"{name.text}: {new}".encode()
        return new.encode()

    def restyled(self, statement: bytes, source: Source) -> bytes:
        if not _uses_semicolons(source):
            return re.sub(rb";(?=\r?\n|\Z)", b"", statement)
        return statement if statement.endswith((b";", b"}")) else statement + b";"

    def opening_for(self, code: bytes, statement: Node) -> bytes:
        previous = statement.siblings[statement.index - 1] if statement.index else None
        is_open = previous is not None and not previous.code.endswith((b";", b":"))
        return b";" if is_open and code.startswith(_CONTINUES) else b""

    def is_consistent(self, statement: Node) -> bool:
        """Nor does a line that was meant to start a statement go on with the one above it."""
        text, nodes = statement.source.text, statement.walk(into_blocks=False)
        calls = (each.children for each in nodes if each.kind in _CONTINUED)
        is_joined = any(_BROKEN_OFF.match(text, each[0].outer_end) for each in calls)
        return not is_joined and super().is_consistent(statement)

    def has_room_for(self, code: bytes, source: Source) -> bool:
        if b"import.meta" not in code:
            return True
        return not source.path.endswith((".cjs", ".cts")) and bool(_IS_MODULE.search(source.text))

    def is_only_for_types(self, declaration: Node) -> bool:
        holders = (declaration.statement, _item_of(declaration))
        return any(each.code.startswith((b"import type ", b"type ")) for each in holders)

    def is_always_evaluated(self, node: Node) -> bool:
        parent = node.parent
        is_choice = parent is not None and (
            parent.kind == "ternary_expression" or self.precedence(parent) in _LOGICAL
        )
        return not (is_choice and node.index) and super().is_always_evaluated(node)

    def may_cut_short(self, value: Node) -> bool:
        while value.outer_start == value.start and value.children and value.kind in _CHAINED:
            if any(child.code == b"?." for child in value.children):
                return True
            value = value.children[0]
        return False

    def can_hold(self, statement: Node, source: Source) -> bool:
        """Node refuses `import` and `export` in a CommonJS file."""
        if statement.kind not in _OF_ES_MODULES or source.path.endswith(("ts", "tsx", ".mjs")):
            return True
        return any(each.kind in _OF_ES_MODULES for each in source.root.children)

    def can_import(self, wanted: Import, source: Source) -> bool:
        model = wanted.model
        if self.imported_as(model):
            return True
        found = self.exported(model.source, model.text)
        return found is model

    def edit_imports(
        self, source: Source, add: Sequence[Import], remove: Sequence[Node]
    ) -> list[Splice]:
        leaving = [_item_of(name) for name in remove]
        changes = []
        for wanted in sorted(add, key=lambda each: each.name):
            changes.append(self._addition(source, wanted, leaving))
        for statement in dict.fromkeys(item.statement for item in leaving):
            gone = [item for item in leaving if item.statement is statement]
            declared = [n for n in self.import_names(source) if n.statement is statement]
            if len(gone) == len(declared):
                changes += splices.removals([statement])
            else:
                changes += splices.removals(
                    i for i in gone if i.parent and i.parent.role is Role.LIST
                )
        return changes

    def _addition(self, source: Source, wanted: Import, leaving: list[Node]) -> Splice:
        module, *members = wanted.symbol
        imports = [each for each in source.root.children if self.is_import(each)]
        uses_require = _uses_require(source, imports, wanted.model)
        item = wanted.name
        if members and members[-1] != wanted.name:
            item = f"{members[-1]}{':' if uses_require else ' as'} {wanted.name}"
        if len(members) == 1 and (listed := self._list_importing(module, source)):
            if replaced := next((each for each in listed.children if each in leaving), None):
                leaving.remove(replaced)
                return Splice(replaced.start, replaced.end, item.encode())
            added = splices.insertion(listed, len(listed.children), item.encode())
            assert added is not None
            return added
        quote = '"' if source.text.count(b'"') > source.text.count(b"'") else "'"
        written = quote + spell_module(module, source, self._like(wanted, imports)) + quote
        item = f"{{ {item} }}" if members else item
        if uses_require:
            line = f"const {item} = " + ".".join([f"require({written})", *members[:-1]])
        else:
            is_namespace = wanted.model.parent and wanted.model.parent.kind == "namespace_import"
            line = f"import {'* as ' if is_namespace else ''}{item} from {written}"
        code = self.restyled(line.encode(), source) + source.newline
        first = next(s for s in source.root.children if not re.match(rb"""['"]use """, s.code))
        leading = [each for each in imports if each.index - first.index == imports.index(each)]
        at = source.line_end(leading[-1].end) if leading else source.line_start(first.start)
        return Splice(at, at, code)

    def _list_importing(self, module: str, source: Source) -> Node | None:
        here = self.locate((module,), source.project) or module
        for name in self.import_names(source):
            symbol, listed = self.imported_as(name), _item_of(name).parent
            if symbol is None or len(symbol) != 2 or listed is None or listed.role is not Role.LIST:
                continue
            same = (self.locate(symbol[:1], source.project) or symbol[0]) == here
            if same and not name.statement.code.startswith(b"import type"):
                return listed
        return None

    def _like(self, wanted: Import, imports: list[Node]) -> str:
        """A specifier to take the style from."""
        if self.imported_as(wanted.model):
            return next(
                n.text[1:-1] for n in wanted.model.statement.walk() if self.module_named_by(n)
            )
        written = (n.text[1:-1] for each in imports for n in each.walk() if self.module_named_by(n))
        default = "" if wanted.symbol[0].endswith(("ts", "tsx")) else wanted.symbol[0]
        return next((each for each in written if each.startswith(".")), default)


def _item_of(name: Node) -> Node:
    parent = name.parent
    return parent if parent and parent.kind in ("import_specifier", "pair_pattern") else name


def _uses_require(source: Source, imports: list[Node], model: Node) -> bool:
    if imports:
        return all(each.role is not Role.IMPORT for each in imports)
    if any(each.kind == "export_statement" for each in source.root.children):
        return False
    suffix = posixpath.splitext(source.path)[1]
    if suffix != ".js":
        return suffix == ".cjs"
    return b"exports" in source.text or model.statement.kind.endswith("_declaration")


@remembered
def _uses_semicolons(source: Source) -> bool:
    ended = len(re.findall(rb";\r?$", source.text, re.MULTILINE))
    bare = len(re.findall(rb"""[)'"]\r?$""", source.text, re.MULTILINE))
    return ended > bare


def _opens_a_body(slot: Node, code: bytes) -> bool:
    """Whether code here would be read as a block or a declaration."""
    node = slot
    while node.parent is not None and node.outer_start == slot.start:
        if node.parent.kind == "expression_statement":
            return True
        if node.parent.kind == "arrow_function" and node.field == "body":
            return code.startswith(b"{") and node.role is not Role.BLOCK
        node = node.parent
    return False
