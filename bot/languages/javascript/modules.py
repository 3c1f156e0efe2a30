"""ES imports and `require`, resolved as Node and TypeScript do.

A module is one string: a package's name, or a path from the repository's root after "./".
A default import stands for the module itself, as it does for a CommonJS module.
"""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator

from bot.engine.symbols import names
from bot.engine.syntax.language import Language, Symbol
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, Source, offsets_in
from bot.engine.syntax.project import Project

SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
# `.mjs` and `.cjs` are never tried: they must be written out.
_IMPLIED = (".js", ".json", ".ts", ".tsx", ".d.ts", ".jsx")
_COMPILED_FROM = {".js": (".ts", ".tsx", ".d.ts"), ".mjs": (".mts",), ".cjs": (".cts",)}
_LOADERS = frozenset({"require", "import", "mock", "resolve"})


class Modules(Language):
    def module_of(self, path: str) -> Symbol:
        return (f"./{path}",)

    def locate(self, symbol: Symbol, project: Project) -> tuple[str, Symbol] | None:
        path = _module_file(project, symbol[0])
        return (path, symbol[1:]) if path else None

    def module_named_by(self, node: Node) -> Symbol | None:
        parent = node.parent
        if node.kind != "text" or parent is None:
            return None
        call = parent.parent if parent.role is Role.ARGUMENTS and node.index == 0 else None
        if node.field != "source" and not (call and _is_loader(call.children[0])):
            return None
        written = node.text[1:-1]
        if not written.startswith("."):
            return (written.removeprefix("node:"),)
        path = posixpath.normpath(posixpath.join(posixpath.dirname(node.source.path), written))
        return ("./" if path == "." else f"./{path}",)

    def module_text(self, path: str, like: Node) -> bytes | None:
        quote = like.code[:1]
        return quote + spell_module(f"./{path}", like.source, like.text[1:-1]).encode() + quote

    def imported_as(self, name: Node) -> Symbol | None:
        parent = name.parent
        if parent is None:
            return None
        if parent.kind in ("import_specifier", "export_specifier"):
            original, written = parent.child("name"), name.statement.child("source")
            module = self.module_named_by(written) if written else None
            if module is None or original is None:
                return None
            return module if original.text == "default" else (*module, original.text)
        if parent.kind in ("import_clause", "namespace_import", "import_require_clause"):
            written = parent.child("source") or name.statement.child("source")
            return self.module_named_by(written) if written else None
        target = name
        members: Symbol = ()
        if parent.kind == "pair_pattern" and name.index > 0 and parent.parent:
            target, members = parent.parent, (parent.children[0].text,)
        elif name.kind == "shorthand_property_identifier_pattern":
            target, members = parent, (name.text,)
        if target.parent is None or target.parent.kind != "variable_declarator":
            return None
        value = names.value_given_to(target)
        required = (self._required(value) or self._loaded(value)) if value else None
        return required + members if required else None

    def _required(self, value: Node) -> Symbol | None:
        if value.role is Role.MEMBER:
            start = self._required(value.children[0])
            return (*start, value.last_name) if start else None
        if value.role is Role.CALL and value.children[0].text == "require":
            arguments = value.children[-1].children
            return self.module_named_by(arguments[0]) if arguments else None
        return None

    def _loaded(self, value: Node) -> Symbol | None:
        call = value.children[-1] if value.kind == "await_expression" else value
        is_loaded = (
            call is not value and call.role is Role.CALL and call.children[0].kind == "import"
        )
        arguments = call.children[-1].children if is_loaded else []
        return self.module_named_by(arguments[0]) if arguments else None

    def is_import(self, statement: Node) -> bool:
        if statement.kind in ("lexical_declaration", "variable_declaration"):
            declarators = statement.children[1:]
            return all(self._required(each.children[-1]) for each in declarators)
        return statement.role is Role.IMPORT

    def import_names(self, source: Source) -> list[Node]:
        statements = (each for each in source.root.children if self.is_import(each))
        return [node for each in statements for node in each.walk() if names.is_declaration(node)]

    def exported(self, source: Source, name: str) -> Node | Symbol | None:
        found = _exports(source).get(name)
        if found is None:
            return None
        if found.role is not Role.NAME or names.is_declaration(found):
            return found
        return self.imported_as(found) or next(iter(names.declarations_of(found)), found)

    def main_export(self, source: Source) -> Node | None:
        found = self.exported(source, "default")
        return found if isinstance(found, Node) else None

    def exports_unseen(self, source: Source, name: str) -> bool:
        """A CommonJS module's exports can be built in any way, so a mention is enough."""
        is_common_js = not any(each.kind == "export_statement" for each in source.root.children)
        spreads = re.search(
            rb"\.\.\.require|exports = (require|new )|assign\((module\.)?exports", source.text
        )
        if spreads is not None or (is_common_js and source.identifiers(name)):
            return True
        whole = self.main_export(source) if is_common_js else None
        value = names.value_given_to(whole) if whole else None
        if value and value.role is Role.CALL:
            return True  # an instance has its class's members
        # TypeScript believes the declarations beside a script.
        types = source.project.snapshot.read(posixpath.splitext(source.path)[0] + ".d.ts")
        return any(True for _ in offsets_in(types or b"", name.encode()))

    def may_pass_on(self, content: bytes) -> bool:
        return b"export *" in content or (b"module.exports" in content and b"..." in content)

    def passes_on(self, source: Source) -> list[Symbol]:
        stars = (each for each in source.root.children if each.code.startswith(b"export * from"))
        modules = (self.module_named_by(each.children[-1]) for each in stars)
        spreads = (e for e in source.root.children if e.code.startswith(b"module.exports = {"))
        items = (item for each in spreads for item in each.children[0].children[-1].children)
        values = (item.children[-1] for item in items if item.role is Role.SPREAD)
        spread = (names.symbol_of(each) for each in values if names.is_imported(each))
        return [module for module in (*modules, *spread) if module]


@remembered
def _module_file(project: Project, module: str) -> str | None:
    stem = module[2:] if module.startswith("./") else _workspaces(project).get(module)
    return None if stem is None else _file_for(stem, project)


@remembered
def _exports(source: Source) -> dict[str, Node]:
    return dict(pair for each in source.root.children for pair in _exports_of(each))


def _is_loader(callee: Node) -> bool:
    if callee.kind == "import":
        return True
    return callee.last_name in _LOADERS and callee.leftmost.text in ("require", "jest", "vi")


def _exports_of(statement: Node) -> Iterator[tuple[str, Node]]:
    if statement.kind == "export_statement":
        yield from _es_exports(statement)
    elif statement.kind == "expression_statement":
        yield from _common_js_exports(statement.children[0])


def _es_exports(statement: Node) -> Iterator[tuple[str, Node]]:
    declared = statement.child("declaration") or statement.child("value")
    if declared and declared.kind == "ambient_declaration":
        declared = declared.children[-1]
    if declared and any(child.text == "default" for child in statement.children):
        yield "default", declared.child("name") or declared
    elif declared and (name := declared.child("name")):
        yield name.text, name
    elif declared:
        targets = (each.children[0] for each in declared.children if each.children)
        yield from ((n.text, n) for each in targets for n in each.walk() if names.is_declaration(n))
    elif whole := next(
        (each for each in statement.children if each.kind == "namespace_export"), None
    ):
        yield whole.children[-1].text, whole.children[-1]
    elif clause := statement.child_in(Role.LIST):
        for specifier in clause.children:
            yield specifier.children[-1].text, specifier.child("name") or specifier


def _common_js_exports(assignment: Node) -> Iterator[tuple[str, Node]]:
    if assignment.role is not Role.ASSIGNMENT:
        return
    target, value = assignment.children[0], assignment.children[-1]
    yield from _common_js_exports(value)
    chain = target.dotted() or ()
    chain = chain[1:] if chain[:1] == ("module",) else chain
    if chain == ("exports",) and value.kind == "object":
        for item in value.children:
            if item.role is Role.KEYED:
                key, given = item.children[0], item.children[-1]
                yield key.text.strip('"'), given if given.role is Role.NAME else key
            elif name := item if item.role is Role.NAME else item.child("name"):
                yield name.text, name
    elif chain == ("exports",):
        yield "default", value.child("name") or value
    elif len(chain) == 2 and chain[0] == "exports":
        yield chain[1], value if value.role is Role.NAME else target.children[-1]


def _file_for(stem: str, project: Project) -> str | None:
    bare, suffix = posixpath.splitext(stem)
    tried = [stem, *(bare + each for each in _COMPILED_FROM.get(suffix, ()))]
    tried += [stem + each for each in _IMPLIED]
    if found := next(filter(project.snapshot.is_file, tried), None):
        return found
    manifest = _manifest(posixpath.join(stem, "package.json"), project)
    # A built package's entry point is not in the repository; its source is.
    entries = ["src/index", str(manifest.get("main", "index"))] if manifest else []
    starts = [posixpath.normpath(posixpath.join(stem, entry)) for entry in [*entries, "index"]]
    tried = [start + each for start in starts for each in ("", *_IMPLIED)]
    return next(filter(project.snapshot.is_file, tried), None)


def _manifest(path: str, project: Project) -> dict[str, object]:
    try:
        manifest = json.loads(project.snapshot.read(path) or b"{}")
    except ValueError:
        return {}
    return manifest if isinstance(manifest, dict) else {}


@remembered
def _workspaces(project: Project) -> dict[str, str]:
    """The folder of each package of the repository, by its name."""
    paths = (p for p in project.snapshot.paths() if posixpath.basename(p) == "package.json")
    return {
        str(_manifest(path, project).get("name")): posixpath.dirname(path)
        for path in paths
        if "node_modules" not in path
    }


def spell_module(module: str, source: Source, like: str) -> str:
    """How `source` names the module, with a suffix if `like` has one or Node needs one."""
    if not module.startswith("./"):
        return like
    path = posixpath.relpath(f"/{module[2:]}", f"/{posixpath.dirname(source.path)}")
    bare, suffix = posixpath.splitext(path)
    written = posixpath.splitext(like)[1]
    if suffix in _IMPLIED and written not in SUFFIXES:
        path = bare.removesuffix(".d").removesuffix("/index")
    elif suffix in _COMPILED_FROM.get(written, ()):
        path = bare + written
    return path if path.startswith(".") else f"./{path}"
