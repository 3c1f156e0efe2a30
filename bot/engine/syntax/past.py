"""Text that looks back, and so is right to spell what is gone."""

from __future__ import annotations

import re

from bot.engine.syntax.memo import remembered
from bot.engine.syntax.paths import is_document, is_program
from bot.engine.syntax.text import Text

_ABOUT_THE_PAST = re.compile(
    r"""(?ix)
    (^|[/_.-])(change-?(log|set)?s|change[-_]?log|history|news(fragments)?|whats?[-_]?new
        |release[-_]?notes?|releases|relnotes|migrat(e|ing|ions?)|upgrad(e|es|ing)|porting
        |deprecat\w+|blame-ignore|changeset|legacy|breaking|redirects?|blog|_?posts|announce\w*|archived?|unreleased
        |release[-_]v?\d+|versioned[-_]\w+|rfcs?|adrs?|decisions|proposals?|[a-z]eps?-\d+)([/_.-]|$)
    | (^|/)(docs?|website|content)/(.*/)?(v|version-|release[-_/])?\d+\.[\dx]+[^/]*(/|$)
    | (^|/)(docs?|website)/(.*/)?(v\d+|release)/
    """
)
_SHIM = re.compile(
    r"(?i)(^|[/_.-])(deprecat\w+|legacy|migrations?|changelog|\d[-_]upgrade)([/_.-]|$)"
)
_LOOKING_BACK = re.compile(
    rb"""(?ix)deprecat|\blegacy|obsolete|formerly|previously|no\ longer|any\ ?more\b|used\ to\ be
    |\brenamed\b|superseded|in\ favou?r\ of|backwards?[- ]compat|back-?compat|\bhistorical
    |\b(was|were|been|is|are|be|now)\s+(removed|dropped|replaced|moved)\b
    |\b(removed|changed|dropped)\s+(in|since|as\ of)\s+(\w+\ )?v?\d|version(added|changed|removed)
    |\b(old|older|earlier|previous|former)\s+(name|version|release|spelling|key|option|setting)
    |\b(before|until|prior\ to)\s+(version\ |v)?\d+\.\d|\b(lower|older|earlier)\ than
    |originally|\bmoved\ from|introduced\ in\ \S+\ as|\bredirect_(from|maps)|\baliases:"""
)
_HEADING = re.compile(rb"(?m)^(#{1,6}) +(.+)|^(\S.*)\r?\n([=~^*+-])\4{2,}\r?$")
_HEADING_OF_THE_PAST = re.compile(
    rb"(?i)change ?log|\bchanges\b|history|release notes|what.s new|migrat|upgrad|deprecat"
    rb"|breaking|\bremoved\b|^\W*(version |v)?\d+\.\d+\.\d"
)
_LINES_AROUND = 3
_LINES_OF_A_NOTE = 20


def speaks_of_the_past(text: bytes) -> bool:
    return _LOOKING_BACK.search(text) is not None


def is_about_the_past(path: str) -> bool:
    """A changelog, release notes, an upgrade guide, redirects, or the docs of an old version."""
    return (_SHIM if is_program(path) else _ABOUT_THE_PAST).search(path) is not None


def looks_back(file: Text, offset: int) -> bool:
    """Whether the file, the section or the few lines around the offset speak of the past."""
    if is_about_the_past(file.path) or speaks_of_the_past(_paragraph_at(file, offset)):
        return True
    if _is_in_a_note_on_versions(file, offset):
        return True
    return is_document(file.path) and any(a <= offset < b for a, b in _past_sections(file))


def _paragraph_at(file: Text, offset: int) -> bytes:
    start, end = file.line_start(offset), file.line_end(offset)
    for _ in range(_LINES_AROUND):
        if start and file.line_at(start - 1).strip():
            start = file.line_start(start - 1)
        if file.line_at(end).strip():
            end = file.line_end(end)
    return file.text[start:end]


def _is_in_a_note_on_versions(file: Text, offset: int) -> bool:
    """Such as Sphinx's `versionchanged`, which holds all that is indented below it."""
    start, indent = file.line_start(offset), len(file.indent_at(offset))
    for _ in range(_LINES_OF_A_NOTE):
        if not (start and indent):
            break
        start = file.line_start(start - 1)
        line = file.line_at(start).strip()
        if line and len(file.indent_at(start)) < indent:
            if line.startswith((b".. ", b"!!! ", b":::")) and speaks_of_the_past(line):
                return True
            indent = len(file.indent_at(start))
    return False


@remembered
def _past_sections(file: Text) -> list[tuple[int, int]]:
    underlines: dict[bytes, int] = {}
    sections, opened = [], None
    for heading in _HEADING.finditer(file.text):
        level = len(heading[1] or b"") or underlines.setdefault(heading[4], len(underlines) + 1)
        if opened and level <= opened[1]:
            sections.append((opened[0], heading.start()))
            opened = None
        if not opened and _HEADING_OF_THE_PAST.search(heading[2] or heading[3]):
            opened = heading.start(), level
    return [*sections, (opened[0], len(file.text))] if opened else sections
