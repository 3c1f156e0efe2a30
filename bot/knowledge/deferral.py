"""Places that were still left when a maintainer merged. Later reviews count them, and list none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, replace

from bot.engine.model.ids import short_id
from bot.engine.model.results import Finding, Review


@dataclass(frozen=True)
class Trimmed:
    review: Review  # a fixed file that has other findings too still holds the deferred fixes
    counts: dict[str, int]  # of the findings that were taken out, by pattern id
    finding_ids: frozenset[str]  # given as `Options.ignored`, they leave those fixes out as well


def ids_to_defer(review: Review) -> set[str]:
    """Of the review of a pull request's last head. Nobody was asked to act on its hints."""
    return {id for finding in review.findings for id in _ids_of(finding)}


def without_deferred(review: Review, deferred: Set[str]) -> Trimmed:
    """A place that this pull request breaks is its own business, whoever left it there."""
    old = [f for f in review.findings if not f.is_broken and not deferred.isdisjoint(_ids_of(f))]
    ids = frozenset(finding.id for finding in old)
    findings = tuple(finding for finding in review.findings if finding.id not in ids)
    hints = tuple(hint for hint in review.hints if deferred.isdisjoint(_ids_of(hint)))
    paths = {finding.place.path for finding in findings}
    files = tuple(file for file in review.fixed_files if file.path in paths)
    counts = Counter(finding.pattern_id for finding in old)
    trimmed = replace(review, findings=findings, hints=hints, fixed_files=files)
    return Trimmed(trimmed, dict(counts), ids)


def _ids_of(finding: Finding) -> list[str]:
    """Other examples may give the same change another id, so the fix names the place as well."""
    if finding.fixed_code is None:
        return [finding.id]
    sides = ("".join(code.split()) for code in (finding.code, finding.fixed_code))
    return [finding.id, short_id("d", finding.place.path, finding.place.unit, *sides)]
