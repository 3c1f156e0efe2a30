"""Pieces of code that belong to no repository, as files that the engine can read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bot.engine.symbols import names
from bot.engine.syntax import splices
from bot.engine.syntax.language import Import, Language
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.project import Project
from bot.languages import all_languages

_OTHER_NAMES = {"typescript": "javascript", "js": "javascript", "ts": "javascript", "py": "python"}


@dataclass(frozen=True)
class MemorySnapshot:
    files: Mapping[str, bytes]

    def paths(self, under: str = "") -> Iterable[str]:
        return [path for path in self.files if not under or path.startswith(f"{under}/")]

    def is_file(self, path: str) -> bool:
        return path in self.files

    def is_folder(self, path: str) -> bool:
        return bool(path and self.paths(path))

    def is_link(self, path: str) -> bool:
        return False

    def read(self, path: str) -> bytes | None:
        return self.files.get(path)


def language_named(name: str) -> Language | None:
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    return next((each for each in all_languages() if each.name == name), None)


def project_of(files: Mapping[str, str]) -> Project:
    contents = {path: text.encode() for path, text in files.items()}
    return Project(MemorySnapshot(contents), all_languages())


def parsed(code: str, language: Language) -> Source | None:
    """In the first of the language's dialects in which it is valid."""
    for suffix in language.suffixes:
        path = f"_snippet{suffix}"
        if source := project_of({path: ended(code)}).source(path):
            return source
    return None


def ended(code: str) -> str:
    return code.rstrip("\n") + "\n"


def unbound_names(source: Source) -> list[Node]:
    """Each use of a name that is neither declared, imported nor built in."""
    used = (node for node in source.root.walk() if node.role is Role.NAME)
    return [n for n in used if n.text not in source.language.builtins and names.is_unbound(n)]


def imports_in(source: Source, wanted: Iterable[str] | None = None) -> dict[str, str]:
    """For each imported name, a statement that imports it alone, from the repository's top."""
    language, found = source.language, {}
    page = Source(f"<page>{language.suffixes[0]}", b"0\n", "utf-8", language, source.project)
    for name in language.import_names(source):
        symbol = language.imported_as(name) if wanted is None or name.text in wanted else None
        if symbol and language.can_import(needed := Import(name.text, symbol, name), page):
            added = language.edit_imports(page, [needed], [])
            found[name.text] = splices.apply(b"", added).decode().strip()
    return found


def with_imports(source: Source, imports: Mapping[str, str]) -> str:
    """The code, under the imports of the names that it uses and does not bind."""
    needed = {
        statement
        for name, statement in imports.items()
        if any(map(names.is_unbound, source.identifiers(name)))
    }
    return "".join(f"{line}\n" for line in sorted(needed)) + source.text.decode()


def without_imports(source: Source, other_changes: Iterable[splices.Splice] = ()) -> str:
    statements = [each for each in source.root.children if source.language.is_import(each)]
    return (
        splices.apply(source.text, [*splices.removals(statements), *other_changes])
        .decode()
        .strip("\n")
    )
