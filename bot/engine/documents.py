"""Examples in documentation that use a public name which is gone or deprecated."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.engine import limits, names
from bot.engine.definitions import Fate, Upheaval
from bot.engine.language import Language
from bot.engine.paths import is_test
from bot.engine.pull_request import PullRequest
from bot.engine.syntax import Role
from bot.engine.uses import defines_member

_SUFFIXES = (".md", ".mdx", ".markdown", ".rst")
_ABOUT_THE_PAST = re.compile(
    r"change|history|news|release|whats.?new|migrat|upgrad|deprecat", re.IGNORECASE
)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*\{?(\w*)")
_DIRECTIVE = re.compile(r"\s*\.\. ([\w:-]+)::\s*(\w*)")
_CODE_DIRECTIVES = frozenset({"code", "code-block", "sourcecode", "doctest", "testcode"})
_PROMPT = re.compile(r"\s*(>>>|\.\.\.) ")
_MODULE_IMPORTED = re.compile(r"^\W*import (?:[\w.]+ as )?(\w+)[\w.]*\s*$")
_NOT_CODE = re.compile(r""""[^"]*"|'[^']*'|(#|//).*""")


@dataclass(frozen=True)
class Mention:
    upheaval: Upheaval
    path: str
    line: int
    code: str
    repeat: int  # how many lines above it are the same


def mentions(upheavals: Sequence[Upheaval], pull: PullRequest) -> Iterator[Mention]:
    gone = [each for each in upheavals if _is_public_and_gone(each, pull)]
    if not gone:
        return
    snapshot = pull.head.snapshot
    pages = [p for p in snapshot.paths() if p.endswith(_SUFFIXES) and not _ABOUT_THE_PAST.search(p)]
    contents = {path: snapshot.read(path) or b"" for path in pages}
    for upheaval in gone:
        assert upheaval.old is not None
        language, needle = upheaval.old.source.language, upheaval.name.encode()
        texts = {path: text for path, text in contents.items() if needle in text}
        for path in pull.head.paths_holding([upheaval.name], language):
            if b">>>" in (content := pull.head.content_of(path)):
                texts[path] = content
        for path, text in texts.items():
            if len(text) <= limits.FILE_BYTES and pull.files.is_reviewed(path):
                yield from _mentions_in(
                    path, text.decode("utf-8-sig", "replace"), upheaval, language
                )


def _is_public_and_gone(upheaval: Upheaval, pull: PullRequest) -> bool:
    old, name = upheaval.old, upheaval.name
    if (
        old is None
        or upheaval.fate in (Fate.RESHAPED, Fate.AWAITED, Fate.OUTGROWN)
        or not names.is_distinctive(name)
    ):
        return False
    language = old.source.language
    if language.is_private(name) or is_test(old.source.path) or language.imported_as(old):
        return False
    if language.is_private(names.name_of(upheaval.owner)):
        return False
    if not (upheaval.owner or (upheaval.is_top_level and language.exported(old.source, name))):
        return False
    sources = pull.head.sources(pull.head.paths_holding([name], language))
    remaining = [
        node
        for source in sources
        for node in source.identifiers(name)
        if node is not upheaval.new
        and (
            defines_member(node)
            or (
                names.is_declaration(node)
                and not language.imported_as(node)
                and not node.enclosing(Role.FUNCTION)
            )
        )
    ]
    return not remaining


def _mentions_in(path: str, text: str, upheaval: Upheaval, language: Language) -> Iterator[Mention]:
    name = re.escape(upheaval.name)
    lines = text.replace("\r\n", "\n").split("\n")
    code = {n: _NOT_CODE.sub("", lines[n]) for n in _code_lines(path, lines, language)}
    own = rf"\b(def|class|function|const|let|var) (\w+\(([^)]*, )?)?{name}\b|^\W*{name} = "
    if any(re.search(own, line) for line in code.values()):
        return  # the page has a thing of its own by that name
    is_at_home = upheaval.new is not None and upheaval.new.source.path == path
    if is_at_home and (upheaval.fate is Fate.DEPRECATED or f'"{upheaval.name}"' in text):
        return  # it documents the old name, which still works
    modules = {word for line in code.values() for word in _MODULE_IMPORTED.findall(line)}
    use = re.compile(rf"(\w*)\.{name}\b" if upheaval.owner else rf"()\b{name}\b(?!=)")
    for number, line in code.items():
        if (found := use.search(line)) and found[1] not in modules:
            yield Mention(
                upheaval, path, number + 1, lines[number], lines[:number].count(lines[number])
            )


def _code_lines(path: str, lines: Sequence[str], language: Language) -> list[int]:
    prompts = [number for number, line in enumerate(lines) if _PROMPT.match(line)]
    if not path.endswith(_SUFFIXES):
        return prompts
    tags = language.doc_tags | {""}
    blocks = _indented_blocks(lines, tags) if path.endswith(".rst") else _fenced_blocks(lines, tags)
    return sorted({*prompts, *blocks})


def _fenced_blocks(lines: Sequence[str], tags: frozenset[str]) -> Iterator[int]:
    opening = None
    for number, line in enumerate(lines):
        fence = _FENCE.match(line)
        if opening is None:
            opening = fence
        elif fence and fence[1].startswith(opening[1]) and not fence[2]:
            opening = None
        elif opening[2].lower() in tags:
            yield number


def _indented_blocks(lines: Sequence[str], tags: frozenset[str]) -> Iterator[int]:
    outer = None  # the indentation of the line that opened the block
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if outer is not None and (indent > outer or not line.strip()):
            yield number
        elif directive := _DIRECTIVE.match(line):
            outer = indent if directive[1] in _CODE_DIRECTIVES and directive[2] in tags else None
        else:
            outer = indent if line.rstrip().endswith("::") else None
