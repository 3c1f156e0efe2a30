"""The last check of a file's fixes, taken together: they leave no name undefined."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from bot.engine.findings.drafts import Draft
from bot.engine.patterns import variables
from bot.engine.symbols import names
from bot.engine.syntax.nodes import Source, walk_all


def leaving_names_undefined(drafts: Sequence[Draft], result: Source) -> list[Draft]:
    source = drafts[0].nodes[0].source

    @cache
    def is_newly_undefined(name: str) -> bool:
        now = sum(map(names.is_unbound, result.identifiers(name)))
        return now > 0 and now > sum(map(names.is_unbound, source.identifiers(name)))

    return [each for each in drafts if any(map(is_newly_undefined, _names_at_stake(each)))]


def _names_at_stake(draft: Draft) -> set[str]:
    """Those that the fix may take the declaration of, and those that it writes."""
    pattern, language = draft.pattern, draft.nodes[0].source.language
    found = {node.text for node in walk_all(draft.nodes) if names.is_declaration(node)}
    if pattern and draft.match:
        found.update(
            draft.match.renames.get(node.text, node.text)
            for node in variables.names_in(pattern.after or ())
            if not language.has_platform_globals or names.declarations_of(node)
        )
    return found - language.builtins
