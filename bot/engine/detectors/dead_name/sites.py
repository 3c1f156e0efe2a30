"""What a name does where it stands: is it defined, used, set or only spoken of?"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from bot.engine.detectors.broken_use.uses import defines_member
from bot.engine.detectors.dead_name.purposes import (
    is_main_program,
    is_stub,
)
from bot.engine.search.words import Mention, mentions_in
from bot.engine.symbols import classes, names
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import IDENTIFIERS, Node, Role, Source
from bot.engine.syntax.paths import is_document, is_program
from bot.engine.syntax.project import Project
from bot.engine.syntax.text import Text


class Use(Enum):
    PROSE = auto()  # in a document, a comment, a docstring or a message
    KEY = auto()  # in a file of settings or data
    VALUE = auto()  # anywhere else in such a file, a script or a template
    STRING = auto()  # in a program's string that is no sentence
    DEFINITION = auto()
    PARAMETER = auto()
    LOCAL = auto()  # the declaration of a function's own variable
    LABEL = auto()  # a keyword argument, an object's key, a member given to another's object
    CODE = auto()  # any other identifier


IDENTIFYING = frozenset({Use.DEFINITION, Use.PARAMETER, Use.LOCAL, Use.LABEL, Use.CODE})

_REACH = 200  # bytes of a line that are read on each side of a name
_STYLES = (".css", ".scss", ".sass", ".less", ".styl", ".tcss")
_MARKUP = (".html", ".htm", ".xml", ".xsl")
_KEYWORDS = (Role.TOKEN, Role.SELF)
_CLOSES_CELL = re.compile(rb'(?m)^\s*\]|"source": \[\]')
_QUOTED = rb""""(?:\\.|[^"\\\n])*"|(?<![\w&<])'(?:\\.|[^'\\\n])*'(?!\w)"""
_SLASHES = rb"(?P<comment>(?<!:)//.*|/\*(?s:.*?)\*/|<!--(?s:.*?)-->)|"
_LEXERS = {
    (".py", ".pyi", ".pyx", ".rb", ".ex", ".exs", ".pl"): re.compile(
        rb"(?P<comment>#.*|\"{3}(?s:.*?)\"{3}|'{3}(?s:.*?)'{3})|" + _QUOTED
    ),
    (".rs",): re.compile(_SLASHES + rb"""r(#+)"(?s:.*?)"\2|'\\?.'|"(?s:\\.|[^"\\])*\""""),
    # In a component's markup, double quotes hold code.
    (".vue", ".svelte", ".astro"): re.compile(_SLASHES + rb"""'[^'\n]*'|(?<!=)"[^"\s=]*\""""),
    ("",): re.compile(_SLASHES + rb'"{3}(?s:.*?)"{3}|`[^`]*`|' + _QUOTED),
}
_DECLARES = re.compile(
    r"\b(def|class|fn|func|fun|function|type|struct|enum|trait|interface|mod|const|static|val|record"
    r"|macro_rules!|define) +$|^func \(.*\) $|^(pub \w+|var) $"
    r"|^\s*(public|protected|private|static)\b[^=(]* $"
)
_DECLARES_LOCAL = re.compile(r"\b(let|var|mut|for|as) +$")
_OPENS_LINE = re.compile(r"\s*(pub(\(\w+\))? |self\.|this\.)?")
_FOLLOWS_KEY = re.compile(r"\??:(?![:=])| +=[^=]")
_FOLLOWS_GO_FIELD = re.compile(r" +[\[*]*[\w.\]*]+(\{\})?\s*(`|//|=|$)|\s+func\(|\(.*\) [\w(*\[]|$")
_OPENS_METHOD = re.compile(r"\s+((?!return|new|throw|await|else)[\w.<>\[\]?]+ )*")
_FOLLOWS_METHOD = re.compile(r"\([^()]*\)( throws [\w, .]+)? \{$")
_IMPORTS = re.compile(r"""\b(require(\.resolve)?\(|import\(?|from) ?["']$""")
_OFFERS = re.compile(
    rb"export (?!default)|(module\.)?exports\b|interface |enum |type |\w+\.prototype\."
)
_OPENS_KEY = re.compile(r"""(^\s*(- +|export +|ENV +|ARG +)?|[{,]\s*|^\[+([\w-]+\.)*)["']?$""")
_CLOSES_KEY = re.compile(r"""["']?\s*(:(\s|$)|[:?+]?=|\]+$)|":""")
_OPENS_REMARK = re.compile(r"(^|\s)(#|//|/\*|<!--|\{#)(\s|$)|^\s*[#;]")


@dataclass(frozen=True)
class Site(Mention):
    @cached_property
    def before(self) -> str:
        """On its line."""
        first = max(self.file.line_start(self.start), self.start - _REACH)
        return self.file.text[first : self.start].decode(errors="replace")

    @cached_property
    def after(self) -> str:
        last = min(self.file.line_end(self.end), self.end + _REACH)
        return self.file.text[self.end : last].decode(errors="replace").rstrip()

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end].decode()

    @property
    def line(self) -> int:
        return self.file.line_of(self.start)

    @cached_property
    def leaf(self) -> Node | None:
        return self.file.root.leaf_at(self.start) if isinstance(self.file, Source) else None

    @cached_property
    def use(self) -> Use:
        if isinstance(self.file, Source):
            return self._use_in_tree()
        if is_program(self.file.path):
            return self._use_in_program()
        if self.file.path.endswith(".ipynb"):
            return Use.PROSE
        if self.file.path.endswith(_STYLES):
            return Use.PROSE if re.search(r"/[*/]", self.before) else Use.VALUE
        if is_document(self.file.path) or _OPENS_REMARK.search(self.before):
            return Use.PROSE
        is_key = _OPENS_KEY.search(self.before) and _CLOSES_KEY.match(self.after)
        return Use.KEY if is_key and not self.file.path.endswith(_MARKUP) else Use.VALUE

    @property
    def is_whole(self) -> bool:
        """False for a part of a hyphenated name, and in a notebook's output."""
        return not (_is_joined(self) or _is_recorded(self))

    @property
    def is_flag(self) -> bool:
        return self.before.endswith("--")

    @property
    def is_imported(self) -> bool:
        """Whether it is the string that names a module to load."""
        return self.use is Use.STRING and _IMPORTS.search(self.before) is not None

    @property
    def is_quoted(self) -> bool:
        """Whether it is the whole of a string."""
        return self.before.endswith(tuple("\"'`")) and self.before[-1] == self.after[:1]

    def _use_in_tree(self) -> Use:
        leaf = self.leaf
        if leaf is None:
            return Use.PROSE
        if leaf.role not in IDENTIFIERS:
            return _use_in_string(leaf.code) if leaf.role not in _KEYWORDS else Use.CODE
        return _use_of_identifier(leaf)

    def _use_in_program(self) -> Use:
        spans = _comments_and_strings(self.file)
        index = bisect_right(spans, (self.start, len(self.file.text), True)) - 1
        if index >= 0 and self.start < spans[index][1]:
            start, end, is_comment = spans[index]
            return Use.PROSE if is_comment else _use_in_string(self.file.text[start:end])
        before, after = self.before, self.after
        is_first = _OPENS_LINE.fullmatch(before) is not None
        is_method = _OPENS_METHOD.fullmatch(before) and _FOLLOWS_METHOD.match(after)
        is_field = is_first and self.file.path.endswith(".go") and _FOLLOWS_GO_FIELD.match(after)
        if is_method or is_field or _DECLARES.search(before):
            return Use.DEFINITION
        if is_first and _FOLLOWS_KEY.match(after):
            return Use.LABEL if before.isspace() else Use.DEFINITION
        is_local = _DECLARES_LOCAL.search(self.before) or re.match(r"(, \w+)* :=", self.after)
        return Use.LOCAL if is_local else Use.CODE


def _use_of_identifier(name: Node) -> Use:
    language, root = name.source.language, name.source.root
    if language.imported_as(name):
        return Use.CODE
    if classes.class_defining(name):
        return Use.DEFINITION
    if names.is_declaration(name):
        if name.enclosing(Role.PARAMETERS):
            return Use.PARAMETER
        is_unpacked = name.kind.startswith("shorthand")
        is_at_top = language.scope_declared_in(name) is root
        return Use.DEFINITION if is_at_top and not is_unpacked else Use.LOCAL
    if names.definition_named_by(name):
        return Use.DEFINITION
    if defines_member(name):
        source = name.source
        is_nested = name.enclosing_function or name.enclosing(Role.CALL)
        is_offered = _OFFERS.match(source.text, name.statement.start) and not is_nested
        is_code = is_main_program(source.path) or is_stub(source.path)
        return Use.DEFINITION if is_offered and is_code else Use.LABEL
    if name.role is Role.NAME and classes.is_stored(name):
        return Use.LOCAL  # with no declaration, this makes it
    return Use.LABEL if name.is_first_in(Role.KEYED) else Use.CODE


def _use_in_string(string: bytes) -> Use:
    is_sentence = re.search(rb"[A-Za-z]{2}[`'\"]? [A-Za-z`'\"-]", string[:_REACH])
    return Use.PROSE if is_sentence else Use.STRING


@remembered
def _comments_and_strings(file: Text) -> list[tuple[int, int, bool]]:
    lexer = next(each for suffixes, each in _LEXERS.items() if file.path.endswith(suffixes))
    return [(*each.span(), each["comment"] is not None) for each in lexer.finditer(file.text)]


def sites_in(file: Text | None, name: str) -> list[Site]:
    found = mentions_in(file, name) if file else ()
    return [site for each in found if (site := Site(each.file, each.start, each.end)).is_whole]


def sites_at(paths: Iterable[str], name: str, project: Project) -> list[Site]:
    return [site for path in paths for site in sites_in(project.text(path), name)]


def _is_recorded(site: Site) -> bool:
    if not site.file.path.endswith(".ipynb"):
        return False
    opening = site.file.text.rfind(b'"source": [', 0, site.start)
    closing = _CLOSES_CELL.search(site.file.text, max(opening, 0))
    return opening < 0 or closing is None or closing.start() < site.start


def _is_joined(site: Site) -> bool:
    text, start, end = site.file.text, site.start, site.end
    is_joined = re.search(rb"[\w\"']-$", text[max(start - 2, 0) : start]) or re.match(
        rb"-\w", text[end : end + 2]
    )
    return bool(is_joined) and site.use not in IDENTIFYING
