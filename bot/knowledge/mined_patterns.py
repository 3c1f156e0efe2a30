"""Makes a record of a mined page, if the change that it shows can be made elsewhere."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from bot.engine.diff.edits import Edit
from bot.engine.patterns.compiling import compile_record
from bot.engine.patterns.terms import Reference, leaves_in
from bot.engine.syntax.language import Language
from bot.engine.syntax.nodes import Role, Source
from bot.knowledge.fragments import UNSEEN, Statement, squeezed, statements_in
from bot.knowledge.inference import edits_between, records_explaining
from bot.knowledge.mined_pages import ADDRESS, Page, Skipped
from bot.knowledge.snippets import language_named, parsed, project_of, unbound_names
from bot.knowledge.templates import global_names, is_called_on
from bot.knowledge.usual_imports import UsualImports, must_exist
from rules_store.merging import canonical_id
from rules_store.record import PatternRecord

_LONGEST_SIDE = 20_000  # characters
_COMPOUND = re.compile(r"(if|elif|else|for|while|with|try|except|finally|def|class|async)\b|@")
_Change = tuple[list[Statement], list[Statement]]


def record_of_page(page: Page, usual: UsualImports) -> PatternRecord:
    """Raises Skipped."""
    language = language_named("python")
    assert language is not None
    if not page.path.endswith(language.suffixes):
        raise Skipped("its code is not Python")
    if max(len(page.before), len(page.after)) > _LONGEST_SIDE:
        raise Skipped("it shows too much code")
    try:
        records = [_record(change, page, language, usual) for change in _changes(page)]
    except RecursionError:
        raise Skipped("its code cannot be parsed") from None
    if len(set(map(canonical_id, records))) > 1:
        raise Skipped("it shows several changes in different places")
    if ADDRESS.search(f"{records[0].before} {records[0].after}"):
        raise Skipped("its code holds an e-mail address")
    projects = list(dict.fromkeys(each.project for each in page.instances if each.project))
    return replace(
        records[0],
        id=canonical_id(records[0]),
        origin=f"mined from {projects[0]}" if len(projects) == 1 else "mined from other projects",
        non_data_size=page.non_data_size,
        instances=page.instances,
        stated_frequency=page.frequency if page.frequency != len(page.instances) else 0,
    )


def _changes(page: Page) -> list[_Change]:
    before, after = statements_in(page.before), statements_in(page.after)
    if not before or not after:
        raise Skipped("it only adds or only deletes code")
    old, new = ([each.squeezed for each in side] for side in (before, after))
    runs = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    shares_no_line = [run[0] for run in runs] == ["replace"] and len(old + new) > 2
    if shares_no_line and not _are_alike(old, new):
        raise Skipped("its two sides show different places")
    marks = [mark for mark in map(squeezed, page.marked) if mark]
    changes = []
    for index, (kind, i, j, k, m) in enumerate(runs):
        # One side may just show more lines than the other.
        is_margin = kind != "replace" and index in (0, len(runs) - 1)
        is_marked = any(mark in line for mark in marks for line in (*old[i:j], *new[k:m]))
        if kind != "equal" and (is_marked if marks else not is_margin):
            changes.append((before[i:j], after[k:m]))
    if not changes:
        raise Skipped("the marked code is the same on both sides")
    if not all(old and new for old, new in changes):
        raise Skipped("it only adds or only deletes code")
    if any(_reshapes_blocks(*change) for change in changes):
        raise Skipped("it rebuilds blocks, of which it shows only a part")
    return changes


def _are_alike(old: Sequence[str], new: Sequence[str]) -> bool:
    from rapidfuzz import fuzz

    return fuzz.ratio("".join(old), "".join(new)) > 50


def _reshapes_blocks(old: list[Statement], new: list[Statement]) -> bool:
    shapes = [[(s.indent - side[0].indent, s.opens_block) for s in side] for side in (old, new)]
    return shapes[0] != shapes[1] and any(any(line) for shape in shapes for line in shape)


def _record(change: _Change, page: Page, language: Language, usual: UsualImports) -> PatternRecord:
    before, after = _in_functions(change, language, usual)
    edits = edits_between(before, after)
    smallest = [edit for edit in edits if not edit.parts]
    wanted = list(_marked(smallest, page.marked)) if page.marked else smallest
    if not wanted:
        raise Skipped("the marked code is the same on both sides")
    # An edit is not taken without the others in its statement: alone it would be half a change.
    wanted += [other for edit in wanted for other in edit.companions]
    for record in records_explaining(wanted, edits):
        if not _shows_repairs(record):
            return _anchored(record, language)
    raise Skipped("it is tied to the variables or statements around it")


def _shows_repairs(record: PatternRecord) -> bool:
    """Whether it depends on what was made up so that the page's lines would parse."""
    sides = [statements_in(side) for side in (record.before, record.after)]
    is_flattened = any(
        len(side) > 1 and any(_COMPOUND.match(each.text) for each in side) for side in sides
    )
    text = f"{record.before}\n{record.after}"
    return is_flattened or UNSEEN in text or ": pass" in text


def _marked(edits: Sequence[Edit], marked: Sequence[str]) -> Iterator[Edit]:
    marks = [mark for mark in map(squeezed, marked) if mark]
    for edit in edits:
        sides = (squeezed(" ".join(n.code.decode() for n in side)) for side in (edit.old, edit.new))
        if any(side and (side in mark or mark in side) for side in sides for mark in marks):
            yield edit


def _in_functions(change: _Change, language: Language, usual: UsualImports) -> list[Source]:
    """Under the imports that it seems to have, with its other names as parameters."""
    codes = ["\n".join(statement.code for statement in side) for side in change]
    old, new = (unbound_names(_parsed(code, language)) for code in codes)
    called = {name.text for name in (*old, *new) if is_called_on(name)}
    imports = usual.of(sorted(called - {UNSEEN}), language)
    # What only the new code calls on is taken for a module that came with the change.
    newcomers = {n.text for n in new if n.is_first_in(Role.MEMBER)} - {n.text for n in old}
    variables = {name.text for name in (*old, *new)} - imports.keys() - newcomers
    heading = "\n".join([*imports.values(), f"def {UNSEEN}({', '.join(sorted(variables))}):"])
    return [_parsed(heading + f"\n{code}".replace("\n", "\n    "), language) for code in codes]


def _parsed(code: str, language: Language) -> Source:
    if source := parsed(code, language):
        return source
    raise Skipped("its code cannot be parsed")


def _anchored(record: PatternRecord, language: Language) -> PatternRecord:
    """The old form must name something, or it would match everyday code."""
    leaves = leaves_in(compile_record(record, language, project_of({})).before)
    if not any(isinstance(t, Reference) or t.node.role in (Role.LABEL, Role.NAME) for t in leaves):
        raise Skipped("its old form names nothing")
    unknown = [must_exist(name, language) for name in sorted(global_names(record))]
    return replace(record, imports="\n".join(filter(None, [record.imports, *unknown])))
