"""Writing Python: brackets, imports, and a strict check of the result."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from bot.engine.syntax import splices
from bot.engine.syntax.language import TIGHTEST, Import, Language
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.splices import Splice
from bot.languages.python.modules import spell_module

_LOOSE, _ITEM, _OR, _COMPARISON, _UNARY, _POWER, _AWAIT = 0, 2, 4, 7, 14, 15, 16
_KINDS = {
    "yield": _LOOSE,
    "named_expression": _LOOSE,
    "lambda": 2,
    "conditional_expression": 3,
    "not_operator": 6,
    "comparison_operator": _COMPARISON,
    "unary_operator": _UNARY,
    "await": _AWAIT,
}
_OPERATORS = {"or": _OR, "and": 5, "|": 8, "^": 9, "&": 10, "<<": 11, ">>": 11, "+": 12, "-": 12}
_OPERATORS |= dict.fromkeys(("*", "/", "//", "%", "@"), 13) | {"**": _POWER}
_TAKES_ANYTHING = ("expression_statement", "assignment", "augmented_assignment")


class Writing(Language):
    empty_block = b"pass"

    def precedence(self, node: Node) -> int:
        if node.kind in ("binary_operator", "boolean_operator"):
            return _OPERATORS[node.children[1].text]
        if node.kind == "tuple" and node.raw.type.endswith("_list"):
            return 1
        return _KINDS.get(node.kind, TIGHTEST)

    def precedence_wanted(self, slot: Node) -> int:
        parent = slot.parent
        if parent is None or slot.is_statement or parent.kind in _TAKES_ANYTHING:
            return _LOOSE
        kind, own = parent.kind, self.precedence(parent)
        if kind in ("attribute", "call", "subscript") and slot.index == 0:
            return TIGHTEST
        if own == _POWER:
            return _AWAIT if slot.index == 0 else _UNARY
        if kind in ("binary_operator", "boolean_operator"):
            return own if slot.index == 0 else own + 1
        if kind in ("comparison_operator", "await"):
            return own + 1
        if kind in ("not_operator", "unary_operator"):
            return own
        if kind in ("conditional_expression", "for_in_clause", "if_clause", "interpolation"):
            return _OR
        if parent.role is Role.SPREAD:
            return _COMPARISON + 1
        return 1 if kind in ("return_statement", "yield", "for_statement") else _ITEM

    def needs_brackets(self, code: bytes, precedence: int, slot: Node) -> bool:
        if slot.is_first_in(Role.MEMBER) and code.isdigit():
            return True
        if slot.parent and slot.parent.kind == "interpolation" and code.startswith(b"{"):
            return True
        return super().needs_brackets(code, precedence, slot)

    def can_import(self, wanted: Import, source: Source) -> bool:
        return _statement_for(wanted, source) is not None

    def edit_imports(
        self, source: Source, add: Sequence[Import], remove: Sequence[Node]
    ) -> list[Splice]:
        leaving = [_item_of(name) for name in remove]
        changes: list[Splice] = []
        for wanted in sorted(add, key=lambda each: each.name):
            written = _statement_for(wanted, source)
            assert written is not None
            changes += _addition(source, *written, leaving)
        emptied = []
        for statement in dict.fromkeys(item.statement for item in leaving):
            gone = [item for item in leaving if item.parent is statement]
            if len(gone) == len(_items(statement)):
                emptied.append(statement)
            else:
                changes += _without(statement, gone)
        return changes + splices.removals(emptied)

    def is_only_for_types(self, declaration: Node) -> bool:
        conditions = filter(None, (each.child("condition") for each in declaration.ancestors()))
        return any(each.last_name == "TYPE_CHECKING" for each in conditions)

    def is_always_evaluated(self, node: Node) -> bool:
        parent = node.parent
        if parent is None or parent.kind == "conditional_expression":
            return parent is None or node.index == 2
        if parent.kind.endswith(("_comprehension", "generator_expression")):
            return node.index == 1  # the first `for`
        is_later_operand = parent.kind == "boolean_operator" and node.index > 0
        return not is_later_operand and super().is_always_evaluated(node)


def _statement_for(wanted: Import, source: Source) -> tuple[str, str] | None:
    """The module to import from (empty for a plain `import`) and the item."""
    model, symbol = wanted.model.statement, wanted.symbol
    if model.kind == "import_statement":
        item = _item_of(wanted.model)
        if item.kind == "dotted_name" and len(item.children) > 1:
            return "", item.code.decode()
        module, item_name = "", spell_module(symbol, source, relative=False)
        if not item_name:
            return None
    else:
        written = model.child("module_name") if model.role is Role.IMPORT else None
        relative = written.kind == "relative_import" if written else b"from ." in source.text
        module, item_name = spell_module(symbol[:-1], source, relative=relative), symbol[-1]
        if not module:
            return None
    return module, item_name if item_name == wanted.name else f"{item_name} as {wanted.name}"


def _item_of(name: Node) -> Node:
    assert name.parent is not None
    return name.parent


def _items(statement: Node) -> list[Node]:
    return [child for child in statement.children if child.field == "name"]


def _without(statement: Node, gone: list[Node]) -> list[Splice]:
    items, source = _items(statement), statement.source
    last_kept = max(item.index for item in items if item not in gone)
    changes = []
    for item in gone:
        if lines := splices.whole_lines(source, item.start, item.end):
            changes.append(lines)
        elif item.index < last_kept:
            changes.append(Splice(item.start, item.siblings[item.index + 1].start))
        else:
            changes.append(Splice(item.siblings[item.index - 1].end, item.end))
    return changes


def _addition(source: Source, module: str, item: str, leaving: list[Node]) -> list[Splice]:
    imports = []
    for statement in source.root.children:
        if statement.role is Role.IMPORT:
            imports.append(statement)
        elif imports or statement.role in (Role.FUNCTION, Role.CLASS, Role.DECORATOR):
            break
    for statement in imports:
        written = statement.child("module_name")
        if written and written.code.decode() == module and (items := _items(statement)):
            return [_added_item(items, item.encode(), leaving)]
    line = (f"from {module} import {item}" if module else f"import {item}").encode()
    line += source.newline
    if not imports:
        at = _first_line_of_code(source)
        return [Splice(at, at, line + source.newline)]
    rank = _rank(module or item, from_import=bool(module))
    earlier = [each for each in imports if _rank_of(each) <= rank]
    at = source.line_end(earlier[-1].end) if earlier else source.line_start(imports[0].start)
    return [Splice(at, at, line)]


def _added_item(items: list[Node], code: bytes, leaving: list[Node]) -> Splice:
    if replaced := next((item for item in items if item in leaving), None):
        leaving.remove(replaced)
        return Splice(replaced.start, replaced.end, code)
    source = items[0].source
    following = next((item for item in items if item.code > code), None)
    neighbour = following or items[-1]
    own_line = source.starts_line(neighbour.start)
    gap = source.newline + source.indent_at(neighbour.start) if own_line else b" "
    if following:
        return Splice(following.start, following.start, code + b"," + gap)
    return Splice(neighbour.end, neighbour.end, b"," + gap + code)


def _rank(module: str, *, from_import: bool) -> tuple[int, bool, str]:
    """The usual order: the future, the standard library, other packages, relative imports."""
    top = re.split(r"[. ]", module)[0]
    group = 0 if top == "__future__" else 1 if top in sys.stdlib_module_names else 2 if top else 3
    return group, from_import, module


def _rank_of(statement: Node) -> tuple[int, bool, str]:
    if statement.kind == "future_import_statement":
        return _rank("__future__", from_import=False)
    module = statement.child("module_name")
    return _rank((module or _items(statement)[0]).code.decode(), from_import=module is not None)


def _first_line_of_code(source: Source) -> int:
    """After the docstring and the opening comments, but above those that lead into the code."""
    at = source.line_start(source.root.children[0].start)
    start = at
    while start and source.text[(above := source.line_start(start - 1)) :].startswith(b"#"):
        start = above
    return start or at
