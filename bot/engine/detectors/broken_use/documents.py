"""Examples in documentation that use a public name which is gone or deprecated."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import defines_member, fact_of
from bot.engine.detectors.candidates import Passage
from bot.engine.model.results import Kind
from bot.engine.symbols import names
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Role
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.text import Text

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


def examples_in_documents(upheavals: Sequence[Upheaval], pull: PullRequest) -> Iterator[Passage]:
    gone = [each for each in upheavals if _is_public_and_gone(each, pull)]
    if not gone:
        return
    snapshot = pull.head.snapshot
    pages = [p for p in snapshot.paths() if p.endswith(_SUFFIXES) and not _ABOUT_THE_PAST.search(p)]
    contents = {path: snapshot.read(path) or b"" for path in pages}
    for upheaval in gone:
        assert upheaval.old is not None
        language, needle = upheaval.old.source.language, upheaval.name.encode()
        sources = pull.head.paths_holding([upheaval.name], language)
        paths = [path for path, text in contents.items() if needle in text]
        for path in (*paths, *(p for p in sources if b">>>" in pull.head.content_of(p))):
            if pull.files.is_reviewed(path) and (file := pull.head.text(path)):
                yield from _mentions_in(file, upheaval, language)


def _is_public_and_gone(upheaval: Upheaval, pull: PullRequest) -> bool:
    old, name = upheaval.old, upheaval.name
    if (
        old is None
        or upheaval.fate in (Fate.RESHAPED, Fate.RENAMED_IN_USES, Fate.OUTGROWN)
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


def _mentions_in(file: Text, upheaval: Upheaval, language: Language) -> Iterator[Passage]:
    name, path, text = re.escape(upheaval.name), file.path, file.text.decode()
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
    starts = [0, *(match.end() for match in re.finditer(b"\n", file.text))]
    for number, line in code.items():
        if (found := use.search(line)) and found[1] not in modules:
            start = starts[number]
            end = start + len(lines[number].encode())
            yield Passage(Kind.BROKEN_USE, upheaval, fact_of(upheaval), file, start, end)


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
