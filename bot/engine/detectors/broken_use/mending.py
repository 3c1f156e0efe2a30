"""The fixes of broken uses, from what the pull request did at the other uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from bot.engine.change.analysis import DISPUTED, Analysis
from bot.engine.change.definitions import Fate
from bot.engine.detectors.broken_use.uses import StaleUse
from bot.engine.detectors.candidates import Candidate
from bot.engine.detectors.exclusions import obstacle, other_form
from bot.engine.diff.differ import without_shared_members
from bot.engine.diff.edits import Edit
from bot.engine.model.results import Kind
from bot.engine.patterns.context import Context, examples_of
from bot.engine.patterns.grouping import single_patterns
from bot.engine.patterns.matching import Match
from bot.engine.patterns.pattern import Pattern
from bot.engine.patterns.terms import Tree, holes_in, leaves_in
from bot.engine.search.occurrences import matches_around
from bot.engine.syntax.nodes import IDENTIFIERS, Node, Role

_LISTS = (Role.ARGUMENTS, Role.PARAMETERS)
_MOST_MODELS = 30
_MODELLED = (Fate.REMOVED, Fate.RENAMED, Fate.DEPRECATED, Fate.RESHAPED, Fate.OUTGROWN)


class Models:
    """The patterns that show what the pull request did about a name, even if it did so once."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._pull = analysis.pull
        self._about = cache(self._patterns_about)

    def ways_to_mend(self, use: StaleUse, bundle: Hashable) -> Iterator[Candidate]:
        """The same place once for each; settling keeps the best."""
        upheaval, node = use.upheaval, use.node
        is_broken = upheaval.fate is not Fate.DEPRECATED
        plain = Candidate(
            Kind.BROKEN_USE,
            upheaval,
            use.fact,
            (node,),
            is_broken=is_broken,
            bundle=bundle,
            doubt=use.doubt,
        )
        is_modelled = upheaval.fate in _MODELLED
        for pattern, examples in self._about(_subject(node)) if is_modelled else ():
            says_more = len(pattern.edits) > 1 and any(
                isinstance(term, Tree) and term.children for term in pattern.before
            )
            if not use.fix or says_more or use.is_guess:
                for match in self._matches_at(node, pattern, examples):
                    no_fix = DISPUTED * self._analysis.is_disputed(pattern)
                    yield replace(
                        plain, subject=pattern, nodes=match.nodes, match=match, no_fix=no_fix
                    )
        yield replace(plain, fix=use.fix, no_fix=use.no_fix)

    @cached_property
    def _edits_by_subject(self) -> dict[str, list[Edit]]:
        found = defaultdict(list)
        for edit in self._pull.edits:
            for each in _subjects_of(edit):
                found[each].append(edit)
        return found

    def _patterns_about(self, name: str) -> list[tuple[Pattern, list[Context]]]:
        edits = self._edits_by_subject.get(name, [])
        chosen = set(edits)
        repeated = [p for p in self._analysis.patterns if not chosen.isdisjoint(p.edits)]
        chosen.difference_update(*(pattern.edits for pattern in repeated))
        lone = [edit for edit in edits if edit in chosen][:_MOST_MODELS]
        lone += islice(filter(None, (_edit_of_root(edit, name) for edit in edits)), 2)
        patterns = [*repeated, *(p for edit in lone for p in single_patterns(edit))]
        return [(pattern, examples_of(pattern)) for pattern in patterns]

    def _matches_at(
        self, node: Node, pattern: Pattern, examples: Sequence[Context]
    ) -> Iterator[Match]:
        if pattern.is_beside or pattern.after is None:
            return
        if pattern.after == () and len(pattern.edits) == 1 and pattern.before[0].node.is_statement:
            return  # one deleted use does not show that the next can go too
        starts, pull = [*node.children, node] if node.role in _LISTS else [node], self._pull
        for match in matches_around(starts, pattern, pull.matcher(), in_match=True):
            place = Context(pattern, match)
            mends = _mends_list(place, node) if node.role in _LISTS else _mends_name(place, node)
            if mends and not (other_form(place, examples, pull) or obstacle(place)):
                yield from () if pull.wrote(match.nodes) else [match]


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


def _mends_list(place: Context, listed: Node) -> bool:
    if place.holder is listed:
        return listed.role is Role.PARAMETERS or place.changes_arguments
    return place.first is listed.parent


def _mends_name(place: Context, name: Node) -> bool:
    pattern, match = place.pattern, place.match
    carried = (node for hole in holes_in(pattern.after or ()) for node in match.holes[hole.name])
    is_carried = any(node.contains(name) for node in carried)
    is_kept = any(
        (leaf.node.role, leaf.node.text) == (name.role, name.text)
        for leaf in leaves_in(pattern.after or ())
    )
    is_spelt = any(
        name.text in edit.gist[0] or edit.site.text == name.text for edit in pattern.edits
    )
    is_taken_away = pattern.is_respelling or (is_spelt and not is_kept)
    return is_taken_away and not is_carried and any(node.contains(name) for node in match.nodes)
