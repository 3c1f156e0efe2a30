"""Reviews built by hand, for the tests of what is said and posted."""

from dataclasses import replace

from bot.engine.results import Change, Finding, Place, Review

CHANGE = Change(
    id="p1",
    language="python",
    before="old()",
    after="new()",
    evidence="made 8 times here",
    examples=(),
    template=("old()", "new()"),
)


def finding(line, path="app.py", **fields):
    place = Place(path, line, line, "Model", "run")
    plain = Finding(f"f{line}", "p1", place, "the same call", "    old()", "    new()", True)
    return replace(plain, **fields)


def review_of(*findings, **fields):
    return replace(Review(changes=(CHANGE,), findings=findings), **fields)
