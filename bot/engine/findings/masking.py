"""Takes secret values out of all that a review shows or stores. Only `fixed_files` keeps them."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache, cached_property

from bot.engine.change.pull_request import PullRequest
from bot.engine.model.results import Finding, PatternSummary, Review
from bot.engine.model.secrets import MASK, masked, secrets_in

_SHORTEST_PART = 4  # of a value, that would give something away
_SOME_CODE = "example.py"


def without_secrets(review: Review, pull: PullRequest) -> Review:
    masker = _Masker(review, pull)
    return replace(
        review,
        patterns=tuple(map(masker.of_summary, review.patterns)),
        finished=tuple(map(masker.of_summary, review.finished)),
        findings=tuple(map(masker.of_finding, review.findings)),
        hints=tuple(map(masker.of_finding, review.hints)),
    )


class _Masker:
    def __init__(self, review: Review, pull: PullRequest) -> None:
        self._review = review
        self._pull = pull
        self._lines_of = cache(self._masked_lines)
        self._of_quote = cache(self._masked_quote)

    def of_finding(self, finding: Finding) -> Finding:
        place, fixed = finding.place, finding.fixed_code
        lines = self._lines_of(place.path)
        shown = "\n".join(lines[place.start_line - 1 : place.end_line])
        code = shown if shown.count(MASK) > finding.code.count(MASK) else finding.code
        if fixed and code != finding.code and code.strip() == MASK:
            fixed = code  # within a value of several lines
        elif fixed:
            fixed = self._of_quote(masked(place.path, fixed))
        return replace(
            finding,
            fact=replace(finding.fact, quotes=tuple(map(self._of_quote, finding.fact.quotes))),
            code=code,
            fixed_code=fixed,
            fix_stands_alone=finding.fix_stands_alone and fixed == finding.fixed_code,
        )

    def of_summary(self, summary: PatternSummary) -> PatternSummary:
        path = summary.examples[0].path if summary.examples else _SOME_CODE
        texts = [summary.before, summary.after, *summary.template]
        # A bare name is no line of its file.
        lines = (masked(path, each) if re.search("[=:,]", each) else each for each in texts)
        before, after, old, new = shown = list(map(self._of_quote, lines))
        if shown == texts:
            return summary
        return replace(summary, before=before, after=after, template=(old, new), record=None)

    def _masked_lines(self, path: str) -> list[str]:
        file = self._pull.head.text(path)
        return masked(path, file.text.decode().replace("\r\n", "\n")).split("\n") if file else []

    def _masked_quote(self, quote: str) -> str:
        """Text that the same files also have in the open gives nothing away."""
        is_part = len(quote) >= _SHORTEST_PART and any(quote in each for each in self._values)
        if is_part and quote not in self._in_the_open:
            return MASK
        for value in self._values:
            if value in quote and value not in self._in_the_open:
                quote = quote.replace(value, MASK)
        return quote

    @cached_property
    def _texts(self) -> list[tuple[str, str]]:
        """What a quote may come from: the changed lines, and the places."""
        review = self._review
        found = [(each.place.path, each.code) for each in (*review.findings, *review.hints)]
        for diff in self._pull.line_diffs:
            sides = (side for hunk in diff.hunks for side in (hunk.removed, hunk.added) if side)
            path = diff.new_path or diff.old_path
            found += ((path, b"\n".join(side).decode(errors="replace")) for side in sides)
        return found

    @cached_property
    def _values(self) -> list[str]:
        found = {value.strip("\"'") for each in self._texts for value in secrets_in(*each)}
        return sorted((v for v in found if len(v) >= _SHORTEST_PART), key=lambda v: (-len(v), v))

    @cached_property
    def _in_the_open(self) -> str:
        return "\n".join(masked(*each) for each in self._texts)
