"""Finds the commands in a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bot.outline import Line
from bot.spelling import nearest

TRIGGER = "/superpattern"
MOST_COMMANDS = 20
_MOST_LINE_CHARACTERS = 2000
CONJUNCTIONS = ("and", "&", "+")
_PUNCTUATION = ".,:;!?"
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_BRACKETS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_TRIGGER_LIKENESS, _NAME_LIKENESS = 85, 55
_ADDRESS = re.compile(r"(?m)^[^\S\n]*[/@]")
# Anyone can comment, and unclosed brackets make these two rules slow.
_MARKDOWN = MarkdownIt().disable(["link", "image"])

NAMES = (
    *("fix", "follow-up", "ignore", "unignore", "ignored", "explain", "remember", "forget"),
    *("review", "pause", "resume", "waive", "status", "help"),
)


@dataclass(frozen=True)
class Command:
    name: str
    words: tuple[str, ...] = ()  # what follows the name, as typed

    @property
    def ids(self) -> tuple[str, ...]:
        """A place that is named by its line keeps its letter case."""
        ids = (id for word in self.words for id in ids_in_word(word) if id not in CONJUNCTIONS)
        return tuple(dict.fromkeys(ids))


@dataclass(frozen=True)
class Mistyped:
    """It is never run: a guess could commit or silence the wrong thing."""

    meant: str | None  # the nearest command's name


def as_keyword(word: str) -> str:
    return word.lower().strip(_PUNCTUATION)


def ids_in_word(word: str) -> list[str]:
    return list(filter(None, map(_as_id, re.split("[,;]", word))))


def _as_id(word: str) -> str:
    """Without the brackets or quotes around it. A path may begin with a pair of its own."""
    bare = word.rstrip(_PUNCTUATION + _QUOTES + "".join(_BRACKETS.values())).lstrip(_QUOTES)
    while (first := bare[:1]) in _BRACKETS and bare.count(first) > bare.count(_BRACKETS[first]):
        bare = bare[1:].lstrip(_QUOTES)
    return bare if Line.read(bare) else as_keyword(bare)


def addressed_lines(body: str) -> str:
    """The lines that start with a mention or our trigger, outside quotes, code and HTML."""
    body = re.sub(r"\r\n?", "\n", body.removeprefix("\ufeff"))
    if not _ADDRESS.search(body):
        return ""
    lines = (line[:_MOST_LINE_CHARACTERS] for line in _prose_lines(body))
    return "\n".join(
        line for line in lines if line.startswith("@") or _resembles_trigger(line.split()[0])
    )


def commands_in(lines: str, app_slug: str) -> list[Command | Mistyped]:
    """`lines` come from `addressed_lines`."""
    addresses = (TRIGGER, f"@{app_slug.lower()}", f"@{app_slug.lower()}[bot]")
    commands: list[Command | Mistyped] = []
    for address, *words in filter(None, map(str.split, lines.split("\n"))):
        name = as_keyword(words[0]) if words else "help"
        is_ours = as_keyword(address) in addresses
        if is_ours and name in NAMES:
            commands.append(Command(name, tuple(words[1:])))
        elif is_ours or _resembles_trigger(address):
            commands.append(Mistyped(nearest(name, NAMES, _NAME_LIKENESS)))
    return _with_one_fix(list(dict.fromkeys(commands)))


def _resembles_trigger(word: str) -> bool:
    return word.startswith("/") and nearest(word, [TRIGGER], _TRIGGER_LIKENESS) is not None


def _with_one_fix(commands: list[Command | Mistyped]) -> list[Command | Mistyped]:
    """A comment makes one commit, so its `fix` lines are joined, after every `ignore`."""
    names = [each.name if isinstance(each, Command) else "" for each in commands]
    if not (fixes := [c for c in commands if isinstance(c, Command) and c.name == "fix"]):
        return commands
    ids = [id for fix in fixes for id in fix.ids] if all(fix.ids for fix in fixes) else []
    at = 1 + max(at for at, name in enumerate(names) if name in ("fix", "ignore"))
    before = [each for each in commands[:at] if each not in fixes]
    return [*before, Command("fix", tuple(ids)), *commands[at:]]


def _prose_lines(body: str) -> Iterator[str]:
    source = body.split("\n")
    quote_depth = 0
    for token in _MARKDOWN.parse(body):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif token.type == "html_block":
            html = token.content.lower()
            quote_depth = max(
                0, quote_depth + html.count("<blockquote") - html.count("</blockquote")
            )
        elif token.type == "inline" and token.map and not quote_depth:
            lines = _split_at_line_ends(token.children or [])
            # A first line can follow a bullet or a heading's sign, and then it starts no line.
            for line in lines if _ADDRESS.match(source[token.map[0]]) else lines[1:]:
                if line and line[0].type == "text" and _ADDRESS.match(line[0].content):
                    yield " ".join("".join(map(_as_typed, line)).split())


def _as_typed(token: Token) -> str:
    """Markdown takes the underscores of `__init__.py` for emphasis."""
    return token.markup if token.nesting and token.markup.startswith("_") else token.content


def _split_at_line_ends(tokens: list[Token]) -> list[list[Token]]:
    lines: list[list[Token]] = [[]]
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            lines.append([])
        else:
            lines[-1].append(token)
    return lines
