"""Reads the settings file, and names the line of a mistake."""

from __future__ import annotations

from collections.abc import Mapping

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bot.config.model import RepositorySettings
from bot.errors import UserError
from bot.knowledge.yaml_nodes import (
    YamlMistake,
    bare_text_of,
    document_in,
    entries_of,
    mistake_at,
    traced_to_a_paste,
)

_MOST_BYTES = 64 * 1024
_EXPECTED = {
    "tuple_type": "must be a list, such as [a, b]",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
}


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
        document = document_in(content)
        return _validated(entries_of(document, RepositorySettings.model_fields) if document else {})
    except YamlMistake as mistake:
        raise UserError(f"{path}:{traced_to_a_paste(mistake, content)}") from None


def _validated(entries: Mapping[str, yaml.Node]) -> RepositorySettings:
    values = {
        key: list(map(bare_text_of, node.value))
        if isinstance(node, yaml.SequenceNode)
        else bare_text_of(node)
        for key, node in entries.items()
    }
    try:
        return RepositorySettings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key, *position = problem["loc"]
        node = entries[str(key)]
        node = node.value[position[0]] if position else node
        raise mistake_at(node, f"{key}: {_cause(problem)}") from None


def _cause(problem: ErrorDetails) -> str:
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _EXPECTED.get(problem["type"], message)
