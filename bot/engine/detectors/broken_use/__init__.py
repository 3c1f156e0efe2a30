"""`broken-use`: a place is bound to a definition that the pull request changed.

It must show the definition, what became of it, and that the place's name resolves to it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from bot.engine.change.analysis import Analysis
from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use import (
    contracts,
    deprecated,
    descriptions,
    gone_members,
    gone_modules,
    gone_names,
    keys,
    parameters,
    renamed_uses,
    signatures,
)
from bot.engine.detectors.broken_use.mending import Models
from bot.engine.detectors.broken_use.uses import StaleUse
from bot.engine.detectors.candidates import Dismissal, Outcome, Passage
from bot.engine.detectors.exclusions.on_purpose import FALLBACK, MARKED, is_fallback
from bot.engine.symbols import classes, names
from bot.engine.syntax.nodes import Node, Role, Source
from bot.engine.syntax.paths import is_marked_ignored

_OF_USES = (Fate.OUTGROWN, Fate.RENAMED_IN_USES)  # the definition itself is as it was


def detect(analysis: Analysis) -> Iterator[Outcome]:
    pull, upheavals = analysis.pull, analysis.upheavals
    pull.head.expect_searches(e.name for e in upheavals if e.is_shared and e.fate not in _OF_USES)
    found: list[StaleUse | Passage | Dismissal] = []
    with pull.guarded():
        found += list(renamed_uses.definitions_left_behind(upheavals, pull))
    renamings: dict[Node | None, Upheaval] = {
        each.old: each for each in upheavals if each.old and each.fate is Fate.RENAMED
    }
    # Where the definition and an import of it both went, the definition explains more.
    for upheaval in sorted(upheavals, key=lambda each: each.is_of_an_import):
        with pull.guarded():
            origin = renamings.get(gone_names.definition_imported_by(upheaval))
            found += list(
                gone_names.uses_of_renamed_import(upheaval, origin, pull)
                if origin
                else _left_by(upheaval, pull)
            )
    for upheaval, renamed in analysis.renamed_keys.items():
        with pull.guarded():
            found += list(keys.uses_of_renamed_key(upheaval, renamed, pull))
    bundles = _bundles(each for each in found if isinstance(each, StaleUse))
    models, seen = Models(analysis), set[Node]()
    for each in found:
        if not isinstance(each, StaleUse):
            yield each
        elif each.node not in seen:
            seen.add(each.node)
            why = _why_it_stays(each)
            yield from (
                [Dismissal(each.upheaval, each.node, why)]
                if why
                else models.ways_to_mend(each, bundles.get((each.upheaval, each.node.source)))
            )
    answered = {each.upheaval if isinstance(each, StaleUse) else each.subject for each in found}
    for upheaval in upheavals:
        if upheaval.is_shared and upheaval not in answered and upheaval.fate not in _OF_USES:
            yield Dismissal(upheaval, None, "no use of it is left behind")
    yield from parameters.not_handed_down(analysis)


def _bundles(uses: Iterable[StaleUse]) -> dict[tuple[Upheaval, Source], Hashable]:
    """What still works under the old name must be renamed with all its uses, or not at all."""
    found: dict[tuple[Upheaval, Source], Hashable] = {}
    renamed = [use for use in uses if use.upheaval.fate in (Fate.RENAMED, Fate.RENAMED_IN_USES)]
    defined = {
        u.upheaval for u in renamed if u.is_whole_or_nothing or classes.class_defining(u.node)
    }
    for use in renamed:
        upheaval, node = use.upheaval, use.node
        if upheaval in defined or upheaval.fate is Fate.RENAMED_IN_USES:
            found[upheaval, node.source] = upheaval
        elif node.role is Role.LITERAL or (node.role is Role.NAME and names.declarations_of(node)):
            found[upheaval, node.source] = upheaval, node.source
    return found


def _why_it_stays(use: StaleUse) -> str:
    new_names = {use.upheaval.new.text} - {use.upheaval.name} if use.upheaval.new else set()
    return MARKED if is_marked_ignored(use.node) else FALLBACK * is_fallback(use.node, new_names)


def _left_by(upheaval: Upheaval, pull: PullRequest) -> Iterator[StaleUse | Passage | Dismissal]:
    home = upheaval.old.source.path if upheaval.old else upheaval.old_path
    is_deleted = upheaval.fate is Fate.REMOVED and upheaval.diff is None
    if is_deleted and pull.files.is_ignored_by_git(home):
        yield Dismissal(upheaval, None, "git ignores its file, which is now made by the build")
        return
    match upheaval.fate:
        case Fate.REMOVED | Fate.RENAMED if upheaval.old is None:
            yield from gone_modules.imports_of_module(upheaval, pull)
        case Fate.REMOVED | Fate.RENAMED:
            find = gone_members.uses_of_member if upheaval.owner else gone_names.uses_of_name
            yield from find(upheaval, pull)
            yield from keys.keys_still_given(upheaval, pull)
        case Fate.DEPRECATED:
            yield from deprecated.uses_of_deprecated(upheaval, pull)
        case Fate.RESHAPED:
            yield from signatures.unfit_uses(upheaval, pull)
            yield from signatures.namesakes_that_refuse_it(upheaval, pull)
            yield from descriptions.stale_documentation(upheaval, pull)
            yield from descriptions.stale_signatures(upheaval, pull)
            yield from descriptions.stale_declarations(upheaval, pull)
        case Fate.MADE_ASYNC:
            yield from contracts.calls_not_awaited(upheaval, pull)
        case Fate.MADE_SYNC:
            yield from contracts.calls_still_awaited(upheaval, pull)
        case Fate.RESIZED:
            yield from contracts.unfit_unpacking(upheaval, pull)
        case Fate.MADE_A_VALUE:
            yield from contracts.calls_of_a_value(upheaval, pull)
        case Fate.MADE_ABSTRACT:
            yield from contracts.heirs_without_it(upheaval, pull)
        case Fate.OUTGROWN:
            yield from signatures.outgrown_parameters(upheaval, pull)
