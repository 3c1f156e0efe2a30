"""The facts that rule a match out, whichever detector found it. Each gives its reason."""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.exclusions import holes, on_purpose, receivers, usage, values
from bot.engine.detectors.exclusions.done import is_done
from bot.engine.detectors.exclusions.lists import other_list
from bot.engine.patterns.context import Context

WRITTEN_HERE = "this pull request wrote it"


def other_form(place: Context, examples: Sequence[Context], pull: PullRequest) -> str | None:
    """Why a match is not the old form. A template leaves out what takes it, and where it stands."""
    difference = usage.other_end_of_alias(place)
    if not place.pattern.holds_anywhere:
        difference = (
            difference
            or usage.other_position(place, examples)
            or other_list(place, examples)
            or values.other_value(place, examples)
        )
    return difference or ("the new form is already there" if is_done(place, pull) else None)


def exclusion(place: Context, examples: Sequence[Context], pull: PullRequest) -> str | None:
    """Why the old form is right here."""
    return (
        obstacle(place)
        or on_purpose.kept_on_purpose(place, pull)
        or usage.code_that_runs(place, examples)
        or receivers.of_a_library(place, examples)
        or (None if place.pattern.holds_anywhere else _unlike_the_examples(place, examples))
    )


def obstacle(place: Context) -> str | None:
    """Why the edit must not be made here, even if the place is broken without it."""
    source, new = place.first.source, place.pattern.after or ()
    if not all(source.language.has_room_for(term.node.code, source) for term in new):
        return "the new form does not work in this kind of file"
    return on_purpose.must_stay(place) or usage.other_meaning(place)


def _unlike_the_examples(place: Context, examples: Sequence[Context]) -> str | None:
    return (
        usage.other_use(place, examples)
        or receivers.of_another_thing(place, examples)
        or holes.wider_than_the_examples(place, examples)
        or values.particular_value(place, examples)
    )
