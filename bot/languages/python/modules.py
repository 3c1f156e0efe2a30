"""Imports, resolved as Python does. A module of the repository is `(".", *its path's parts)`."""

from __future__ import annotations

import posixpath
import re

from bot.engine.symbols import names
from bot.engine.syntax.language import Language, Symbol
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.project import Project

_STAR_IMPORT = re.compile(rb"import\s+\(?\*")
_DOTTED_STRING = re.compile(r'"(\w+(?:\.\w+)+)"')
_PATCHERS = frozenset({"patch", "setattr", "delattr"})


class Modules(Language):
    def module_of(self, path: str) -> Symbol:
        parts = posixpath.splitext(path)[0].split("/")
        return (".", *(parts[:-1] if parts[-1] == "__init__" else parts))

    def locate(self, symbol: Symbol, project: Project) -> tuple[str, Symbol] | None:
        if symbol[0] != ".":
            return None
        snapshot, found = project.snapshot, None
        for length in range(2, len(symbol) + 1):
            stem = "/".join(symbol[1:length])
            if snapshot.is_file(f"{stem}/__init__.py"):
                found = f"{stem}/__init__.py", symbol[length:]
            elif snapshot.is_file(f"{stem}.py"):
                return f"{stem}.py", symbol[length:]
            elif not snapshot.is_folder(stem):
                break
            else:
                found = None  # a namespace package has no file to look in
        return found

    def imported_as(self, name: Node) -> Symbol | None:
        item = name.parent
        if item is None or item.kind not in ("dotted_name", "aliased_import"):
            return None
        if item.parent and item.parent.kind == "aliased_import":
            item = item.parent
        statement = item.parent
        if statement is None or statement.role is not Role.IMPORT or item.field != "name":
            return None
        parts = _parts(item.children[0] if item.kind == "aliased_import" else item)
        if statement.kind == "import_statement":
            whole = name.field == "alias"
            return absolute(parts if whole else parts[: name.index + 1], name.source)
        module = statement.child("module_name")
        start = self.module_named_by(module) if module else ("__future__",)
        return (*start, *parts) if start else None

    def module_named_by(self, node: Node) -> Symbol | None:
        parent = node.parent
        if node.kind == "relative_import":
            dots, *rest = node.children
            folder = node.source.path.split("/")[:-1]
            kept = folder[: len(folder) - len(dots.text) + 1]
            return (".", *kept, *(_parts(rest[0]) if rest else ()))
        if node.kind != "dotted_name" or parent is None:
            return None
        statement = parent.parent if parent.kind == "aliased_import" else parent
        if node.field == "module_name" or (statement and statement.kind == "import_statement"):
            return absolute(_parts(node), node.source)
        return None

    def module_text(self, path: str, like: Node) -> bytes | None:
        if like.field != "module_name":
            return None  # `import a.b` also binds a name, which its uses spell out
        relative = like.kind == "relative_import"
        return spell_module(self.module_of(path), like.source, relative=relative).encode()

    def exported(self, source: Source, name: str) -> Node | Symbol | None:
        return next(iter(names.declarations_in(source.root, name)), None)

    def is_front_page(self, path: str) -> bool:
        return posixpath.basename(path) == "__init__.py"

    def may_pass_on(self, content: bytes) -> bool:
        return _STAR_IMPORT.search(content) is not None

    def passes_on(self, source: Source) -> list[Symbol]:
        return _star_imports(source)

    def opened_modules(self, source: Source) -> list[Symbol]:
        return self.passes_on(source)

    def import_names(self, source: Source) -> list[Node]:
        statements = (each for each in source.root.children if each.role is Role.IMPORT)
        items = (item for each in statements for item in each.children if item.field == "name")
        return [item.children[-1 if item.kind == "aliased_import" else 0] for item in items]

    def symbol_in_string(self, literal: Node) -> Symbol | None:
        parent, source = literal.parent, literal.source
        if literal.kind != "text" or parent is None or parent.parent is None:
            return None
        owner = parent.parent.children[0]
        if owner.text == "__all__":
            return (*self.module_of(source.path), literal.text.strip('"'))
        if parent.role is not Role.ARGUMENTS:
            return None
        dotted = _DOTTED_STRING.fullmatch(literal.text)
        if dotted and literal.index == 0 and owner.last_name in _PATCHERS:
            return absolute(tuple(dotted[1].split(".")), source)
        return None


@remembered
def _star_imports(source: Source) -> list[Symbol]:
    stars = (source.root.leaf_at(m.end() - 1) for m in _STAR_IMPORT.finditer(source.text))
    statements = (star.statement for star in stars if star and star.text == "*")
    modules = filter(None, (statement.child("module_name") for statement in statements))
    return list(filter(None, map(source.language.module_named_by, modules)))


def _parts(dotted_name: Node) -> Symbol:
    return tuple(part.text for part in dotted_name.children)


@remembered
def _import_roots(project: Project, folder: str) -> list[str]:
    """The folders that are likely on `sys.path` when a file of this one runs, nearest first."""
    roots = []
    while folder:
        if not project.snapshot.is_file(f"{folder}/__init__.py"):
            roots += [folder, f"{folder}/src"]
        folder = posixpath.dirname(folder)
    return [*roots, "", "src", "lib"]


def absolute(parts: Symbol, source: Source) -> Symbol:
    namesake = source.path if source.path.endswith(f"{parts[0]}.py") else ""
    return _absolute(source.project, parts, posixpath.dirname(source.path), namesake)


@remembered
def _absolute(project: Project, parts: Symbol, folder: str, importer: str) -> Symbol:
    snapshot = project.snapshot
    for root in _import_roots(project, folder):
        stem = posixpath.join(root, parts[0])
        is_module = snapshot.is_file(f"{stem}.py") and f"{stem}.py" != importer
        # A bare folder is a package only if it has what is asked for; it may be `docs/redis`.
        inner = posixpath.join(stem, *parts[1:2])
        is_namespace = len(parts) > 1 and (
            snapshot.is_folder(inner) or snapshot.is_file(f"{inner}.py")
        )
        is_top_folder = not root and len(parts) == 1 and _holds_modules(project, stem)
        if is_module or is_namespace or is_top_folder or snapshot.is_file(f"{stem}/__init__.py"):
            return (".", *filter(None, root.split("/")), *parts)
    return parts


@remembered
def _holds_modules(project: Project, folder: str) -> bool:
    paths = project.snapshot.paths(folder) if project.snapshot.is_folder(folder) else ()
    return any(path.endswith(".py") and posixpath.dirname(path) == folder for path in paths)


def spell_module(module: Symbol, source: Source, *, relative: bool) -> str:
    """How `source` names the module; empty if it cannot reach it."""
    if module[:1] != (".",):
        return ".".join(module)
    parts, folder = list(module[1:]), source.path.split("/")[:-1]
    shared = len(posixpath.commonprefix([parts, folder]))
    package = "/".join([*folder[:shared], "__init__.py"])
    if relative and shared and source.project.snapshot.is_file(package):
        return "." * (len(folder) - shared + 1) + ".".join(parts[shared:])
    roots = [r.split("/") if r else [] for r in _import_roots(source.project, "/".join(folder))]
    # The outermost root is the one that is on the path however the file is run.
    for root in sorted(roots, key=lambda each: (each[-1:] != ["src"], len(each))):
        spelt = parts[len(root) :]
        if parts[: len(root)] == root and spelt and all(part.isidentifier() for part in spelt):
            return ".".join(spelt)
    return ""
