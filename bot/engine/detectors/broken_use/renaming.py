"""A use of a name that is gone, with the new name where that is safe to write."""

from __future__ import annotations

import re

from bot.engine.change.definitions import Fate, Upheaval
from bot.engine.change.pull_request import PullRequest
from bot.engine.detectors.broken_use.uses import (
    StaleUse,
    sources_with,
    whole_of,
)
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Node, Role
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.splices import Splice

PATCHED_IN = "new code sets it while the program runs"
_SETTERS = ("setattr", "defineProperty")


def use_of(upheaval: Upheaval, name: Node) -> StaleUse:
    new = upheaval.new if upheaval.fate is Fate.RENAMED else None
    text = _renamed(name, new, upheaval) if new else None
    return StaleUse(upheaval, name, Splice(name.start, name.end, text) if text else None)


def _renamed(name: Node, new: Node, upheaval: Upheaval) -> bytes | None:
    language, is_outside = name.source.language, name.source is not new.source
    is_hidden = language.is_private(new.text) and not language.is_private(upheaval.name)
    if (is_hidden and is_outside) or new.text.endswith("__"):
        return None
    if name.role is Role.LITERAL:
        # A dotted path ends in the name, and a quoted type may have it several times.
        old = re.escape(upheaval.name.encode())
        return re.sub(rb"\b%b\b(?![\w.]*%b)" % (old, old), new.text.encode(), name.code)
    if name.role is Role.NAME and not upheaval.owner:
        taken = names.lookup(new.text, name)
        targets = map(names.target_of, taken)
        is_free = all(t and t.declaration is new for t in targets) if is_outside else new in taken
        if not is_free:
            return None
    return language.renamed(name, new.text)


def is_patched_in(upheaval: Upheaval, pull: PullRequest) -> bool:
    """Whether new code outside tests gives some other object a member of that name as it runs."""
    sources = (s for s in sources_with(upheaval.name, upheaval, pull) if not is_test(s.path))
    leaves = (leaf for source in sources for leaf in source.leaves_with(upheaval.name))
    return any(sets_member(leaf, upheaval.name) and pull.wrote([leaf]) for leaf in leaves)


def sets_member(leaf: Node, name: str) -> bool:
    if leaf.role is not Role.LITERAL:
        whole = whole_of(leaf)
        is_stored = whole is not leaf and whole.is_first_in(Role.ASSIGNMENT)
        return is_stored and names.symbol_of(whole) is not None
    call = leaf.enclosing(Role.CALL)
    return leaf.text[1:-1] == name and call is not None and call.children[0].last_name in _SETTERS
