"""What speaks for and against each match being a place that the pull request missed."""

from __future__ import annotations

import math
import posixpath
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from bot.engine import classes, names, twins, variables
from bot.engine.causes import Causes
from bot.engine.context import Context, overlap
from bot.engine.habits import Habits
from bot.engine.intent import signs_of_intent
from bot.engine.judge import ENOUGH, Sign, Signs, total
from bot.engine.merits import signs_of_change
from bot.engine.paths import is_test
from bot.engine.patterns import Placement
from bot.engine.syntax import Node, Role, words_in
from bot.engine.terms import Reference, leaves_in
from bot.engine.traits import Traits, keys_in_holes, outermost_function

_CONTEXT = (
    Sign.LIKE_AN_EXAMPLE,
    Sign.SHARED_CONTEXT,
    Sign.LIKE_SURROUNDINGS,
    Sign.NEAR_COPY,
    Sign.SAME_STATEMENT,
)
_SHORT_LIST = 4
_EXAMPLES_OF_A_SWEEP = 8
_MOST_HABITS = 60
_MOST_FROM_CONTEXT = sum(sign.points for sign in _CONTEXT)


class Evidence:
    """For one pattern, given every place where its old form is left."""

    def __init__(self, traits: Traits, places: Sequence[Context], *, is_rewritten: bool) -> None:
        self._traits = traits
        self._pull = traits.pull
        self._places = places
        self._is_rewritten = is_rewritten
        self._causes = Causes(traits)
        self._left_in = Counter(place.first.source.path for place in places)
        self._is_near_copy: dict[Node, bool] = {}

    def signs_for(self, place: Context) -> Signs:
        signs = {
            **self._common,
            **self._of_location(place),
            **self._causes.missing_at(place.first),
            **self._of_form(place),
            **self._of_bindings(place),
        }
        # Comparing contexts is the dear part, so it is left out where it could not decide.
        if (
            Sign.LACKS_CONTEXT.points * self._weight_of_lack
            < ENOUGH - total(signs)
            <= _MOST_FROM_CONTEXT
        ):
            signs |= self._of_context(place)
        return signs

    @cached_property
    def _weight_of_lack(self) -> float:
        """The more examples share something, the less likely it is that they do so by chance."""
        traits = self._traits
        if traits.replaces_named_thing or len(self._places) <= _SHORT_LIST:
            return 0
        return min(math.log2(len(traits.pattern.edits)), 5) / 2

    def is_disputed(self, place: Context) -> bool:
        """Whether the place is as much like one that was changed in another way."""
        rivals, examples = self._traits.rivals, self._traits.examples

        def closeness(others: Sequence[Context]) -> float:
            return max(2 * overlap(o.near, place.near) + overlap(o.far, place.far) for o in others)

        return len(rivals) * 5 > len(examples) and closeness(rivals) > closeness(examples) - 0.1

    @cached_property
    def _common(self) -> Signs:
        traits = self._traits
        made = traits.times_made
        left_in_files = sum(self._left_in[path] for path in traits.paths)
        doublings = max(math.log2((1 + len(self._places)) / made), 0)
        # A library's name may be everywhere and still be on its way out.
        is_excused = traits.replaces_named_thing and (made > 2 or doublings < 3)
        return {
            **signs_of_change(traits),
            **signs_of_intent(traits, self._places),
            Sign.FILES_FINISHED: made / (made + left_in_files),
            Sign.MOSTLY_LEFT: 0 if is_excused else doublings,
            Sign.OLD_FORM_WRITTEN: self._is_rewritten,
            Sign.LAST_OF_THE_NAME: self._share_of_name_left(),
            Sign.LONG_LIST: min(max(math.log2(len(self._places) / _SHORT_LIST), 0), 6),
        }

    def _share_of_name_left(self) -> float:
        """Of the files that still hold the old name, those that hold one of the places."""
        traits = self._traits
        gone = set.intersection(*(set(edit.gist[0]) for edit in traits.pattern.edits))
        come = {
            word for text in traits.pattern.edits[0].gist[1] for word in words_in(text.encode())
        }
        words = {word for text in gone for word in words_in(text.encode())} - come
        longest = max(sorted(words), key=len, default=b"").decode()
        if len(longest) < 3 or not longest.isidentifier():
            return 0
        holders = self._pull.head.holders(longest)
        return len(holders & self._left_in.keys()) / (len(holders) or 1)

    def _of_location(self, place: Context) -> Signs:
        traits, pull, node = self._traits, self._pull, place.first
        path, function = node.source.path, node.enclosing_function
        sides = self._sides
        examples_here = [edit.result.start for edit, _ in traits.pattern.examples_in[node.source]]
        is_edited = function is not None and bool(pull.edits_within(function))
        needs_context = not traits.replaces_named_thing
        may_be_local = needs_context and not traits.pattern.holds_anywhere
        may_be_local &= not (traits.has_rare_name and traits.replaces_member_or_builtin)
        return {
            Sign.EDITED_LINE: pull.edits_line_of(node),
            Sign.COMMENTED: _is_commented(node),
            Sign.OWN_SPELLING: traits.pattern.is_respelling and path not in traits.paths,
            Sign.EDITED_FUNCTION: is_edited,
            Sign.OTHER_FUNCTION: may_be_local
            and len(traits.functions) == 1
            and traits.earlier_functions <= 1
            and outermost_function(node) not in traits.functions,
            Sign.OTHER_FILE: may_be_local
            and len(traits.all_paths) == 1
            and path not in traits.paths,
            Sign.ONLY_TESTS_CHANGED: sides == {True} and not is_test(path),
            Sign.TESTS_OLD_FORM: sides == {False} and is_test(path) and self._is_own_name_replaced,
            Sign.OUT_OF_SCOPE: not path.startswith(self._scope),
            Sign.OTHER_PACKAGE: pull.files.package_of(node.source) not in traits.packages,
            Sign.SKIPPED_OVER: bool(examples_here)
            and min(examples_here) < node.start < max(examples_here),
        }

    @cached_property
    def _scope(self) -> str:
        """The file or folder that the author swept, who then knew of at least as much elsewhere."""
        traits, made = self._traits, len(self._traits.pattern.edits)
        if made < _EXAMPLES_OF_A_SWEEP or traits.takes_definition_away:
            return ""
        scope = posixpath.commonpath(traits.paths)
        scope += "/" if scope and scope not in traits.paths else ""
        outside = sum(n for path, n in self._left_in.items() if not path.startswith(scope))
        return scope if outside >= made else ""

    @cached_property
    def _sides(self) -> set[bool]:
        return set(map(is_test, self._traits.paths))

    def _of_form(self, place: Context) -> Signs:
        traits = self._traits
        is_set_otherwise = _setting(place) not in self._settings
        doubt = 1 - traits.background.repeated_share if traits.replaces_named_thing else 1
        filled = keys_in_holes(place.match) if traits.has_no_words else {}
        return {
            Sign.OTHER_SETTING: is_set_otherwise and not traits.keeps_name and doubt,
            Sign.OTHER_ARGUMENTS: self.has_other_arguments(place),
            Sign.UNUSUAL_FUNCTION: self._habits.surprise_at_function(place),
            Sign.UNUSUAL_SETTING: not traits.keeps_name and self._habits.surprise_at_setting(place),
            Sign.OTHER_OPERAND: bool(filled)
            and any(filled[name] != keys for name, keys in traits.constant_holes.items()),
        }

    def has_other_arguments(self, place: Context) -> bool:
        """Whether a callee was replaced only in calls without arguments, and this one has some."""
        examples = self._traits.examples
        is_bare = len(examples) > 2 and all(_arguments_after(e.first) == 0 for e in examples)
        return is_bare and bool(_arguments_after(place.first))

    @cached_property
    def _habits(self) -> Habits:
        pattern, base = self._traits.pattern, self._pull.base
        step = math.ceil(len(pattern.examples) / _MOST_HABITS)
        return Habits([Context(pattern, match, base) for match in pattern.examples[::step]])

    @cached_property
    def _settings(self) -> set[tuple[str, str | None]]:
        return set(map(_setting, self._traits.examples))

    @cached_property
    def _is_own_name_replaced(self) -> bool:
        gone = self._traits.gone
        return any(isinstance(leaf, Reference) and leaf.symbol[0].startswith(".") for leaf in gone)

    def _of_bindings(self, place: Context) -> Signs:
        traits = self._traits
        examples, receiver = traits.examples, place.receiver
        their_classes = frozenset().union(*(each.receiver_classes for each in examples))
        is_same_class = bool(place.receiver_classes & their_classes)
        receivers = {each.receiver.last_name for each in examples if each.receiver}
        members = {_member_after(each.first) for each in examples}
        is_list_changed = traits.changes_arguments or place.position == "parameter"
        is_same_callee = traits.changes_arguments and any(map(place.has_owner_of, examples))
        is_reshaped = is_list_changed and not traits.background.reshaped_names.isdisjoint(
            place.owner[-1:]
        )
        is_offered = traits.changes_arguments and traits.pattern.placement is Placement.INTO
        is_other_receiver = (
            receiver is not None
            and not (traits.replaces_named_thing or is_same_class)
            and receiver.last_name not in receivers
        )
        is_library = len(place.owner) > 1 and not place.owner[0].startswith(".")
        return {
            Sign.SAME_CALLEE: is_same_callee,
            Sign.LIBRARY_CALLEE: is_same_callee and is_library,
            Sign.SIGNATURE_CHANGED: is_reshaped and not is_offered,
            Sign.OPTIONAL_ARGUMENT: is_reshaped and is_offered and _may_be_optional(place),
            Sign.OTHER_DEFINITION: place.holder is not None
            and place.holder.role is Role.PARAMETERS
            and not any(map(place.has_owner_of, examples)),
            Sign.TESTS_OWN_VARIABLE: self._sides == {True} and self._declares_unread(place),
            Sign.PREPARED: self._is_prepared(place.first),
            Sign.UNDEFINED: self._is_undefined(receiver),
            Sign.NEW_MEMBER_MISSING: bool(variables.missing_members(traits.pattern, place.match)),
            Sign.OTHER_CLASS: bool(place.receiver_classes and their_classes) and not is_same_class,
            Sign.OTHER_RECEIVER: is_other_receiver,
            Sign.COMMON_MEMBER: is_other_receiver and self._replaces_common_member,
            Sign.OTHER_MEMBER: (not traits.gone or (len(members) == 1 and not traits.has_rare_name))
            and not traits.replaces_named_thing
            and "" not in members
            and _member_after(place.first) not in members,
        }

    @cached_property
    def _replaces_common_member(self) -> bool:
        traits = self._traits
        is_member = traits.pattern.before[0].node.role is Role.MEMBER and bool(traits.gone)
        is_common = len(self._places) > 2 * traits.times_made and not traits.has_rare_name
        return is_member and is_common and not traits.pattern.holds_anywhere

    def _declares_unread(self, place: Context) -> bool:
        pattern, node = place.pattern, place.first
        old = {leaf.node.text for leaf in leaves_in(pattern.before)}
        new = variables.declared_by(pattern, place.match) - old
        return bool(new) and not any(
            node.source.identifiers(n, node.enclosing_function) for n in new
        )

    def _is_prepared(self, node: Node) -> bool:
        if node.source.path not in self._pull.diffs:
            return False
        class_ = node.enclosing(Role.CLASS)
        for name in self._traits.new_names:
            found = names.lookup(name, node) or (
                classes.own_members(class_, name) if class_ else []
            )
            inner = (each for each in found if each.statement.parent is not node.source.root)
            if found and sum(self._pull.wrote([each]) for each in inner) == len(found):
                return True
        return False

    def _is_undefined(self, receiver: Node | None) -> bool:
        name = _member_after(receiver) if receiver else ""
        if receiver is None or all(leaf.node.text != name for leaf in self._traits.gone):
            return False
        lineage = classes.lineage_of_value(receiver)
        return lineage is not None and lineage.is_complete and not lineage.member(name)

    def _of_context(self, place: Context) -> Signs:
        examples, function = self._traits.examples, place.first.enclosing_function
        statement, shared = place.first.statement, self._traits.near
        signs: Signs = {
            Sign.SHARED_CONTEXT: shared <= place.near,
            Sign.SAME_STATEMENT: any(
                each.first.statement.code == statement.code for each in examples
            ),
        }
        if self._traits.replaces_named_thing:
            return signs
        return {
            **signs,
            Sign.LACKS_CONTEXT: self._weight_of_lack
            * math.sqrt(len(shared - place.near) / (len(shared) or 1)),
            Sign.LIKE_AN_EXAMPLE: max(overlap(each.near, place.near) for each in examples),
            Sign.LIKE_SURROUNDINGS: max(overlap(each.far, place.far) for each in examples),
            Sign.NEAR_COPY: function is not None and self._is_copy_of_an_example(function),
        }

    def _is_copy_of_an_example(self, function: Node) -> bool:
        if function not in self._is_near_copy:
            others = (each.first.enclosing_function for each in self._traits.examples[:10])
            is_edited = function in self._traits.innermost_functions
            # Tests are copied so as to differ.
            self._is_near_copy[function] = not (is_edited or self._sides == {True}) and any(
                twins.likeness(function, other) >= twins.NEAR_COPY for other in others if other
            )
        return self._is_near_copy[function]


def _setting(place: Context) -> tuple[str, str | None]:
    node = place.first
    return node.parent.kind if node.parent else "", node.field


def _arguments_after(callee: Node) -> int | None:
    return len(callee.siblings[-1].children) if callee.is_first_in(Role.CALL) else None


def _is_commented(node: Node) -> bool:
    source = node.source
    return bool(source.language.comment.search(source.text, node.end, source.line_end(node.end)))


def _may_be_optional(place: Context) -> bool:
    call = place.first.parent
    function = classes.function_called(call) if call and call.role is Role.CALL else None
    if function is None:
        return place.pattern.edits[0].new[0].role is Role.KEYED
    return any(not each.required for each in function.source.language.parameters_of(function))


def _member_after(node: Node) -> str:
    return node.parent.last_name if node.parent and node.is_first_in(Role.MEMBER) else ""
