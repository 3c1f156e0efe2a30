"""Puts untrusted text into Markdown so that it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from bot.words import clipped

MOST_LINE_CHARACTERS = 200
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&~|$]")
# GitHub finds mentions, issue references and addresses after it has undone backslash escapes.
_LINK_TRIGGER = re.compile(r"[@#]|GH-|www(?=\.)|:(?=//)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def code_span(text: str) -> str:
    text = visible(text)
    ticks = "`" * (_longest_backtick_run(text) + 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def short_code(text: str) -> str:
    return code_span(clipped(text, MOST_LINE_CHARACTERS))


def fenced(code: str, tag: str) -> str:
    """A block that holds `code` exactly, and that `code` cannot close."""
    fence = "`" * max(3, _longest_backtick_run(code) + 1)
    return f"{fence}{tag}\n{code}\n{fence}" if code else f"{fence}{tag}\n{fence}"


def prose(text: str) -> str:
    """Words for the inside of a line, with no markup, mention or link."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", visible(text))
    return _LINK_TRIGGER.sub(rf"\g<0>{_WORD_JOINER}", escaped)


def clause(text: str) -> str:
    return prose(clipped(text, MOST_LINE_CHARACTERS))


def visible(text: str, keep: str = "") -> str:
    """Spells out line ends, terminal escapes, direction marks and undecodable bytes."""
    return "".join(
        character if character.isprintable() or character in keep else ascii(character)[1:-1]
        for character in text
    )


def is_utf8(text: str) -> bool:
    """False if it stands for other bytes, as a file name can. JSON cannot carry those."""
    return not any("\ud800" <= character <= "\udfff" for character in text)


def size_of(text: str) -> int:
    """GitHub counts some of its limits in bytes, though its documentation says characters."""
    return len(text.encode())


def first_that_fit(blocks: Iterable[str], room: int) -> list[str]:
    """Whole blocks only, so that no fence is cut. Each is charged for a blank line after it."""
    kept = []
    for block in blocks:
        room -= size_of(block) + len("\n\n")
        if room < 0:
            break
        kept.append(block)
    return kept


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)


def folded(title: str, block: str) -> str:
    return paragraphs(f"<details><summary>{title}</summary>", block, "</details>")


def remainder(number: int) -> list[str]:
    """The last row of a list that leaves some out."""
    return [f"- and {number:,} more"] if number else []


def table(headings: Sequence[str], rows: Sequence[Iterable[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(markdown: str) -> str:
    """A bar ends a cell even inside a code span; in prose it is escaped already."""
    has_code = "`" in re.sub(r"\\.", "", markdown)
    return markdown.replace("|", "\\|") if has_code else markdown


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
