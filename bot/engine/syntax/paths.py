"""Which files a review looks at, and what kind of file each one is."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from bot.engine.model.results import Options
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.project import Project
from bot.engine.syntax.text import Text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_WRITTEN_HERE = re.compile(
    r"""
    (^|/)(_?vendor(ed|s)?|third[-_]?party|node_modules|bower_components|site-packages|\.venv|\.yarn
        |([\w.]+-)?dist|_*generated_*|_*fixtures?_*|_*snapshots_*|testdata|migrations|alembic/versions)/
    | (_pb2(_grpc)?\.pyi?|[.-]min\.\w+|[.-]bundle\.js|[._](generated|fixture|snap)\.\w+|_pb\.[jt]s)$
    """,
    re.VERBOSE,
)
_WRITTEN_BY_A_TOOL = re.compile(
    r"""(?ix)
    ([.-]lock(\.\w+|b|file)?|shrinkwrap\.json|(^|/)go\.(work\.)?sum|\.min\.\w+
    |\.(map|snap|golden|patch|diff|log|har|csv|tsv|svg|eps|pem|crt|mo|pdf|png|jpe?g|gif|ico|webp|avif
        |woff2?|[ot]tf|eot|mp[34]|wav|webm|zip|t?gz|bz2|xz|jar|whl|wasm|so|dll|exe|bin|pyc|np[yz]))$
    """
)
_GENERATED_NOTICE = re.compile(
    rb"(?im)^\W*(@generated|.*\b(do not edit|not be edited)\b"
    rb"|(this (file|code) (is|was) |code )(auto.?|automatically )?generated)"
)
_BUILT = re.compile(
    rb"__webpack_require__|webpackUniversalModuleDefinition"
    rb"|function [er]\(\w,\w,\w\)\{function "  # browserify
    rb"|typeof exports === 'object' && typeof module !== 'undefined' \? "  # rollup
    rb"|\nexports\.__esModule = true|\nObject\.defineProperty\(exports, .__esModule"  # babel, tsc
)
_SOURCE_MAP = re.compile(rb"(?m)^//# sourceMappingURL=")
_TEST = re.compile(
    r"(^|/)(_*tests?_*|t|spec|testing)/|(^|/)(test_|conftest)|[._-](test|spec)(-d)?\.\w+$"
)
_DOCUMENT = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|asciidoc|rdoc|org)$|(^|/)([A-Z_]+(\.txt)?|docs?/.*\.txt)$"
)
_PROGRAM = re.compile(
    r"\.(py[ix]?|[cm]?[jt]sx?|go|rs|java|kts?|scala|groovy|gradle|swift|dart|rb|php|pl|exs?|lua|cs"
    r"|[ch](pp)?|cc|proto|vue|svelte|astro)$"
)
_ASSERTION = re.compile(rb"(await )?[\w.]*(assert|expect|should)")
_ATTRIBUTE = re.compile(r"([-!]?)linguist-(?:generated|vendored)(?:=(\w+))?")
_IGNORE_MARK = re.compile(rb"superpattern:\s*ignore", re.IGNORECASE)
_MINIFIED_LINE_BYTES = 400  # on average


def may_be_written_by_hand(path: str) -> bool:
    """False for lock files, pictures, archives and recorded output, which need not be read."""
    return _WRITTEN_BY_A_TOOL.search(path[-24:]) is None


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def is_document(path: str) -> bool:
    return _DOCUMENT.search(path) is not None


def is_program(path: str) -> bool:
    """In any language, parsed or not. A shell script is none: its words are commands and flags."""
    return _PROGRAM.search(path) is not None


def is_assertion(statement: Node) -> bool:
    return _ASSERTION.match(statement.code) is not None


def is_marked_ignored(node: Node) -> bool:
    """Whether a comment on the statement, or just above it, says `superpattern: ignore`."""
    source, statement = node.source, node.statement
    if not _has_ignore_mark(source):
        return False
    body = next(
        (
            n
            for n in statement.walk(into_blocks=False)
            if n.role is Role.BLOCK and n.start > node.start
        ),
        None,
    )
    end = source.line_end(
        source.text.rfind(b":", 0, body.start)
        if body and source.starts_line(body.start)
        else body.start
        if body
        else statement.end
    )
    spans = [
        (_comments_above(source, statement.start), end),
        (_comments_above(source, node.start), source.line_end(node.start)),
    ]
    comments = (
        c[0]
        for start, end in spans
        for c in source.language.comment.finditer(source.text, start, end)
    )
    return any(_IGNORE_MARK.search(comment) for comment in comments)


def is_line_marked_ignored(file: Text, offset: int) -> bool:
    """The same in any text, for its line and the one above."""
    start = file.line_start(max(file.line_start(offset) - 1, 0))
    return _IGNORE_MARK.search(file.text, start, file.line_end(offset)) is not None


@remembered
def _has_ignore_mark(source: Source) -> bool:
    return b"superpattern:" in source.text.lower()


def _comments_above(source: Source, offset: int) -> int:
    start = source.line_start(offset)
    while start:
        above = source.line_start(start - 1)
        if not source.language.comment.fullmatch(source.text[above:start].strip()):
            break
        start = above
    return start


@lru_cache(maxsize=256)
def spec_of(lines: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _is_made_by_a_tool(content: bytes) -> bool:
    is_minified = len(content) > _MINIFIED_LINE_BYTES * (content.count(b"\n") + 3)
    is_built = _BUILT.search(content, 0, 2_000) or _SOURCE_MAP.search(content[-200:])
    return is_minified or bool(is_built or _GENERATED_NOTICE.search(content, 0, 600))


def _lines_of(path: str, project: Project) -> list[str]:
    return (project.snapshot.read(path) or b"").decode("utf-8-sig", "replace").splitlines()


class PathFilter:
    """What leaves a file out is read from `base`, so that no pull request can hide its changes."""

    def __init__(self, project: Project, options: Options, base: Project | None = None) -> None:
        self._base = base or project
        self._project = project
        self._options = options
        self._attributes: dict[str, list[tuple[GitIgnoreSpec, bool]]] = {}
        self._verdicts: dict[str, bool] = {}

    def is_reviewed(self, path: str) -> bool:
        if path not in self._verdicts:
            self._verdicts[path] = self._is_chosen(path) and not self._is_foreign(path)
        return self._verdicts[path]

    def _is_chosen(self, path: str) -> bool:
        include, exclude = self._options.include, self._options.exclude
        if include and not spec_of(include).match_file(path):
            return False
        return not (exclude and spec_of(exclude).match_file(path))

    def _is_foreign(self, path: str) -> bool:
        if (declared := self._declared_foreign(path)) is not None:
            return declared
        if _NOT_WRITTEN_HERE.search(path):
            return True
        earlier = self._base.snapshot.read(path)
        is_made = _is_made_by_a_tool(
            (self._project.snapshot.read(path) if earlier is None else earlier) or b""
        )
        if is_made and earlier is None and self._project.language_of(path):
            self._project.skipped[path] = "it is new, and looks generated"
        return is_made

    def _declared_foreign(self, path: str) -> bool | None:
        """What the nearest `.gitattributes` says, if any says anything."""
        folder = path
        while folder:
            folder = posixpath.dirname(folder)
            inside = path[len(folder) :].lstrip("/")
            for spec, is_set in reversed(self._rules_in(folder)):
                if spec.match_file(inside):
                    return is_set
        return None

    def _rules_in(self, folder: str) -> list[tuple[GitIgnoreSpec, bool]]:
        if folder not in self._attributes:
            lines = map(str.split, _lines_of(posixpath.join(folder, ".gitattributes"), self._base))
            self._attributes[folder] = [
                (spec_of((words[0],)), not found[1] and found[2] != "false")
                for words in lines
                for found in filter(None, map(_ATTRIBUTE.fullmatch, words[1:]))
            ]
        return self._attributes[folder]

    def is_ignored_by_git(self, path: str) -> bool:
        lines = _lines_of(".gitignore", self._project)
        named = tuple(line for line in lines if line.endswith(posixpath.basename(path)))
        return bool(named) and spec_of(named).match_file(path)

    def package_of(self, source: Source) -> str:
        """The nearest folder above the file that declares its own dependencies."""
        folder, is_file = posixpath.dirname(source.path), self._project.snapshot.is_file
        while folder and not any(is_file(f"{folder}/{name}") for name in source.language.manifests):
            folder = posixpath.dirname(folder)
        return folder
