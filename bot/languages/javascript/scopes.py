"""JavaScript's scopes, parameters and classes."""

from __future__ import annotations

from collections.abc import Iterator

from bot.engine.syntax.language import Language, Parameter
from bot.engine.syntax.nodes import Node, Role

_SCOPES = frozenset(
    {"statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"}
)
_PATTERNS = frozenset({"object_pattern", "array_pattern", "rest_pattern"})
_DEFAULTS = frozenset({"assignment_pattern", "object_assignment_pattern"})
_TYPED = frozenset({"required_parameter", "optional_parameter"})
_GLOBALS = """
Array ArrayBuffer BigInt Blob Boolean Buffer Date Element Error Event EventTarget Function Headers
Infinity Intl JSON Map Math NaN Node Number Object Promise Proxy RangeError Reflect RegExp Request
Response Set String Symbol Text TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array
AbortSignal ReadableStream WritableStream TransformStream MessageChannel DOMException WebSocket
WeakMap WeakSet AbortController FormData File performance crypto structuredClone queueMicrotask
__dirname __filename arguments atob btoa clearInterval clearTimeout console decodeURIComponent
document encodeURIComponent escape exports fetch global globalThis isFinite isNaN module navigator
parseFloat parseInt process require setImmediate setInterval setTimeout unescape window location
describe it test expect before after beforeEach afterEach beforeAll afterAll jest vi
Awaited Exclude Extract NonNullable Omit Parameters Partial Pick PropertyKey Readonly ReadonlyArray
Record Required ReturnType Iterable Iterator
"""


class Scopes(Language):
    builtins = frozenset(_GLOBALS.split())
    constructors = frozenset({"constructor"})
    rejects_extra_arguments = False
    has_platform_globals = True
    hoists = True
    name_for_self_is_declared = False

    def scopes_around(self, node: Node) -> Iterator[Node]:
        for outer in node.ancestors():
            is_generic = outer.kind.endswith("_declaration") and outer.child("type_parameters")
            if (
                outer.role is Role.FUNCTION
                or outer.kind in _SCOPES
                or is_generic
                or not outer.parent
            ):
                yield outer
        if node.parent is None:
            yield node

    def scope_declared_in(self, name: Node) -> Node | None:
        target = name
        while (parent := target.parent) and (
            parent.kind in _PATTERNS
            or (parent.kind == "pair_pattern" and target.index > 0)
            or (parent.kind in _DEFAULTS and target.index == 0)
            or (parent.kind in _TYPED and target.field == "pattern")
        ):
            target = parent
        if parent is None:
            return None
        kind = parent.kind
        if parent.role is Role.PARAMETERS:
            return parent.parent
        if target.field == "parameter":
            return parent
        if kind == "for_in_statement":
            return parent if target.field == "left" and parent.child("kind") else None
        if kind == "variable_declarator" and target.index == 0:
            assert parent.parent is not None
            if parent.parent.kind == "variable_declaration":
                return name.enclosing(Role.FUNCTION) or name.source.root
            return next(self.scopes_around(parent))
        if target.field == "name" and kind in ("function_expression", "generator_function"):
            return parent
        if target.field == "name" and kind.endswith(
            ("_declaration", "_signature", "type_parameter")
        ):
            return next(self.scopes_around(parent))
        if kind in ("import_alias", "infer_type") and target.index == 1:
            return next(self.scopes_around(parent))
        if kind == "import_specifier":
            return name.source.root if name is parent.children[-1] else None
        if kind in ("import_clause", "namespace_import", "import_require_clause"):
            return name.source.root
        return None

    def name_of(self, definition: Node) -> Node | None:
        if name := definition.child("name"):
            return name
        parent = definition.parent
        if parent and parent.role in (Role.ASSIGNMENT, Role.KEYED) and definition.index > 0:
            return parent.child("name") or parent.children[0]
        return None

    def annotation_of(self, declaration: Node) -> Node | None:
        annotation = declaration.parent.child("type") if declaration.parent else None
        if annotation is None or annotation.kind != "type_annotation":
            return None
        named = annotation.children[-1]
        while named.kind in ("generic_type", "union_type"):
            named = next(child for child in named.children if child.role is not Role.TOKEN)
        return named

    def bases_of(self, class_: Node) -> list[Node]:
        clauses = [
            c for c in class_.children if c.kind in ("class_heritage", "extends_type_clause")
        ]
        bases = []
        while clauses:
            for child in clauses.pop().children:
                if child.kind.endswith("_clause"):
                    clauses.append(child)
                elif child.role is not Role.TOKEN and child.kind != "type_arguments":
                    bases.append(child.children[0] if child.kind == "generic_type" else child)
        return bases

    def parameters_of(self, function: Node) -> list[Parameter]:
        listed = function.child_in(Role.PARAMETERS)
        single = function.child("parameter")
        # Only TypeScript holds a caller to the parameters.
        typed = function.source.path.endswith(("ts", "tsx"))
        found = []
        for item in listed.children if listed else filter(None, [single]):
            core = item.child("pattern") or item.child("left") or item
            if core.role is Role.SELF:
                continue
            variadic = core.kind == "rest_pattern"
            optional = item.kind in ("optional_parameter", "assignment_pattern") or item.child(
                "value"
            )
            found.append(
                Parameter(core.text, typed and not (optional or variadic), variadic=variadic)
            )
        return found
