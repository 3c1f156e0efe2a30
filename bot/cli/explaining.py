"""`--explain PATH:LINE`: what became of one line, and why."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from bot.engine.model.results import Finding, Options, Review
from bot.engine.model.snapshot import Snapshot
from bot.engine.syntax.paths import PathFilter
from bot.engine.syntax.project import Project
from bot.errors import UserError
from bot.languages import all_languages
from bot.outline import Line, change_label, grounds_of
from bot.words import counted


def what_became_of(
    line: Line,
    review: Review,
    review_with: Callable[[Options], Review],
    options: Options,
    tree: Snapshot,
) -> str:
    """`review` was made with `options`, which ask for the dropped candidates."""
    length = len((tree.read(line.path) or b"").splitlines())
    if not 1 <= line.number <= length:
        raise UserError(f"{line.path!r} has {counted(length, 'line')}")
    answers = (
        [_reported(each) for each in line.entries_in(review)]
        or _disabled(line, review_with, options)
        or _dropped(line, review)
        or _left_out(line.path, review, options, tree)
        or _made(line, review)
        or _unmatched(review)
    )
    return "\n".join([f"{line.path}:{line.number}", *(f"  {each}" for each in answers)])


def _reported(entry: Finding) -> str:
    no_fix = f" No fix: {entry.no_fix}." if entry.no_fix else ""
    return (
        f"{'Hinted' if entry.doubt else 'Reported'} as {entry.kind}: "
        f"{grounds_of(entry)}.{no_fix} "
        f"Its id is {entry.id}, and its pattern's is {entry.pattern_id}."
    )


def _disabled(line: Line, review_with: Callable[[Options], Review], options: Options) -> list[str]:
    if not options.ignored:
        return []
    everything = review_with(replace(options, ignored=frozenset(), with_fixes=False))
    names = (
        each.kind if each.kind in options.ignored else each.pattern_id
        for each in line.entries_in(everything)
    )
    return [f"Ignored: the settings disable {name}." for name in dict.fromkeys(names)]


def _dropped(line: Line, review: Review) -> list[str]:
    labels = {each.id: change_label(each.before, each.after) for each in review.patterns}
    answers = (
        f"Dropped from `{labels[each.pattern_id]}`: {each.reason}."
        for each in review.dropped
        if each.place and line.is_in(each.place)
    )
    return list(dict.fromkeys(answers))


def _left_out(path: str, review: Review, options: Options, tree: Snapshot) -> list[str]:
    project = Project(tree, all_languages())
    language = project.language_of(path)
    if not PathFilter(project, Options()).is_reviewed(path):
        return ["Left out: the file is vendored, generated, bundled or test data."]
    if not PathFilter(project, options).is_reviewed(path):
        return ["Left out: by `include` or `exclude` in the settings."]
    if language and options.languages and language.name not in options.languages:
        return ["Left out: by `languages` in the settings."]
    is_text = project.text(path) is not None  # this also finds out whether it can be parsed
    if cause := (project.skipped | dict(review.skipped)).get(path):
        return [f"Skipped, since the file could not be read: {cause}."]
    return [] if is_text else ["Skipped: the file is too large, or is not text in UTF-8."]


def _made(line: Line, review: Review) -> list[str]:
    return [
        f"Already changed: it is an example of `{change_label(each.before, each.after)}`."
        for each in review.patterns
        if any(map(line.is_in, each.examples))
    ]


def _unmatched(review: Review) -> list[str]:
    partial = [f"The review is partial: {limit}." for limit in review.limits_hit]
    return ["No change that was searched for matches this line.", *partial]
