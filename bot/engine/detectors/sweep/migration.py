"""Is a repeated edit a migration? It is, if it was made at enough of the old form's places.

    share of all places   is enough if
    4 in 5                there are many examples, and they take a name or a value away
    half                  they replace a name that is not there to stay, or are most of the work
    a quarter             they swap one named thing for another, on one of the `grounds`
    any                   the same, on two grounds

Below 4 in 5, a change that neither swaps a call, nor uses a new name, nor follows a lost one, must
also be all of the work; or most of it, and complete in the files that it edits.

A change that falls short is a hint, if it swaps a call or has a ground. One in tests alone needs
4 in 5 and no new helper, or half for a hint, unless its old name is gone.
"""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass

from bot.engine.detectors.sweep.grounds import Examples, Ground
from bot.engine.model.results import Fact, literally

_SEVERAL = 3
_MANY = 8


@dataclass(frozen=True)
class Tally:
    made: int
    left: int

    @property
    def is_nearly_all(self) -> bool:
        return self.made >= max(4 * self.left, _MANY)

    @property
    def is_most(self) -> bool:
        return self.made >= self.left

    @property
    def is_everyday(self) -> bool:
        """Under a quarter."""
        return 3 * self.made < self.left


@dataclass(frozen=True)
class Verdict:
    fact: Fact
    doubt: str = ""


def verdict_on(examples: Examples, tally: Tally, scope: str = "") -> Verdict | None:
    """None if it is not even worth a look. `scope` says where the places were counted."""
    grounds, is_chosen = examples.grounds, _is_a_choice_of_tests(examples, tally)
    if is_chosen and not tally.is_most:
        return None
    if _is_migration(examples, tally):
        doubt = examples.doubt or "tests may differ on purpose" * is_chosen
    elif _is_worth_a_look(examples, tally):
        doubt = examples.doubt or "nothing shows that every place was meant"
    else:
        return None
    return Verdict(_fact(examples, tally, scope, grounds[0] if grounds else None), doubt)


def may_be_a_choice(examples: Examples, tally: Tally, left: Set[str]) -> bool:
    """Of a change that is not plainly one for everywhere. `left` has the paths of its places."""
    pattern = examples.pattern
    if pattern.known or examples.old_name_is_lost or examples.new_name or examples.swap_a_call:
        return False
    is_seen = not left.isdisjoint(pattern.paths) and examples.share_of_the_work < 1
    return not tally.is_nearly_all and (is_seen or not examples.are_most_of_the_work)


def may_be_reported(examples: Examples, tally: Tally) -> bool:
    """False once no further place could be, so that the count can stop."""
    return not tally.is_everyday or bool(examples.grounds)


def _is_migration(examples: Examples, tally: Tally) -> bool:
    grounds, is_repeated = examples.grounds, tally.made >= _SEVERAL
    if examples.is_ending:
        return not tally.is_everyday or (len(grounds) > 1 and not examples.last_name)
    if examples.units < 2:
        return False
    if tally.is_most and is_repeated and examples.are_most_of_the_work:
        return True
    if not examples.are_mechanical or (examples.old_name_stays and not examples.new_name):
        return False
    if tally.is_nearly_all and examples.take_something_away:
        return True
    if not examples.replace_a_name or examples.choose_a_type:
        return False
    if tally.is_most:
        return is_repeated or bool(grounds)
    if not examples.swap_a_named_thing:
        return False
    if tally.is_everyday:
        return len(grounds) > 1 and not examples.old_name_stays
    return bool(grounds)


def _is_a_choice_of_tests(examples: Examples, tally: Tally) -> bool:
    is_plain = examples.old_name_is_lost or (tally.is_nearly_all and not examples.new_name)
    return examples.pattern.is_made_only_in_tests and not is_plain


def _is_worth_a_look(examples: Examples, tally: Tally) -> bool:
    if examples.is_disputed and not tally.is_nearly_all:
        return False
    if examples.old_name_is_lost:
        return not tally.is_everyday
    if examples.units < 2 or not examples.are_mechanical or tally.made < _SEVERAL:
        return False
    if examples.old_name_stays or examples.choose_a_type:
        return False
    if tally.is_everyday:
        return examples.swap_a_named_thing and bool(examples.grounds)
    return examples.swap_a_call or bool(examples.grounds)


def _fact(examples: Examples, tally: Tally, scope: str, ground: Ground | None) -> Fact:
    pattern, total = examples.pattern, tally.made + tally.left + examples.fixed_by_the_app
    if pattern.known:
        wording = (
            f"a change of this repository is made {{here}} ({literally(pattern.known.origin)})"
        )
    else:
        wording = (
            f"changed {{here}} at {len(pattern.edits):,} of {total - examples.elsewhere:,} places"
        )
        wording += scope + (f"; {ground.wording}" if ground and ground.wording else "")
    return Fact(wording, ground.quotes if ground else (), pattern.places[0])
