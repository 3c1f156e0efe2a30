"""What a pattern's examples, and the rest of the pull request, show of what the author meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.engine.change.analysis import DISPUTED, Analysis
from bot.engine.diff.edits import Edit
from bot.engine.patterns.context import Context, Use, examples_of
from bot.engine.patterns.pattern import Pattern, Placement
from bot.engine.patterns.terms import Leaf, Reference, words_of
from bot.engine.symbols import classes, names
from bot.engine.symbols.deprecation import is_deprecated
from bot.engine.syntax.nodes import Node, Role

HALF = "the examples also changed what stands beside it"
_MOST_OF_THE_WORK = 0.6  # of the pull request's edits
_MECHANICAL = 0.8  # of the examples
_MOST_FILES_READ = 30
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class Ground:
    """A reason to think that every place was meant."""

    wording: str  # empty if the count says it all
    quotes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Examples:
    pattern: Pattern
    analysis: Analysis

    @cached_property
    def contexts(self) -> list[Context]:
        return examples_of(self.pattern)

    @cached_property
    def elsewhere(self) -> int:
        """The edits that count beside the pattern's own: history's, or those of a name's family."""
        pattern = self.pattern
        if pattern.known:
            return max(pattern.known.frequency, sum(each.count for each in pattern.known.landings))
        return self.analysis.pull.gists[pattern.edits[0].gist] - 1 if len(pattern.edits) < 2 else 0

    @cached_property
    def fixed_by_the_app(self) -> int:
        gists = {edit.gist for edit in self.pattern.edits}
        return len({e.site for e in self.analysis.pull.own_fixes if e.gist in gists})

    @cached_property
    def units(self) -> int:
        """Functions and top-level statements. Edits within one are that one's own affair."""
        results = (edit.result for edit in self.pattern.edits)
        return len({n.enclosing_function or n.statement for n in results}) + self.elsewhere

    @cached_property
    def grounds(self) -> list[Ground]:
        return list(self._grounds()) if self.replace_a_name or self.is_ending else []

    def _grounds(self) -> Iterator[Ground]:
        pattern = self.pattern
        if self.last_name:
            yield Ground("nothing else is called {0}", (self.last_name,))
        if pattern.holds_anywhere and self.elsewhere > 1:
            yield Ground("")
        if self.new_name:
            yield Ground("{0} is new in this pull request", (self.new_name,))
        if self.are_described:
            yield Ground("the description names this change")
        if self.are_most_of_the_work:
            yield Ground("this pull request does little else")

    @cached_property
    def are_described(self) -> bool:
        names, new = self.analysis.intent.names, self.new_name
        return names(_words(self.pattern.gone), _words(self.pattern.come)) or bool(
            new and names([new])
        )

    @cached_property
    def doubt(self) -> str:
        pattern = self.pattern
        if self.is_disputed:
            return DISPUTED
        if self.are_halves:
            return HALF
        if pattern.is_made_only_in_tests and pattern.placement is not Placement.INSTEAD:
            return "what one test adds, the next may not need"
        return ""

    @cached_property
    def are_halves(self) -> bool:
        """Whether most came with another edit of their call or comparison, such as an argument."""
        pull, edits = self.analysis.pull, self.pattern.edits

        def is_half(edit: Edit) -> bool:
            whole = edit.new_parent
            whole = whole.parent or whole if whole.role is Role.MEMBER else whole
            if whole.role is Role.CALL:
                return len(whole.children[-1].children) != _arguments_before(edit)
            others = set(pull.edits_within(whole)) - self.pattern.parts - {edit}
            is_comparison = any(
                child.text in ("==", "===", "!=", "!==") for child in whole.children
            )
            return is_comparison and any(not each.parts for each in others)

        return 2 * sum(map(is_half, edits)) > len(edits)

    @cached_property
    def is_disputed(self) -> bool:
        """Whether the old form was also changed in other ways, or the new one changed back."""
        gone, come = self.pattern.edits[0].gist
        is_reversed = bool(gone and come and self.analysis.pull.gists[come, gone])
        return is_reversed or self.pattern.after is None or self.analysis.is_disputed(self.pattern)

    @property
    def are_most_of_the_work(self) -> bool:
        return self.share_of_the_work >= _MOST_OF_THE_WORK

    @cached_property
    def share_of_the_work(self) -> float:
        edits = sum(len(diff.smallest) for diff in self.analysis.pull.diffs.values())
        edits -= sum(not edit.parts for edit in self.analysis.pull.own_fixes)
        related = self.pattern.parts.union(*self.pattern.companions) & self.analysis.repeated_edits
        return len(related) / max(edits, 1)

    @cached_property
    def are_mechanical(self) -> bool:
        """Whether their functions got only repeated edits, and were not reworked."""
        pull, edits = self.analysis.pull, self.pattern.edits
        units = (edit.result.enclosing_function or edit.result.statement for edit in edits)
        plain = sum(self.analysis.repeated_edits.issuperset(pull.edits_within(u)) for u in units)
        return plain >= _MECHANICAL * len(edits)

    @property
    def take_something_away(self) -> bool:
        return any(_is_named(leaf) or leaf.node.role is Role.LITERAL for leaf in self.pattern.gone)

    @cached_property
    def replace_a_name(self) -> bool:
        is_replacement = bool(self.pattern.after) and not self.contexts[0].changes_arguments
        return is_replacement and any(map(_is_named, self.pattern.gone))

    @property
    def swap_a_named_thing(self) -> bool:
        """One whose binding shows that it is the same thing everywhere."""
        is_bound = any(isinstance(leaf, Reference) for leaf in self.pattern.gone)
        return self.replace_a_name and is_bound and self.write_a_new_word

    @property
    def swap_a_call(self) -> bool:
        return self.swap_a_named_thing and all(each.use is Use.CALLED for each in self.contexts)

    @property
    def write_a_new_word(self) -> bool:
        return bool(self.pattern.edits[0].gist[1]) or self.pattern.is_respelling

    @property
    def choose_a_type(self) -> bool:
        return all(
            each.is_in_annotation
            or (each.use is Use.INDEXED and names.is_class_name(each.first.last_name))
            for each in self.contexts
        )

    @property
    def is_ending(self) -> bool:
        """Whether the old form is known to be on its way out."""
        return bool(self.last_name) or (self.pattern.holds_anywhere and self.elsewhere > 1)

    @cached_property
    def new_name(self) -> str:
        """That of a definition which the pull request adds, and the new form uses."""
        pull, language = self.analysis.pull, self.pattern.language
        return next(
            (
                leaf.symbol[-1]
                for leaf in self.pattern.come
                if isinstance(leaf, Reference)
                and names.resolve(leaf.symbol, language, pull.head).declaration
                and not names.resolve(leaf.symbol, language, pull.base).declaration
            ),
            "",
        )

    @cached_property
    def old_name_is_lost(self) -> bool:
        return not self.analysis.lost_names.isdisjoint(_words(self.pattern.gone))

    @cached_property
    def old_name_stays(self) -> bool:
        """Whether the repository still defines it, and does not call it deprecated."""
        return not self.pattern.is_respelling and any(map(self._stays, self.pattern.gone))

    def _stays(self, leaf: Leaf) -> bool:
        if isinstance(leaf, Reference):
            head = self.analysis.pull.head
            declaration = names.resolve(leaf.symbol, self.pattern.language, head).declaration
            definition = names.definition_named_by(declaration) if declaration else None
            return declaration is not None and not (definition and is_deprecated(definition))
        is_member = leaf.node.role is Role.LABEL and not leaf.node.is_first_in(Role.KEYED)
        found = self._occurrences(leaf.node.text) if is_member else ()
        return any(classes.class_defining(n) and names.definition_named_by(n) for n in found)

    @cached_property
    def last_name(self) -> str:
        """An uncommon name of the old form that is spelt nowhere but in the old form."""
        pattern, matcher = self.pattern, self.analysis.pull.matcher()
        if not (self.write_a_new_word or self.contexts[0].changes_arguments) or self.choose_a_type:
            return ""

        def is_in_old_form(name: Node) -> bool:
            around = (name, *name.ancestors())
            starts = (node for node in around if name.statement.contains(node))
            is_import = pattern.language.is_import(name.statement)
            return is_import or any(matcher.match(pattern.before, each) for each in starts)

        lost = self.analysis.lost_names
        own = (t for t in pattern.gone if t.node.role is Role.LABEL or t.node.last_name in lost)
        for name in filter(names.is_distinctive, (leaf.node.last_name for leaf in own)):
            paths = self.analysis.pull.head.paths_holding([name], pattern.language)
            if len(paths) <= _MOST_FILES_READ and all(map(is_in_old_form, self._occurrences(name))):
                return name
        return ""

    def _occurrences(self, name: str) -> Iterator[Node]:
        head = self.analysis.pull.head
        paths = head.paths_holding([name], self.pattern.language)[:_MOST_FILES_READ]
        return (node for source in head.sources(paths) for node in source.identifiers(name))


def _is_named(leaf: Leaf) -> bool:
    return isinstance(leaf, Reference) or leaf.is_global or leaf.node.role is Role.LABEL


def _words(leaves: Iterable[Leaf]) -> set[str]:
    wordy = (leaf for leaf in leaves if leaf.node.role not in (Role.TOKEN, Role.SELF))
    found = (word for leaf in wordy for word in (*words_of(leaf), *(leaf.node.dotted() or ())))
    return {word for word in found if len(word) >= _SHORTEST_WORD}


def _arguments_before(edit: Edit) -> int:
    call = edit.parent.parent if edit.parent.role is Role.MEMBER else edit.parent
    return len(call.children[-1].children) if call else 0
