"""Whether the author was after every use of the old form, or chose some and left the rest.

Any large pull request repeats some edits by chance, and most of those are not migrations.
"""

from __future__ import annotations

from collections.abc import Sequence

from bot.engine import classes, names
from bot.engine.context import Context
from bot.engine.deprecation import is_deprecated
from bot.engine.judge import Sign, Signs
from bot.engine.syntax import Node, Role
from bot.engine.terms import Reference, leaves_in
from bot.engine.traits import Traits


def signs_of_intent(traits: Traits, places: Sequence[Context]) -> Signs:
    pattern, pull, made = traits.pattern, traits.pull, traits.times_made
    is_choice = not traits.keeps_name
    is_by_the_way = traits.background.repeated_share < 0.5 and not pattern.known
    functions = traits.innermost_functions
    left_beside = sum(place.first.enclosing_function in functions for place in places)
    is_named = traits.replaces_named_thing
    earlier = pattern.known.instances if pattern.known else ()
    was_begun_here = any(each.file in traits.paths for each in earlier)
    return {
        Sign.CHOSEN_IN_FUNCTION: is_by_the_way and 2 * left_beside >= made,
        Sign.BY_THE_WAY: is_by_the_way and made < 3,
        Sign.OTHER_WORK: 0 if pattern.known else 1 - traits.background.repeated_share,
        Sign.WHOLE_EDIT: sum(not each for each in pattern.companions) / len(pattern.edits),
        Sign.STILL_SUPPORTED: is_choice
        and is_named
        and not pattern.holds_anywhere
        and _is_kept(traits),
        Sign.BOTH_ARE_MEMBERS: is_choice and not pattern.known and _are_both_members(traits),
        Sign.STILL_WRITTEN: is_choice and not pull.words_written.isdisjoint(traits.gone_names),
        Sign.STILL_COMMON: is_choice and is_named and len(places) / (made + len(places)),
        Sign.ANOTHER_TYPE: is_choice and _share_about_types(traits),
        Sign.ANOTHER_CLASS: is_choice and is_named and not pattern.known and _swaps_classes(traits),
        Sign.BOTH_WERE_USED: is_choice and not was_begun_here and _were_both_used(traits),
    }


def _share_about_types(traits: Traits) -> float:
    """Of the examples, those that change an annotation, or drop one."""
    edits = traits.pattern.edits
    if all(
        len(e.old) == len(e.new) == 1 and e.old[0].child("type") and not e.new[0].child("type")
        for e in edits
    ):
        return 1
    examples = traits.examples
    return sum(each.is_in_annotation or _is_generic_type(each) for each in examples) / len(examples)


def _is_generic_type(example: Context) -> bool:
    return example.use == "indexed" and names.is_class_name(example.first.last_name)


def _swaps_classes(traits: Traits) -> bool:
    """One class for another of the same module, as `StringIO` for `BytesIO`: each has its use."""
    sides = (*traits.pattern.before, *(traits.pattern.after or ()))
    symbols = [term.symbol for term in sides if isinstance(term, Reference)]
    if len(sides) != 2 or len(symbols) != 2 or traits.takes_definition_away:
        return False
    return symbols[0][:-1] == symbols[1][:-1] and all(names.is_class_name(s[-1]) for s in symbols)


def _is_kept(traits: Traits) -> bool:
    """Whether the repository still defines the old name, and does not call it deprecated."""
    language, head = traits.pattern.language, traits.pull.head
    symbols = (leaf.symbol for leaf in traits.gone if isinstance(leaf, Reference))
    found = filter(None, (names.resolve(each, language, head).declaration for each in symbols))
    return not all(map(_is_on_its_way_out, found))


def _are_both_members(traits: Traits) -> bool:
    """Whether the examples' class now has the new member beside the old, which it still sets up."""
    edit = traits.pattern.edits[0]
    old, new = edit.site, edit.result
    if old.role is not Role.MEMBER or new.role is not Role.MEMBER or old.last_name == new.last_name:
        return False
    lineage = classes.lineage_of_value(new.children[0])
    kept = lineage.member(old.last_name) if lineage and lineage.member(new.last_name) else None
    return kept is not None and not _is_on_its_way_out(kept)


def _is_on_its_way_out(declaration: Node) -> bool:
    definition = names.definition_named_by(declaration)
    return definition is not None and is_deprecated(definition)


def _were_both_used(traits: Traits) -> bool:
    """Whether every edited file had the new name before, as a thing beside the old one."""
    leaves = leaves_in(traits.pattern.after or ())
    is_swap = len(leaves) == 1 and leaves[0].node.role is not Role.LITERAL and bool(traits.gone)
    earlier = (traits.pull.earlier[path] for path in traits.paths)
    return is_swap and all(source.identifiers(leaves[0].node.last_name) for source in earlier)
