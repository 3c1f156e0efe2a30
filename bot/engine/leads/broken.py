"""Places that a changed definition has broken. Their fixes come from the other uses' edits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.engine import lists, names, vetoes
from bot.engine.context import Context
from bot.engine.definitions import Fate, Upheaval
from bot.engine.differ import without_shared_members
from bot.engine.edits import Edit
from bot.engine.evidence import Evidence
from bot.engine.grouping import single_patterns
from bot.engine.matching import Match
from bot.engine.paths import is_marked_ignored
from bot.engine.patterns import Pattern
from bot.engine.pull_request import PullRequest
from bot.engine.rewrite import Rewrite
from bot.engine.search import matches_around
from bot.engine.stale import stale_uses
from bot.engine.suspects import BROKEN, DISPUTED, Docket, Suspect
from bot.engine.syntax import IDENTIFIERS, Node, Role
from bot.engine.terms import Tree, holes_in
from bot.engine.traits import Traits
from bot.engine.uses import StaleUse

_LISTS = (Role.ARGUMENTS, Role.PARAMETERS)
_MOST_MODELS = 30


def follow(
    patterns: Sequence[Pattern], upheavals: Sequence[Upheaval], pull: PullRequest, docket: Docket
) -> None:
    shared = (each for each in upheavals if each.fate is not Fate.OUTGROWN)
    pull.head.expect_searches(each.name for each in shared if each.is_top_level or each.owner)
    models = _Models(patterns, pull)
    seen: set[Node] = set()
    for upheaval in upheavals:
        for use in stale_uses(upheaval, pull):
            if use.node in seen:
                continue
            seen.add(use.node)
            if is_marked_ignored(use.node):
                docket.clear(upheaval, use.node, vetoes.MARKED)
            else:
                is_shown = upheaval.fate is not Fate.AWAITED  # where all are renamed, or none
                shown = models.about(_subject(use.node)) if is_shown else ()
                docket.suspects += _suspects_for(use, shown)


class _Models:
    """The patterns that show what the pull request did about a name, even if it did so once."""

    def __init__(self, patterns: Sequence[Pattern], pull: PullRequest) -> None:
        self._pull = pull
        self._patterns = patterns
        self._by_name: dict[str, list[Traits]] = {}
        self._edits: dict[str, list[Edit]] = defaultdict(list)

    def about(self, name: str) -> list[Traits]:
        if not self._edits:
            for edit in self._pull.edits:
                for each in _subjects_of(edit):
                    self._edits[each].append(edit)
        if name not in self._by_name:
            edits = self._edits[name]
            chosen = set(edits)
            repeated = [p for p in self._patterns if not chosen.isdisjoint(p.edits)]
            chosen.difference_update(*(pattern.edits for pattern in repeated))
            lone = [edit for edit in edits if edit in chosen][:_MOST_MODELS]
            lone += islice(filter(None, (_edit_of_root(edit, name) for edit in edits)), 2)
            patterns = [*repeated, *(p for edit in lone for p in single_patterns(edit))]
            self._by_name[name] = [Traits(pattern, self._pull) for pattern in patterns]
        return self._by_name[name]


def _subject(node: Node) -> str:
    """A name, or the name of what a list of arguments or parameters belongs to."""
    owner = node.parent
    if node.role not in _LISTS or owner is None:
        return node.text
    is_function = owner.role is Role.FUNCTION
    name = owner.source.language.name_of(owner) if is_function else owner.children[0]
    return name.last_name if name else ""


def _subjects_of(edit: Edit) -> set[str]:
    named = [node for node in edit.nodes(edit.old) if node.role in IDENTIFIERS]
    lists = [n for n in (edit.site, edit.parent, edit.parent.parent) if n and n.role in _LISTS]
    return set(map(_subject, named + lists))


def _edit_of_root(edit: Edit, name: str) -> Edit | None:
    """From `mark.slow` to `pytest.mark.slow`, the edit of `mark` alone."""
    if len(edit.old) != 1 or len(edit.new) != 1 or edit.old[0].role is not Role.MEMBER:
        return None
    old, new = without_shared_members(edit.old[0], edit.new[0])
    if old.text == name == new.last_name and old.parent and new.parent:
        return Edit((old,), (new,), old.parent, new.parent, 0, {})
    return None


def _suspects_for(use: StaleUse, models: Sequence[Traits]) -> Iterator[Suspect]:
    """One for each way to mend it; settling keeps the best."""
    for traits in models:
        pattern = traits.pattern
        says_more = len(pattern.edits) > 1 and any(
            isinstance(t, Tree) and t.children for t in pattern.before
        )
        if use.fix and not (says_more or use.is_guess):
            continue
        for place in _places_at(use.node, traits):
            suspect = Suspect(
                pattern, place.match.nodes, use.reason, BROKEN + len(pattern.edits), place.match
            )
            if Evidence(traits, [place], is_rewritten=False).is_disputed(place):
                suspect.withdraw_fix(DISPUTED)
            yield suspect
    rewrite = Rewrite((use.fix,)) if use.fix else None
    # A bare name that is renamed here must be renamed in its import or declaration too.
    is_tied = use.node.role is Role.NAME and bool(names.declarations_of(use.node))
    is_tied |= use.upheaval.fate is Fate.AWAITED
    yield Suspect(use.upheaval, (use.node,), use.reason, BROKEN, None, rewrite, "", is_tied)


def _places_at(node: Node, traits: Traits) -> Iterator[Context]:
    pattern, pull = traits.pattern, traits.pull
    if pattern.is_beside or pattern.after is None:
        return
    if pattern.after == () and len(pattern.edits) == 1 and pattern.before[0].node.is_statement:
        return  # one deleted use does not show that the next can go too
    starts = [*node.children, node] if node.role in _LISTS else [node]
    for match in matches_around(starts, pattern, pull.matcher(), in_match=True):
        place = Context(pattern, match, pull.base)
        mends = (
            _mends_list(place, node) if node.role in _LISTS else _mends_name(pattern, match, node)
        )
        if mends and not vetoes.veto(place, traits.examples, pull, is_broken=True):
            yield place


def _mends_list(place: Context, listed: Node) -> bool:
    if place.holder is listed:
        return listed.role is Role.PARAMETERS or lists.changes_arguments(place)
    return place.first is listed.parent


def _mends_name(pattern: Pattern, match: Match, name: Node) -> bool:
    carried = (node for hole in holes_in(pattern.after or ()) for node in match.holes[hole.name])
    is_carried = any(node.contains(name) for node in carried)
    is_taken_away = pattern.is_respelling or any(name.text in e.gist[0] for e in pattern.edits)
    return is_taken_away and not is_carried and any(node.contains(name) for node in match.nodes)
