"""GitHub refuses the App's commits to workflow files, so those fixes are given as a patch."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

from bot.engine.model.results import Finding, FixedFile, Review
from bot.github.markdown import paragraphs
from bot.github.patch_text import patch_offer
from bot.outline import changes_among
from bot.words import counted

WORKFLOW_OBSTACLE = "GitHub does not let me change workflow files"
_FOLDER = ".github/workflows/"
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc")  # nothing that runs can depend on these

ReviewWithout = Callable[[Collection[str]], Awaitable[Review]]  # given the ids to leave out


@dataclass(frozen=True)
class Split:
    whole: Review
    committable: Review

    @property
    def rest_text(self) -> str:
        """Its patch applies on top of the commit."""
        done = {file.path: file.after for file in self.committable.fixed_files}
        rest = [
            FixedFile(file.path, before, file.after)
            for file in self.whole.fixed_files
            if (before := done.get(file.path, file.before)) != file.after
        ]
        if not rest:
            return ""
        places = counted(fixable_count(self.whole) - fixable_count(self.committable), "place")
        why = f"{WORKFLOW_OBSTACLE}. On top of my commit, this fixes the other {places}."
        return paragraphs(why, patch_offer(rest))


def fixable_count(review: Review) -> int:
    return sum(each.fixed_code is not None for each in review.findings)


async def split_at_workflows(whole: Review, review_without: ReviewWithout) -> Split:
    """A workflow and a script that both still have the old name may work only together."""
    if not any(file.path.startswith(_FOLDER) for file in whole.fixed_files):
        return Split(whole, whole)
    held = {
        each.id
        for change in changes_among(whole.findings, whole)
        if any(map(_is_in_a_workflow, change.entries))
        for each in change.entries
        if _is_in_a_workflow(each) or not each.place.path.lower().endswith(_PROSE)
    }
    return Split(whole, await review_without(held))


def _is_in_a_workflow(finding: Finding) -> bool:
    return finding.place.path.startswith(_FOLDER)
