"""Runs a pattern on its own examples and counter-examples, through the engine."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.engine.model.results import Options, Review
from bot.engine.review import scan
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Source
from bot.knowledge.snippets import imports_in, language_named, parsed, with_imports
from rules_store.record import Example, PatternRecord


@dataclass(frozen=True)
class Failure:
    is_counter_example: bool
    index: int
    cause: str
    result: str = ""  # what the pattern made of the example

    def __str__(self) -> str:
        kind = "counter-example" if self.is_counter_example else "example"
        return f"{kind} {self.index + 1} {self.cause}"


def language_of(record: PatternRecord) -> Language:
    language = language_named(record.language)
    assert language is not None
    return language


def failures_of(record: PatternRecord) -> list[Failure]:
    return [*_example_failures(record), *counter_example_failures(record)]


def as_file(code: str, record: PatternRecord) -> Source | None:
    """An example may leave out the pattern's imports."""
    language = language_of(record)
    source, imports = parsed(code, language), parsed(record.imports, language)
    return source and imports and parsed(with_imports(source, imports_in(imports)), language)


def counter_example_failures(record: PatternRecord) -> Iterator[Failure]:
    for index, code in enumerate(record.counter_examples):
        source = as_file(code, record)
        if source is None:
            yield Failure(True, index, f"is not valid {record.language}")
        elif _scanned(source, record).findings:
            yield Failure(True, index, "matches the pattern")


def _example_failures(record: PatternRecord) -> Iterator[Failure]:
    for index, example in enumerate(record.examples):
        if fault := _fault_in(example, record):
            yield Failure(False, index, *fault)


def _fault_in(example: Example, record: PatternRecord) -> tuple[str, str] | None:
    before, after = as_file(example.before, record), as_file(example.after, record)
    if before is None or after is None:
        return f"is not valid {record.language}", ""
    review = _scanned(before, record)
    if not review.findings:
        vetoed = "".join(f": {each.reason}" for each in review.dropped[:1])
        return f"does not match the pattern{vetoed}", ""
    if not review.fixed_files:
        return f"is found, but no fix, because {review.findings[0].no_fix}", ""
    result = review.fixed_files[0].after.decode()
    made = parsed(result, before.language)
    if made is None or code_key(made) != code_key(after):
        return "comes out differently", result
    if not _imported(made).issuperset(_imported(after)):
        return "comes out with other imports", result
    return None


def _scanned(source: Source, record: PatternRecord) -> Review:
    anywhere = replace(record, paths=())
    return scan(source.project.snapshot, [source.language], [anywhere], Options(explain=True))


def code_key(source: Source) -> list[int]:
    """Equal for files that differ only in layout, quotes, comments and imports."""
    return [each.key for each in source.root.children if not source.language.is_import(each)]


def _imported(source: Source) -> set[object]:
    language = source.language
    return {(name.text, language.imported_as(name)) for name in language.import_names(source)}
