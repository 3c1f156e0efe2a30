"""Reviews built by hand, for the tests of what is said and posted."""

from dataclasses import replace

from bot.engine.model.results import Fact, Finding, Kind, PatternSummary, Place, Review

CHANGE = PatternSummary(
    id="p1",
    language="python",
    before="old()",
    after="new()",
    evidence="made 8 times here",
    examples=(),
    template=("old()", "new()"),
)
FACT = Fact("{0} is replaced {here}", ("old",), Place("lib.py", 3, 3))


def finding(line, path="app.py", **fields):
    place = Place(path, line, line, "Model", "run")
    plain = Finding(f"f{line}", "p1", Kind.SWEEP, place, FACT, "    old()", "    new()", True)
    return replace(plain, **fields)


def review_of(*findings, **fields):
    return replace(Review(patterns=(CHANGE,), findings=findings), **fields)
