"""The edits that belong together are one fix: chosen whole, and made whole or not at all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from bot.engine.detectors.candidates import Passage
from bot.engine.findings.drafts import Draft
from bot.engine.findings.needs import needs_of
from bot.engine.syntax.text import Text

Item = Draft | Passage


def with_partners(chosen: Iterable[Item], items: Mapping[Text, Sequence[Item]]) -> set[Item]:
    """With all that their fixes need."""
    drafts = {file: _drafts(own) for file, own in items.items()}
    bundles = _bundles(each for own in drafts.values() for each in own)
    found = set(chosen)
    pending = _drafts(found)
    while pending:
        draft = pending.pop()
        needs = needs_of(draft, drafts[draft.nodes[0].source])
        partners = {each for need in needs for each in need.providers}
        partners.update(*(bundles.pop(each, ()) for each in draft.bundles))
        pending += partners - found
        found |= partners
    return found


def withdraw_halves(kept: Collection[Item], everything: Iterable[Item]) -> set[Text]:
    """Takes the fixes from each bundle that cannot have them all, and says in which files."""
    files: set[Text] = set()
    for members in _bundles(_drafts(everything)).values():
        if not all(each.rewrite and each in kept for each in members):
            for draft in (each for each in members if each.rewrite):
                draft.withdraw_fix("it goes with another change, which is not being made")
                files.add(draft.nodes[0].source)
    return files


def _drafts(items: Iterable[Item]) -> list[Draft]:
    return [each for each in items if isinstance(each, Draft)]


def _bundles(drafts: Iterable[Draft]) -> dict[Hashable, list[Draft]]:
    found = defaultdict(list)
    for draft in drafts:
        for bundle in draft.bundles:
            found[bundle].append(draft)
    return found
