"""Pull requests that put one piece of text for another, with a message."""

from dataclasses import replace

from bot.engine.model.results import Options
from bot.git.repository import compare_commits
from bot.git.snapshots import TreeSnapshot
from bot.pipeline import review_comparison
from tests.repos import as_bytes


def replacing(pull, files, old, new, *paths):
    """In the named files, or the first; once in each."""
    edited = {path: as_bytes(files[path]) for path in paths or list(files)[:1]}
    assert all(old.encode() in text for text in edited.values())
    return pull(files, {p: t.replace(old.encode(), new.encode(), 1) for p, t in edited.items()})


def reviewed(request, message="", authored=None):
    repository = request.repository
    comparison = replace(
        compare_commits(repository, repository[request.base], repository[request.head]),
        messages=(message,),
        authored=authored and TreeSnapshot(repository, repository[authored].tree),
    )
    return review_comparison(comparison, (), Options(explain=True))


def said(review):
    """Each place as `kind path:line`, with a question mark for a hint."""
    return [
        f"{each.kind} {each.place.path}:{each.place.start_line}{'?' * bool(each.doubt)}"
        for each in (*review.findings, *review.hints)
    ]


def why_silent(review):
    assert said(review) == []
    return "; ".join(each.reason for each in review.dropped)
