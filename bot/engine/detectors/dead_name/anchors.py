"""Links to a heading, an anchor or a label that its page has lost."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.dead_name.links import target_of
from bot.engine.detectors.dead_name.losses import Leftover, Loss
from bot.engine.detectors.dead_name.sites import Site
from bot.engine.diff.lines import LineDiff
from bot.engine.model.results import Place
from bot.engine.search.words import mentions, mentions_in
from bot.engine.syntax.paths import is_document

_MARKDOWN = (".md", ".mdx", ".markdown")
_MAY_DEFINE = re.compile(rb"^\s*(#|\.\. _|\(.*\)=|\[.*\]:|===|---)|\b(id|name)=")
_INCLUDES = re.compile(
    r"(?m)--8<--|\{[%!]|\{\{[<%#] ?include|\{include\}|^::: [\w]+\.|\A\S+\.md\s*\Z"
)
_EXPLICIT = re.compile(r"""<\w+ [^>]*?\b(?:id|name)=["']([^"']+)|\{:? ?#([\w-]+) ?\}""")
_LABEL = re.compile(r"(?m)^[ \t]*\.\. _`?([^:`\n]+)`?:[ \t\r]*$|^\(([\w:.-]+)\)=")
_LINK_TARGET = re.compile(r"(?m)^[ \t]*\.\. _`?([^:`\n]+)`?: +\S|^\[([^\]\n]+)\]:\s+\S")
_OPENS_REFERENCE = re.compile(r"(:ref:|\{ref\})`([^`]*<)?$")
_PAGE_BEFORE = re.compile(r"""(?:\]\(|\]: |href=["']|https?:)([\w./-]*)#$""")

Anchors = dict[str, int]  # with their lines


def leftovers(pull: PullRequest) -> Iterator[Leftover]:
    for diff, labels, targets, headings in _pages_with_losses(pull):
        yield from _of_labels(labels, pull)
        yield from _of_link_targets(targets, diff.new_path, pull) if targets else ()
        yield from _of_headings(headings, diff, pull) if headings else ()


def losses_in(pull: PullRequest) -> list[Loss]:
    return [loss for _, *kinds in _pages_with_losses(pull) for own in kinds for loss in own]


def _pages_with_losses(
    pull: PullRequest,
) -> Iterator[tuple[LineDiff, list[Loss], list[Loss], list[Loss]]]:
    for diff in pull.line_diffs:
        removed = (line for hunk in diff.hunks for line in hunk.removed)
        if is_document(diff.old_path) and any(map(_MAY_DEFINE.search, removed)):
            old, new = (text.decode(errors="replace") for text in (diff.old_text, diff.new_text))
            labels = _losses(_named(_LABEL, old), _named(_LABEL, new), diff)
            targets = _losses(_named(_LINK_TARGET, old), _named(_LINK_TARGET, new), diff)
            has_headings = diff.new_path.endswith(_MARKDOWN) and not _INCLUDES.search(new)
            headings = _losses(_anchors(old), _anchors(new), diff) if has_headings else []
            yield diff, labels, targets if diff.new_path else [], headings


def _named(form: re.Pattern[str], page: str) -> Anchors:
    return {m[1] or m[2]: page.count("\n", 0, m.start()) + 1 for m in form.finditer(page)}


def _anchors(page: str) -> Anchors:
    from markdown_it import MarkdownIt

    found, tokens = _named(_EXPLICIT, page), MarkdownIt().parse(page)
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.map:
            parts = (t.content for t in inline.children or () if t.type in ("text", "code_inline"))
            slug = re.sub(r"[^\w -]", "", "".join(parts).strip().lower()).replace(" ", "-")
            found.setdefault(slug, opening.map[0] + 1)
    return found


def _losses(old: Anchors, new: Anchors, diff: LineDiff) -> list[Loss]:
    """One is renamed if its line alone was rewritten, and gives a new one."""
    kept = {name.lower() for name in new}
    fresh = {line: name for name, line in new.items() if name not in old}
    rewritten = {h.old_line: h.new_line for h in diff.hunks if len(h.removed) == len(h.added) == 1}
    return [
        Loss(name, fresh[at], "renamed", Place(diff.new_path, at, at))
        if (at := rewritten.get(line, 0)) in fresh
        else Loss(name, "", "removed", Place(diff.old_path, line, line))
        for name, line in old.items()
        if name and name.lower() not in kept
    ]


def _link(loss: Loss, site: Site) -> Leftover:
    return Leftover(loss, site, loss.new, is_link=True, is_broken=True)


def _of_headings(losses: list[Loss], diff: LineDiff, pull: PullRequest) -> Iterator[Leftover]:
    found = mentions(pull, (f"#{loss.old}" for loss in losses))
    for loss in losses:
        for each in found[f"#{loss.old}"]:
            site, path = Site(each.file, each.start + 1, each.end), each.file.path
            page = _PAGE_BEFORE.search(site.before)
            if page and not re.match(r"[-.]\w", site.after):
                target = target_of(page[1], path, pull.head) if page[1] else path
                if target and diff.new_path in (
                    target,
                    f"{target}/README.md",
                    f"{target}/index.md",
                ):
                    yield _link(loss, site)


def _of_labels(losses: list[Loss], pull: PullRequest) -> Iterator[Leftover]:
    """Sphinx's, which hold in the whole project."""
    found = mentions(pull, (start + loss.old for loss in losses for start in ("", "_")))
    for loss in losses:
        files = {each.file for each in (*found[loss.old], *found[f"_{loss.old}"])}
        if any(loss.old in _named(_LABEL, file.text.decode()) for file in files):
            continue
        for site in (Site(each.file, each.start, each.end) for each in found[loss.old]):
            if _OPENS_REFERENCE.search(site.before) and site.after.startswith(("`", ">`")):
                yield _link(loss, site)


def _of_link_targets(losses: list[Loss], path: str, pull: PullRequest) -> Iterator[Leftover]:
    """Addresses that a page names once, and refers to by that name."""
    file = pull.head.text(path)
    for loss in losses if file else ():
        assert file is not None
        for site in (Site(file, m.start, m.end) for m in mentions_in(file, loss.old)):
            is_markdown = site.before.endswith("][") and site.after.startswith("]")
            is_rst = site.before.endswith("`") and re.match(r"`_(?!_)", site.after)
            if is_markdown or is_rst:
                yield _link(loss, site)
