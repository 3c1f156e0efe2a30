"""The places that a bare `fix` takes. The review shows each, since nobody named them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.engine.model.results import Finding, Review
from bot.github.links import Links, place_label, place_link
from bot.github.markdown import folded, paragraphs, short_code, size_of
from bot.outline import changes_among
from bot.words import counted

MOST_LIST_BYTES = 15_000
_MOST_IDS = 3


def too_many_to_list(review: Review) -> list[Finding]:
    """The fixable places of the changes that find no room. A change is listed whole or not."""
    room, unlisted = MOST_LIST_BYTES, []
    for change in changes_among(review.findings, review):
        fixable = [each for each in change.entries if each.fixed_code is not None]
        if (size := size_of(_by_file(fixable)) + 1) <= room:
            room -= size
        else:
            unlisted += fixable
    return unlisted


def rest_of_the_fix(review: Review, listed_so_far: str, links: Links) -> str:
    """With a link for each place if that fits, and otherwise by file."""
    left_out = too_many_to_list(review)
    ids = {each.id for each in left_out}
    rest = [
        each
        for each in review.findings
        if each.fixed_code is not None
        and each.id not in ids
        and f"[{place_label(each.place)}]({links.to(each.place)})" not in listed_so_far
    ]
    rows = "\n".join(f"- {place_link(each.place, links)}" for each in rest)
    rows = rows if size_of(rows) <= MOST_LIST_BYTES else _by_file(rest)
    return paragraphs(
        rows and folded(f"{counted(len(rest), 'more place')} that the fix changes", rows),
        left_out_text(left_out, "too many to list"),
    )


def left_out_text(findings: Sequence[Finding], why: str) -> str:
    if not findings:
        return ""
    ids = list(dict.fromkeys(each.pattern_id for each in findings))[:_MOST_IDS]
    command = short_code(" ".join(["/superpattern fix", *ids]))
    return f"`fix` leaves {counted(len(findings), 'place')} ({why}) unless named: {command}."


def _by_file(findings: Iterable[Finding]) -> str:
    lines = defaultdict(list)
    for each in findings:
        lines[each.place.path].append(str(each.place.start_line))
    return "\n".join(f"- {short_code(path)}: {', '.join(each)}" for path, each in lines.items())
