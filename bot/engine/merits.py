"""What a change says for itself, wherever its old form is left."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from bot.engine import variables
from bot.engine.context import overlap
from bot.engine.judge import Sign, Signs
from bot.engine.patterns import Placement
from bot.engine.syntax import Role
from bot.engine.terms import Reference, walk_terms
from bot.engine.traits import Traits

_TERMS_OF_AN_IDIOM = 5


def signs_of_change(traits: Traits) -> Signs:
    pattern, edits = traits.pattern, traits.pattern.edits
    is_instead = pattern.placement is Placement.INSTEAD
    roles = {None if isinstance(t, Reference) or t.is_global else t.node.role for t in traits.gone}
    return {
        Sign.NAMED_THING: traits.replaces_named_thing,
        Sign.IDIOM: is_instead
        and pattern.after != ()
        and len(list(walk_terms(pattern.before))) >= _TERMS_OF_AN_IDIOM,
        Sign.RARE_NAME: traits.has_rare_name,
        Sign.MISSPELLING: _mends_spelling(*edits[0].gist),
        Sign.DEFINITION_GONE: traits.takes_definition_away,
        Sign.INSERTION: pattern.is_beside,
        Sign.NEW_ENTRY: pattern.placement is Placement.INTO and edits[0].parent.role is Role.LIST,
        Sign.DELETION: pattern.after == () and not traits.changes_arguments,
        Sign.NEEDS_NO_CONTEXT: _variety(traits),
        Sign.ONLY_A_LITERAL: roles == {Role.LITERAL},
        Sign.ONLY_A_VARIABLE: roles == {Role.NAME},
        Sign.NO_AGREED_FIX: pattern.after is None,
        Sign.KNOWN: pattern.holds_anywhere,
        Sign.REVERSED: all(edits[0].gist)
        and traits.pull.gists[edits[0].gist[1], edits[0].gist[0]] * 3 >= len(edits),
        Sign.THREE_EXAMPLES: traits.times_made >= 3,
        Sign.SEVERAL_FILES: len(traits.all_paths) > 1 or pattern.holds_anywhere,
        Sign.ONE_STATEMENT: len(edits) > 1 and len({e.site.statement for e in edits}) == 1,
    }


def _variety(traits: Traits) -> float:
    """How little the examples have in common, for a change that is whole in ittraits."""
    pattern = traits.pattern
    if traits.times_made < 3 or traits.replaces_named_thing or pattern.after is None:
        return 0
    is_whole = traits.changes_arguments or (pattern.after and not pattern.is_wrapping)
    if not is_whole or pattern.is_beside:
        return 0
    if variables.needs_locals(pattern) or {t.node.role for t in traits.gone} == {Role.LITERAL}:
        return 0
    pairs = list(pairwise(traits.examples))
    return 1 - sum(overlap(a.near, b.near) for a, b in pairs) / len(pairs) if pairs else 1


def _mends_spelling(gone: Sequence[str], come: Sequence[str]) -> bool:
    """Whether a long word gains, loses or swaps a letter in its middle."""
    if len(gone) != 1 or len(come) != 1:
        return False
    old, new = (re.sub(r"[^a-z0-9]", "", word.lower()) for word in (gone[0], come[0]))
    if not (gone[0].isidentifier() and (old + new).isalpha()) or min(len(old), len(new)) < 8:
        return False
    differing = (Counter(old) - Counter(new)) + (Counter(new) - Counter(old))
    is_inner = old[0] == new[0] and old[-1] == new[-1] and old != new
    return is_inner and differing.total() <= 1 and SequenceMatcher(None, old, new).ratio() > 0.85
