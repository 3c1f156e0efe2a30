"""YAML as nodes, which know their lines. No tag is ever run, and no alias expanded."""

from __future__ import annotations

import re
from collections.abc import Collection

import yaml

_NULL_TAG = "tag:yaml.org,2002:null"
_DEEPEST = 20  # libyaml's composer recurses without a limit
_FENCE = re.compile(r"(?m)^\ufeff?(```|~~~)")
_PASTED = {
    re.compile(
        r"(?:^|[\s\[,])[\u2018\u2019\u201c\u201d\u201e]"
    ): "curly quotes; type straight ones",
    re.compile(r"[\u00a0\u2007\u202f]"): "a no-break space; type a plain one",
}


class YamlMistake(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"{line}: {cause}")
        self.line = line
        self.cause = cause


def mistake_at(node: yaml.Node, cause: str) -> YamlMistake:
    return YamlMistake(line_of(node), cause)


def line_of(node: yaml.Node | yaml.Event) -> int:
    return node.start_mark.line + 1 if node.start_mark else 1


def is_empty(node: yaml.Node) -> bool:
    return node.tag == _NULL_TAG and node.value in ("", "~", "null")


def document_in(content: bytes) -> yaml.Node | None:
    try:
        _refuse_bombs(content)
        document: yaml.Node | None = yaml.compose(content, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        if "alias" in cause:
            cause += "; put quotes around a pattern that starts with *"
        elif "mapping values" in cause:
            cause += "; put quotes around a value that has ': ' in it"
        # The scanner gives up some way past the token that is at fault.
        token_start = error.context_mark if isinstance(error, yaml.scanner.ScannerError) else None
        mark = token_start or error.problem_mark
        raise YamlMistake(mark.line + 1 if mark else 1, f"not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise YamlMistake(line, f"{error.reason}; save the file as UTF-8 text") from None
    return None if document is None or is_empty(document) else document


def _refuse_bombs(content: bytes) -> None:
    depth, size = 0, 0
    anchored: dict[str, int] = {}
    for event in yaml.parse(content, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.ScalarEvent) and event.anchor:
            anchored[event.anchor] = len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored:
                cause = "an alias must stand for a plain value, with nothing nested in it"
                raise YamlMistake(line_of(event), cause)
            size += anchored[event.anchor]
        if isinstance(event, yaml.CollectionStartEvent) and event.anchor:
            anchored.pop(event.anchor, None)
        if depth > _DEEPEST:
            raise YamlMistake(line_of(event), "nested too deeply")
        if size > _DEEPEST * len(content):
            raise YamlMistake(line_of(event), "its aliases repeat too much text")


def entries_of(node: yaml.Node, keys: Collection[str]) -> dict[str, yaml.Node]:
    """Without the keys that were left empty."""
    if not isinstance(node, yaml.MappingNode):
        raise mistake_at(node, "expected lines of the form 'key: value'")
    entries: dict[str, yaml.Node] = {}
    for key_node, value in node.value:
        key = text_of(key_node)
        if key not in keys:
            from bot.spelling import nearest  # slow to load

            raise mistake_at(
                key_node, f"unknown key {key!r}; the nearest is {nearest(key, keys)!r}"
            )
        if key in entries:
            raise mistake_at(key_node, f"{key} is set twice")
        entries[key] = value
    return {key: value for key, value in entries.items() if not is_empty(value)}


def text_of(node: yaml.Node) -> str:
    """As typed, so that a folder named 2024 or `no` stays a name."""
    if not isinstance(node, yaml.ScalarNode):
        raise mistake_at(node, "expected a plain value, with nothing nested in it")
    if node.tag.startswith("!"):
        raise mistake_at(node, "put quotes around a pattern that starts with !")
    return str(node.value)


def bare_text_of(node: yaml.Node) -> str:
    """For a name or a path, which pasted quotes or spaces would silently become part of."""
    text = text_of(node)
    if not getattr(node, "style", None) and (cause := _pasted_in(text)):
        raise mistake_at(node, cause)
    return text


def traced_to_a_paste(mistake: YamlMistake, content: bytes) -> YamlMistake:
    """What a copy from a web page brings along is hard to see, and YAML blames something else."""
    text = content.decode(errors="replace")
    if fence := _FENCE.search(text):
        line = text.count("\n", 0, fence.start()) + 1
        return YamlMistake(
            line, "this is a Markdown fence; delete the lines around what was pasted"
        )
    lines = dict(enumerate(text.split("\n"), 1))
    for number in (mistake.line, mistake.line - 1, mistake.line + 1):
        if cause := _pasted_in(lines.get(number, "").partition("#")[0]):
            is_named = cause == mistake.cause
            return mistake if is_named else YamlMistake(number, f"{cause} ({mistake.cause})")
    return mistake


def _pasted_in(text: str) -> str:
    return next(
        (f"this line has {what}" for sign, what in _PASTED.items() if sign.search(text)), ""
    )
