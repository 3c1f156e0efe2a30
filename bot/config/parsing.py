"""Reads the settings file, and names the line of a mistake.

It works on YAML's nodes, which know their lines. No alias or tag is ever expanded.
"""

from __future__ import annotations

from collections.abc import Mapping

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.config.model import RepositorySettings
from bot.errors import UserError
from bot.spelling import nearest

_MOST_BYTES = 64 * 1024
_NULL_TAG = "tag:yaml.org,2002:null"
_EXPECTED = {
    "tuple_type": "must be a list, such as [a, b]",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
}


class _Mistake(Exception):
    def __init__(self, mark: yaml.Mark | None, cause: str) -> None:
        super().__init__(f"{mark.line + 1 if mark else 1}: {cause}")


def parse_settings(files: Mapping[str, bytes | None]) -> RepositorySettings:
    """`files` has the content at each of SETTINGS_PATHS. Raises UserError at the first mistake."""
    present = {path: content for path, content in files.items() if content is not None}
    if not present:
        return RepositorySettings()
    if len(present) > 1:
        raise UserError(f"{' and '.join(present)} both exist: keep one")
    [(path, content)] = present.items()
    if len(content) > _MOST_BYTES:
        raise UserError(f"{path} is over {_MOST_BYTES // 1024} KB")
    try:
        return _validated(_entries(_document(content)))
    except _Mistake as mistake:
        raise UserError(f"{path}:{mistake}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise UserError(f"{path}:{line}: {error.reason}; save the file as UTF-8 text") from None


def _document(content: bytes) -> yaml.Node | None:
    try:
        document: yaml.Node | None = yaml.compose(content, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hint = "; put quotes around a pattern that starts with *" if "alias" in cause else ""
        # The scanner gives up some way past the token that is at fault.
        token_start = error.context_mark if isinstance(error, yaml.scanner.ScannerError) else None
        mark = token_start or error.problem_mark
        raise _Mistake(mark, f"not valid YAML: {cause}{hint}") from None
    except RecursionError:
        raise _Mistake(None, "nested too deeply") from None
    return document


def _entries(document: yaml.Node | None) -> dict[str, yaml.Node]:
    if document is None or document.tag == _NULL_TAG:
        return {}
    if not isinstance(document, yaml.MappingNode):
        raise _Mistake(document.start_mark, "expected lines of the form 'key: value'")
    entries: dict[str, yaml.Node] = {}
    for key_node, value in document.value:
        key = _text(key_node)
        if key not in RepositorySettings.model_fields:
            meant = nearest(key, RepositorySettings.model_fields)
            raise _Mistake(key_node.start_mark, f"unknown key {key!r}; the nearest is {meant!r}")
        if key in entries:
            raise _Mistake(key_node.start_mark, f"{key} is set twice")
        entries[key] = value
    return entries


def _text(node: yaml.Node) -> str:
    """As typed, so that a folder named 2024 or `no` stays a name."""
    if not isinstance(node, yaml.ScalarNode):
        raise _Mistake(node.start_mark, "expected a plain value, with nothing nested in it")
    if node.tag.startswith("!"):
        raise _Mistake(node.start_mark, "put quotes around a pattern that starts with !")
    return str(node.value)


def _validated(entries: Mapping[str, yaml.Node]) -> RepositorySettings:
    values = {
        key: list(map(_text, node.value)) if isinstance(node, yaml.SequenceNode) else _text(node)
        for key, node in entries.items()
        if node.tag != _NULL_TAG
    }
    try:
        return RepositorySettings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key, *position = problem["loc"]
        node = entries[str(key)]
        node = node.value[position[0]] if position else node
        raise _Mistake(node.start_mark, f"{key}: {_cause(problem)}") from None


def _cause(problem: ErrorDetails) -> str:
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _EXPECTED.get(problem["type"], message)
