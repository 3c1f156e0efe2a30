"""Reads a pattern file: a repository's own, a backup, or a part of the catalog."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from pathlib import PurePath
from typing import Any

import yaml

from bot.engine.patterns.compiling import HOLE, BadTemplateError, words_needed
from bot.knowledge import templates
from bot.knowledge.examples import counter_example_failures, language_of
from bot.knowledge.path_lists import as_in_gitignore
from bot.knowledge.pattern_files import MOST_PATTERNS, WRITTEN_IN, Entry, Mistake, PatternFiles
from bot.knowledge.snippets import language_named, parsed, project_of
from bot.knowledge.usual_imports import UsualImports
from bot.knowledge.yaml_nodes import (
    YamlMistake,
    bare_text_of,
    document_in,
    entries_of,
    line_of,
    mistake_at,
    text_of,
    traced_to_a_paste,
)
from bot.languages import all_languages
from rules_store.merging import canonical_id
from rules_store.record import FORMAT_VERSION, Example, PatternRecord

# The keys that people write, and the record's field for each.
FIELDS = {
    "id": "id",
    "language": "language",
    "message": "reason",
    "imports": "imports",
    "before": "before",
    "after": "after",
    "paths": "paths",
    "examples": "examples",
    "counter_examples": "counter_examples",
}
HISTORY = [each.name for each in fields(PatternRecord) if each.name not in FIELDS.values()]
_KEYS = (*FIELDS, "exact", "history")
_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
_LONGEST_CODE = 10_000  # characters
_MOST_EXAMPLES = 50

_Nodes = Mapping[str, yaml.Node]


def read_file(
    path: str, content: bytes, usual: UsualImports, most: int | None = None
) -> PatternFiles:
    """A bad entry costs only itself. `most` is how many entries are allowed."""
    found = PatternFiles()
    try:
        nodes = _entry_nodes(document_in(content))
        if most is not None and len(nodes) > most:
            raise mistake_at(
                nodes[most], f"the pattern files have more than {MOST_PATTERNS} patterns"
            )
    except YamlMistake as mistake:
        return PatternFiles(mistakes=[_placed(mistake, path, content)])
    for node in nodes:
        try:
            found.entries.append(_entry(node, path, usual))
        except YamlMistake as mistake:
            found.mistakes.append(_placed(mistake, path, content))
        except RecursionError:
            found.mistakes.append(Mistake(path, line_of(node), "its code is nested too deeply"))
    return found


def _placed(mistake: YamlMistake, path: str, content: bytes) -> Mistake:
    traced = traced_to_a_paste(mistake, content)
    return Mistake(path, traced.line, traced.cause)


def _entry_nodes(document: yaml.Node | None) -> list[yaml.Node]:
    if isinstance(document, yaml.MappingNode) and any(
        k.value == "patterns" for k, _ in document.value
    ):
        return _items(entries_of(document, ["patterns"]).get("patterns"))
    return _items(document)


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    """One item may stand without its list."""
    return [] if node is None else node.value if isinstance(node, yaml.SequenceNode) else [node]


def _entry(node: yaml.Node, path: str, usual: UsualImports) -> Entry:
    given = entries_of(node, _KEYS)
    draft = _draft(node, given, path)
    try:
        record = _completed(draft, given, usual)
    except BadTemplateError as error:
        culprit = _culprit(str(error), given) or node
        raise mistake_at(culprit, str(error)) from None
    counter_examples = _items(given.get("counter_examples"))
    for failure in counter_example_failures(record):
        raise mistake_at(counter_examples[failure.index], str(failure))
    record = replace(record, id=record.id or canonical_id(record))
    example_lines = [line_of(each) for each in _items(given.get("examples"))]
    implied = [line_of(node)] * (len(record.examples) - len(example_lines))
    return Entry(record, path, line_of(node), (*implied, *example_lines))


def _culprit(cause: str, given: _Nodes) -> yaml.Node | None:
    after = given.get("after")
    is_after = after and cause.startswith(("`after`", repr(after.value.strip()[:80])))
    return after if is_after else given.get("before") or given.get("examples")


def _draft(node: yaml.Node, given: _Nodes, path: str) -> PatternRecord:
    choices = " or ".join(each.name for each in reversed(all_languages()))
    if "language" not in given:
        raise mistake_at(node, f"`language` is missing: add {choices}")
    language = language_named(text_of(given["language"]))
    if language is None:
        raise mistake_at(given["language"], f"language must be {choices}")
    if "id" in given and not _ID.fullmatch(text_of(given["id"])):
        raise mistake_at(given["id"], "an id is a letter, then up to 63 letters, digits, - or _")
    if ("before" in given) != ("after" in given) or not given.keys() & {"before", "examples"}:
        hint = '; `after: ""` deletes the code' if "before" in given else ", or `examples`"
        raise mistake_at(node, f"a pattern needs both `before` and `after`{hint}")
    imports = "\n".join(map(_code, _items(given.get("imports"))))
    if parsed(imports, language) is None:
        raise mistake_at(given["imports"], f"imports must be {language.name} import statements")
    return PatternRecord(
        id=text_of(given["id"]) if "id" in given else "",
        language=language.name,
        before=_code(given["before"]) if "before" in given else "",
        after=_code(given["after"]) if "after" in given else "",
        imports=imports,
        paths=_paths(given.get("paths")),
        reason=text_of(given["message"]).strip() if "message" in given else "",
        origin=f"{WRITTEN_IN} {PurePath(path).name}",
        examples=tuple(
            map(_example, (_items if "history" in given else _few)(given.get("examples")))
        ),
        counter_examples=tuple(map(_whole_code, _few(given.get("counter_examples")))),
        is_remembered=True,
    )


def _few(node: yaml.Node | None) -> list[yaml.Node]:
    items = _items(node)
    if len(items) > _MOST_EXAMPLES:
        raise mistake_at(items[_MOST_EXAMPLES], f"more than {_MOST_EXAMPLES} examples")
    return items


def _whole_code(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or node.tag.startswith("!"):
        raise mistake_at(node, "YAML took this code for its own syntax: write it under a |")
    if len(node.value) > _LONGEST_CODE:
        raise mistake_at(node, f"code may have at most {_LONGEST_CODE:,} characters")
    return text_of(node)


def _code(node: yaml.Node) -> str:
    return _whole_code(node).strip("\n")


def _example(node: yaml.Node) -> Example:
    sides = entries_of(node, ("before", "after"))
    if len(sides) < 2:
        raise mistake_at(node, "an example needs both `before` and `after`")
    return Example(_whole_code(sides["before"]), _whole_code(sides["after"]))


def _paths(node: yaml.Node | None) -> tuple[str, ...]:
    try:
        return as_in_gitignore(map(bare_text_of, _items(node)), chooses=True)
    except ValueError as error:
        assert node is not None
        raise mistake_at(node, f"paths: {error}") from None


def _completed(draft: PatternRecord, given: _Nodes, usual: UsualImports) -> PatternRecord:
    if "history" in given:
        restored = _restored(draft, given["history"])
        needed = words_needed(restored, language_of(restored), project_of({}))
        return replace(restored, words=restored.words or needed)
    if "before" not in given:
        if record := templates.from_examples(draft, usual):
            return record
        raise BadTemplateError("no one pattern makes these examples: write `before` and `after`")
    is_name = re.fullmatch(r"[\w.]+", draft.before)
    if not (is_name or HOLE.search(draft.before + draft.after) or _is_exact(given)):
        shown = replace(draft, examples=(Example(draft.before, draft.after), *draft.examples))
        if record := templates.from_examples(shown, usual):
            return record
    return templates.from_templates(draft, usual)


def _is_exact(given: _Nodes) -> bool:
    answer = text_of(given["exact"]).lower() if "exact" in given else "false"
    if answer not in yaml.SafeLoader.bool_values:
        raise mistake_at(given["exact"], "exact must be true or false")
    return bool(yaml.SafeLoader.bool_values[answer])


def _restored(draft: PatternRecord, history: yaml.Node) -> PatternRecord:
    """A backup says all that the store knew, so nothing about it is guessed."""
    from pydantic import ValidationError  # slow to load

    given = entries_of(history, ("format", *HISTORY))
    version = given.pop("format", None)
    if version and text_of(version) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise mistake_at(version, "a later release wrote this: upgrade Superpattern")
    written = {name: getattr(draft, name) for name in FIELDS.values()}
    try:
        record: PatternRecord = _validator()(written | {k: _plain(v) for k, v in given.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        raise mistake_at(given[key], f"{key}: {problem['msg'].lower()}") from None
    return record


@cache
def _validator() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(PatternRecord).validate_python


def _plain(node: yaml.Node) -> object:
    if isinstance(node, yaml.MappingNode):
        return {text_of(key): _plain(value) for key, value in node.value}
    return list(map(_plain, node.value)) if isinstance(node, yaml.SequenceNode) else text_of(node)
