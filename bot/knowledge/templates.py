"""Turns what someone wrote, templates or plain examples, into a record that is known to compile."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from string import ascii_uppercase

from bot.engine.patterns.compiling import HOLE, BadTemplateError, compile_record, words_in_terms
from bot.engine.patterns.terms import leaves_in
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.splices import Splice
from bot.knowledge.examples import code_key, counter_example_failures, failures_of, language_of
from bot.knowledge.inference import edits_between, records_explaining
from bot.knowledge.snippets import (
    imports_in,
    parsed,
    project_of,
    unbound_names,
    with_imports,
    without_imports,
)
from bot.knowledge.usual_imports import UsualImports, must_exist
from rules_store.record import Example, PatternRecord

_FILLING = "filled_"
_MOST_LISTS = 4  # each `$$$` hole multiplies the ways in which a list can be split


def filled(template: str) -> str:
    """The template as plain code, with a name in each hole."""
    return HOLE.sub(lambda hole: _FILLING + hole[2], template)


def global_names(record: PatternRecord) -> set[str]:
    """The names in the templates that nothing binds."""
    sides = (f"{record.imports}\n{filled(side)}" for side in (record.before, record.after))
    sources = filter(None, (parsed(side, language_of(record)) for side in sides))
    found = {name.text for source in sources for name in unbound_names(source)}
    return {name for name in found if not name.startswith(_FILLING)}


def checked(record: PatternRecord) -> PatternRecord:
    """With the words that it needs. Raises BadTemplateError."""
    if record.before.count("$$$") > _MOST_LISTS:
        raise BadTemplateError(f"`before` has more than {_MOST_LISTS} $$$ holes")
    if record.before.split() == record.after.split():
        raise BadTemplateError("`before` and `after` are the same")
    language = language_of(record)
    before = compile_record(record, language, project_of({})).before
    if not leaves_in(before):
        raise BadTemplateError("`before` would match everything: it has only holes")
    words = words_in_terms(before)
    for name in sorted(global_names(record) - set(words)):
        if declaration := must_exist(name, language):
            raise BadTemplateError(
                f"`after` uses {name}, which is not imported: add its import to `imports`, "
                f"or `{declaration}` if it is a variable of each place"
            )
    return replace(record, words=words)


def from_templates(draft: PatternRecord, usual: UsualImports) -> PatternRecord:
    """Imports may stand at the top of a template, or be left to custom."""
    language = language_of(draft)
    imports, sides = [draft.imports], []
    for side in (draft.before, draft.after):
        source = parsed(filled(side), language)
        own = list(imports_in(source).values()) if source else []
        imports += own
        sides.append(_unfilled(without_imports(source), side) if source and own else side)
    if not sides[0].strip():
        raise BadTemplateError("`before` has only imports: write a use of the name, as `old($$$A)`")
    draft = replace(draft, before=sides[0], after=sides[1], imports=_lines(imports))
    guessed = usual.of(sorted(global_names(draft)), language)
    return checked(replace(draft, imports=_lines([draft.imports, *guessed.values()])))


def _unfilled(code: str, template: str) -> str:
    holes = {filled(hole[0]): hole[0] for hole in HOLE.finditer(template)}
    return re.sub(rf"{_FILLING}\w+", lambda name: holes.get(name[0], name[0]), code)


def _lines(statements: Sequence[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, statements)))


def from_examples(draft: PatternRecord, usual: UsualImports) -> PatternRecord | None:
    """The most general pattern that makes all the draft's examples, and no counter-example."""
    pairs = [_sources(example, draft, usual) for example in draft.examples]
    if all(code_key(before) == code_key(after) for before, after in pairs):
        return None
    edits = [edit for pair in pairs for edit in edits_between(*pair)]
    for found in records_explaining({edit for edit in edits if not edit.parts}, edits):
        record = replace(
            draft,
            before=found.before,
            after=found.after,
            imports=found.imports,
            words=found.words,
            non_data_size=found.non_data_size,
        )
        with suppress(BadTemplateError):
            if not any(counter_example_failures(checked(record))):
                return record
    for pair in pairs:
        with suppress(BadTemplateError):
            record = _with_holes_for_variables(draft, *pair)
            if not failures_of(record):
                return record
    return None


def _with_holes_for_variables(draft: PatternRecord, before: Source, after: Source) -> PatternRecord:
    """For an edit that the engine does not generalise from so few examples."""
    variables = [name.text for name in unbound_names(before) if not name.is_first_in(Role.CALL)]
    holes = dict(zip(dict.fromkeys(variables), ascii_uppercase, strict=False))
    sides = []
    for source in (before, after):
        used = (name for name in unbound_names(source) if name.text in holes)
        changes = [Splice(name.start, name.end, f"${holes[name.text]}".encode()) for name in used]
        sides.append(without_imports(source, changes))
    imports = _lines([*imports_in(before).values(), *imports_in(after).values()])
    return checked(replace(draft, before=sides[0], after=sides[1], imports=imports))


def _sources(example: Example, draft: PatternRecord, usual: UsualImports) -> tuple[Source, Source]:
    language = language_of(draft)
    sides = [_valid(code, language) for code in (example.before, example.after)]
    called = {name.text for side in sides for name in unbound_names(side) if is_called_on(name)}
    given = imports_in(_valid(draft.imports, language))
    imports = usual.of(sorted(called - given.keys()), language) | given
    before, after = (_valid(with_imports(side, imports), language) for side in sides)
    return before, after


def is_called_on(name: Node) -> bool:
    """Whether it is used as a module or a function is, not just passed around."""
    return name.is_first_in(Role.MEMBER) or name.is_first_in(Role.CALL) or _is_alone(name)


def _is_alone(name: Node) -> bool:
    return name.statement.children == [name]


def _valid(code: str, language: Language) -> Source:
    if source := parsed(code, language):
        return source
    raise BadTemplateError(f"{code.strip()[:80]!r} is not valid {language.name}")
