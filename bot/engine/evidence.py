"""What speaks for and against a match being a place that the pull request missed."""

from __future__ import annotations

import math
import posixpath
from collections.abc import Sequence
from functools import cached_property

from bot.engine import classes, names, safety, twins, vetoes
from bot.engine.alignment import title_of
from bot.engine.matching import Matcher
from bot.engine.context import Context, overlap, shared
from bot.engine.paths import is_test
from bot.engine.patterns import Pattern, Placement
from bot.engine.pull_request import PullRequest
from bot.engine.names import is_distinctive
from bot.engine.syntax import Node, Role
from bot.engine.terms import Hole, Reference, Tree, leaves_in, walk_terms

_MOST_EXAMPLES_COMPARED = 40


class Evidence:
    """One pattern's examples, ready to be compared with any number of places."""

    def __init__(self, pattern: Pattern, pull: PullRequest, lost: set[str]) -> None:
        self.pattern = pattern
        self.pull = pull
        self.lost = lost
        step = math.ceil(len(pattern.examples) / _MOST_EXAMPLES_COMPARED) or 1
        self.examples = [Context(pattern, each, pull.base) for each in pattern.examples[::step]]
        self._twin = {}
        self.left = 0
        self.is_part = False
        self.left_alike = 0
        self.left_in_files = 0
        self.rewritten = 0

    @cached_property
    def near(self) -> frozenset[tuple[str, str]]:
        return shared(each.near for each in self.examples)

    @cached_property
    def far(self) -> frozenset[tuple[str, str]]:
        return shared(each.far for each in self.examples)

    @cached_property
    def paths(self) -> set[str]:
        return {edit.new_parent.source.path for edit in self.pattern.edits}

    @cached_property
    def functions(self) -> set[Node | None]:
        return {_outermost_function(edit.new_parent) for edit in self.pattern.edits}

    @cached_property
    def inner_functions(self) -> set[Node | None]:
        return {edit.new_parent.enclosing_function for edit in self.pattern.edits}

    @cached_property
    def packages(self) -> set[str]:
        return {self.pull.files.package_of(e.new_parent.source) for e in self.pattern.edits}

    @cached_property
    def gained_modules(self) -> set[str]:
        """The libraries that every edited file took up, beyond what the new code needs."""

        def modules(source) -> set[str]:
            language = source.language
            return {s[0] for n in language.import_names(source) if (s := language.imported_as(n))}

        diffs = [self.pull.diffs[path] for path in self.paths]
        gained = set.intersection(*(modules(d.new) - modules(d.old) for d in diffs))
        needed = {t.symbol[0] for t in leaves_in(self.pattern.after or ()) if isinstance(t, Reference)}
        return {m for m in gained - needed if not m.startswith(".")}

    @cached_property
    def rivals(self) -> list[Context]:
        """The places where the pull request changed the same old form into something else."""
        pattern, pull = self.pattern, self.pull
        if pattern.placement in (Placement.AFTER, Placement.BEFORE) or pattern.after is None:
            return []
        sites = {edit.site for edit in pattern.edits}
        matcher, model = Matcher(pull.base), pattern.edits[0]
        found = {}
        for edit in pull.edits:
            if edit.site.kind != model.site.kind or edit.site in sites or bool(edit.old) != bool(model.old):
                continue
            if not edit.old and title_of(edit.new[0]) != title_of(model.new[0]):
                continue
            match = matcher.match(pattern.before, edit.site)
            if match is None or (edit.gist == model.gist and edit.old):
                continue
            rival = Context(pattern, match, pull.base)
            if len(found) < _MOST_EXAMPLES_COMPARED and not vetoes.veto_of_role(rival, self.examples):
                found[edit.site] = rival
        return list(found.values())

    def is_disputed(self, place: Context) -> bool:
        def closeness(others: Sequence[Context]) -> float:
            return max(2 * overlap(o.near, place.near) + overlap(o.far, place.far) for o in others)

        return bool(self.rivals) and closeness(self.rivals) >= closeness(self.examples) - 0.1 and len(self.rivals) * 5 > len(self.examples)

    @cached_property
    def of_pattern(self) -> dict[str, float]:
        pattern, pull = self.pattern, self.pull
        instead = pattern.placement is Placement.INSTEAD
        old, new = leaves_in(pattern.before), leaves_in(pattern.after or ())
        def word(t): return t.symbol if isinstance(t, Reference) else t.node.text
        gone = [t for t in old if word(t) not in {word(n) for n in new} or pattern.is_respelling] if instead else []
        come = [t for t in new if word(t) not in {word(n) for n in old}]
        def kind(t):
            if isinstance(t, Reference): return "ref"
            if t.node.role is Role.NAME: return "global" if t.is_global else "local"
            return t.node.role.name.lower()
        gk, ck = {kind(t) for t in gone}, {kind(t) for t in come}
        s = {
            "examples": math.log2(len(pattern.edits)),
            "two": len(pattern.edits) <= 2,
            "files": math.log2(len(self.paths)),
            "one_function": len(self.functions) == 1 and None not in self.functions,
            "one_statement": len({e.site.statement for e in pattern.edits}) == 1,
            "insert": pattern.placement in (Placement.AFTER, Placement.BEFORE),
            "into": pattern.placement is Placement.INTO,
            "delete": instead and pattern.after == (),
            "no_after": pattern.after is None,
            "size": math.log2(1 + len([t for t in old if t.node.role is not Role.TOKEN])),
            "terms": math.log2(len(list(walk_terms(pattern.before)))),
            "bare": instead and isinstance(pattern.before[0], Hole),
            "gone_none": instead and not gone,
            "only_literal": instead and gk == {"literal"},
            "only_local": instead and gk == {"local"},
            "new_only_literal": ck == {"literal"},
            "lost": any(t.node.last_name in self.lost for t in gone),
            "distinct": any(is_distinctive(t.node.last_name) for t in gone if t.node.role is not Role.LITERAL),
            "new_name": any(t.node.role is not Role.LITERAL and is_distinctive(t.node.last_name) and not any(t.node.last_name.encode() in d.old.text for d in pull.diffs.values()) for t in come),
            "is_part": self.is_part,
            "agreed": len(self.examples) / (len(self.examples) + len(self.rivals)),
            "respelling": pattern.is_respelling,
            "focus": len({p for e in pattern.edits for p in e.parts or [e]}) / max(1, sum(pull.gists.values())),
            "pull_size": math.log2(1 + sum(pull.gists.values())),
            "companions": all(any(c not in pattern.edits for c in e.companions) for e in pattern.edits),
            "composite": bool(pattern.edits[0].parts),
            "near_shared": math.log2(1 + len(self.near)),
            "far_shared": math.log2(1 + len(self.far)),
            "parameter": self.examples[0].position == "parameter" or self.examples[0].first.role is Role.PARAMETERS,
            "declaration": self.examples[0].position in ("declaration", "definition"),
        }
        for k in ("ref", "global", "local", "label", "literal", "token"):
            s["gone_" + k] = k in gk
            s["come_" + k] = k in ck
        return s

    def signals(self, place: Context) -> dict[str, float]:
        pattern, pull, node = self.pattern, self.pull, place.first
        path = node.source.path
        function = node.enclosing_function
        examples = self.examples
        owners = {e.owner for e in examples}
        k = len(pattern.edits)
        if function not in self._twin:
            self._twin[function] = max((twins.likeness(function, f) for e in examples[:10] if function and (f := e.first.enclosing_function)), default=0)
        twin = self._twin[function]
        imported = {s[0] for n in node.source.language.import_names(node.source) if (s := node.source.language.imported_as(n))} if self.gained_modules else set()
        rk = [e.receiver_classes for e in examples]
        return {
            **self.of_pattern,
            "near_have": len(self.near & place.near) / len(self.near) if self.near else 1,
            "near_all": self.near <= place.near,
            "near_count": math.log2(1 + len(self.near & place.near)),
            "far_have": len(self.far & place.far) / len(self.far) if self.far else 1,
            "far_count": math.log2(1 + len(self.far & place.far)),
            "near_best": max(overlap(e.near, place.near) for e in examples),
            "far_best": max(overlap(e.far, place.far) for e in examples),
            "twin": twin,
            "disputed": self.is_disputed(place),
            "same_file": path in self.paths,
            "touched": path in pull.diffs,
            "same_function": _outermost_function(node) in self.functions - {None},
            "outside_function": len(self.functions) == 1 and _outermost_function(node) not in self.functions,
            "outside_file": len(self.paths) == 1 and path not in self.paths,
            "edited_function": bool(function and pull.edits_within(function)),
            "edited_statement": bool(pull.edits_within(node.statement)),
            "same_folder": posixpath.dirname(path) in {posixpath.dirname(p) for p in self.paths},
            "other_side": is_test(path) not in {is_test(p) for p in self.paths},
            "test": is_test(path),
            "other_package": pull.files.package_of(node.source) not in self.packages,
            "other_setting": bool(self.gained_modules - imported),
            "owner_same": bool(place.owner) and any(map(place.has_owner_of, examples)),
            "owner_other": len(owners) == 1 and not place.has_owner_of(examples[0]),
            "slot_other": len({e.slot for e in examples}) == 1 and place.slot != examples[0].slot,
            "class_same": any(place.receiver_classes & c for c in rk),
            "class_other": bool(place.receiver_classes) and any(rk) and not any(place.receiver_classes & c for c in rk),
            "receiver_other": bool(place.receiver) and place.receiver.last_name not in {e.receiver.last_name for e in examples if e.receiver},
            "missing_variable": bool(safety.missing_variables(pattern, place.match)),
            "missing_member": bool(safety.missing_members(pattern, place.match)),
            "done": k / (k + self.left),
            "done_alike": k / (k + self.left_alike),
            "done_in_files": k / (k + self.left_in_files),
            "left": math.log2(1 + self.left),
            "rewritten": self.rewritten > 0,
        }


def _outermost_function(node: Node) -> Node | None:
    functions = [n for n in node.ancestors() if n.role is Role.FUNCTION]
    named = [f for f in functions if names.name_of(f)]
    return named[-1] if named else functions[min(len(functions) - 1, 1)] if functions else None


def score(s: dict[str, float]) -> float:
    return (s["near_have"] - 0.5 + s["done"]) * (s["left"] < 7)
