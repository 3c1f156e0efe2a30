"""Gathers the places that the pull request seems to have missed, each with its reason."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from bot.engine import limits, twins, vetoes
from bot.engine.context import Context
from bot.engine.definitions import Fate, Upheaval
from bot.engine.edits import Edit
from bot.engine.evidence import Evidence, score
from bot.engine.generalise import is_bare
from bot.engine.matching import Match
from bot.engine.paths import is_marked_ignored
from bot.engine.patterns import Pattern, Placement, single_patterns
from bot.engine.pull_request import PullRequest
from bot.engine.rewrite import Rewrite
from bot.engine.search import clues_for, matches_around, matches_in
from bot.engine.stale import StaleUse, stale_uses
from bot.engine.syntax import Node, Role

from bot.engine.terms import walk_terms

Cause = Pattern | Upheaval
CERTAIN = 100.0


@dataclass(eq=False)
class Suspect:
    cause: Cause
    nodes: tuple[Node, ...]
    reason: str
    strength: float
    match: Match | None = None
    rewrite: Rewrite | None = None
    no_fix: str = ""
    needs_others: bool = False  # its fix is right only together with others
    signals: dict[str, float] = field(default_factory=dict)

    @property
    def pattern(self) -> Pattern | None:
        return self.cause if isinstance(self.cause, Pattern) else None


@dataclass
class Investigation:
    pull: PullRequest
    upheavals: Sequence[Upheaval]
    suspects: list[Suspect] = field(default_factory=list)
    cleared: list[tuple[Cause, Node | None, str]] = field(default_factory=list)
    log: list = field(default_factory=list)

    def follow_patterns(self, patterns: Sequence[Pattern]) -> None:
        lost = {each.name for each in self.upheavals if each.fate is not Fate.RESHAPED}
        evidence = [Evidence(pattern, self.pull, lost) for pattern in patterns]
        inside = {part for p in patterns if len(p.edits) > 1 for e in p.edits for part in e.parts}
        for each in evidence:
            each.is_part = not each.pattern.known and inside.issuperset(each.pattern.edits)
        evidence = [e for e in evidence if not (e.is_part and e.pattern.placement is Placement.INSTEAD and is_bare(e.pattern.before))]
        clues = [clues_for(each.pattern, each.examples) for each in evidence]
        self.pull.head.expect_searches(choice[0] for each in clues if each.is_telling for choice in each.choices)
        for each, clue in zip(evidence, clues, strict=True):
            if not clue.choices:
                self.cleared.append((each.pattern, None, "its old form could be any code"))
            found: dict[tuple[Node, ...], Match] = {}
            matcher = self.pull.matcher(by_spelling=each.pattern.is_respelling)
            for words in clue.choices:
                paths = self.pull.head.paths_holding(words, each.pattern.language) if clue.is_telling or each.pattern.known else sorted(each.paths)
                for source in self.pull.head.sources(filter(self.pull.files.is_reviewed, paths)):
                    for match in matches_in(source, each.pattern, words[0], matcher, in_match=clue.in_match):
                        found.setdefault(match.nodes, match)
                    if len(found) > limits.PLACES_PER_PATTERN:
                        break
            self._judge(each, found.values())

    def _judge(self, evidence: Evidence, matches: Iterable[Match]) -> None:
        pattern, pull = evidence.pattern, self.pull
        places = []
        for match in matches:
            place = Context(pattern, match, pull.base)
            veto = vetoes.veto_of_place(pattern, match, pull) or vetoes.veto_of_setting(place, evidence.examples, pull)
            evidence.rewritten += veto == vetoes.WRITTEN_HERE
            if veto:
                self.cleared.append((pattern, match.nodes[0], veto))
            else:
                places.append(place)
        evidence.left = len(places)
        evidence.left_alike = sum(evidence.near <= place.near for place in places)
        evidence.left_in_files = sum(place.first.source.path in evidence.paths for place in places)
        for place in places:
            if pattern.known:
                self.suspects.append(Suspect(pattern, place.match.nodes, "known", CERTAIN - 1, place.match))
                continue
            signals = evidence.signals(place)
            self.log.append((pattern, place.match.nodes, signals))
            strength = score(signals)
            if strength > 0:
                no_fix = "the examples differ on what to write" if evidence.is_disputed(place) else ""
                self.suspects.append(Suspect(pattern, place.match.nodes, "alike", strength, place.match, no_fix=no_fix, signals=signals))
            else:
                self.cleared.append((pattern, place.first, f"score {strength:.1f}"))

    def follow_definitions(self, patterns: Sequence[Pattern]) -> None:
        self.pull.head.expect_searches(each.name for each in self.upheavals if each.is_top_level or each.owner)
        edits_by_word: dict[str, list[Edit]] = defaultdict(list)
        for edit in self.pull.edits:
            for word in _words_about(edit):
                edits_by_word[word].append(edit)
        patterns_of: dict[Edit, list[Pattern]] = defaultdict(list)
        for pattern in patterns:
            for edit in pattern.edits:
                patterns_of[edit].append(pattern)
        roots: dict[str, list[Edit]] = {}
        seen: set[Node] = set()
        for upheaval in self.upheavals:
            for use in stale_uses(upheaval, self.pull):
                if use.node in seen or is_marked_ignored(use.node):
                    continue
                seen.add(use.node)
                edits = edits_by_word[_word_for(use)][:30]
                if use.node.text not in roots:
                    roots[use.node.text] = list(filter(None, (_root_of(e, use.node.text) for e in edits[:5])))
                edits += roots[use.node.text]
                for edit in edits:
                    patterns_of[edit] = patterns_of[edit] or single_patterns(edit)
                models = list(dict.fromkeys(p for edit in edits for p in patterns_of[edit]))
                self.suspects += self._suspects_for(use, models)

    def _suspects_for(self, use: StaleUse, models: Sequence[Pattern]) -> list[Suspect]:
        """The fix is the definition's own rename, or else what was done to other uses."""
        plain = Suspect(use.upheaval, (use.node,), use.reason, CERTAIN, rewrite=Rewrite((use.fix,)) if use.fix else None)
        fitting = [(pattern, match) for pattern in models for match in self._matches_at(use, pattern)]
        if use.fix:
            fitting = [(p, m) for p, m in fitting if len(p.edits) > 1 and len(list(walk_terms(p.before))) > 1]
        found = [
            Suspect(pattern, match.nodes, use.reason, CERTAIN + 1 + len(pattern.edits), match)
            for pattern, match in fitting
        ]
        return [*found, plain]

    def _matches_at(self, use: StaleUse, pattern: Pattern) -> Iterator[Match]:
        node = use.node
        is_list = node.role in (Role.ARGUMENTS, Role.PARAMETERS)
        if pattern.placement in (Placement.AFTER, Placement.BEFORE) or pattern.after is None:
            return
        examples = [Context(pattern, each, self.pull.base) for each in pattern.examples[:20]]
        starts = [*node.children, node] if is_list else [node]
        for match in matches_around(starts, pattern, self.pull.matcher(), in_match=True):
            place = Context(pattern, match, self.pull.base)
            if is_list:
                changes_it = place.holder is node and (node.role is Role.PARAMETERS or vetoes.changes_arguments(place))
                if not changes_it and not (place.first is node.parent and pattern.edits[0].parts):
                    continue
            elif any(n.contains(node) for nodes in match.holes.values() for n in nodes) or not any(n.contains(node) for n in match.nodes):
                continue
            elif node.text not in pattern.edits[0].gist[0] and not pattern.is_respelling:
                continue
            if not vetoes.veto_of_place(pattern, match, self.pull) and not vetoes.veto_of_setting(place, examples, self.pull, is_broken=True):
                yield match

    def follow_copies(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            for pattern in single_patterns(edit)[:1]:
                example = Context(pattern, pattern.examples[0], self.pull.base)
                for match, likeness in twins.twin_matches(pattern, self.pull):
                    place = Context(pattern, match, self.pull.base)
                    veto = vetoes.veto_of_place(pattern, match, self.pull) or vetoes.veto_of_setting(place, [example], self.pull)
                    if veto:
                        self.cleared.append((pattern, match.nodes[0], veto))
                        continue
                    signals = {**Evidence(pattern, self.pull, set()).signals(place), "copy": likeness}
                    self.log.append((pattern, match.nodes, signals))
                    self.suspects.append(Suspect(pattern, match.nodes, "its function is a near copy of the edited one", likeness, match, signals=signals))


def _root_of(edit: Edit, name: str) -> Edit | None:
    """From `mark.slow` to `pytest.mark.slow`, the edit of `mark` alone."""
    if len(edit.old) != 1 or len(edit.new) != 1 or edit.old[0].leftmost.text != name:
        return None
    old, new = edit.old[0], edit.new[0]
    while old.role is new.role is Role.MEMBER and old.last_name == new.last_name:
        old, new = old.children[0], new.children[0]
    if old.role is not Role.NAME or old is edit.old[0] or not (old.parent and new.parent):
        return None
    root = Edit((old,), (new,), old.parent, new.parent, 0, {})
    return root if new.last_name == name else None


def _words_about(edit: Edit) -> set[str]:
    """The names that an edit takes away, or whose arguments or parameters it changes."""
    words = {node.text for node in edit.nodes(edit.old) if node.role in (Role.NAME, Role.LABEL)}
    for node in (edit.site, edit.parent, edit.parent.parent):
        if node and node.role in (Role.ARGUMENTS, Role.PARAMETERS):
            words.add(_owner_name(node))
    return words


def _owner_name(listed: Node) -> str:
    owner = listed.parent
    assert owner is not None
    name = owner.source.language.name_of(owner) if owner.role is Role.FUNCTION else owner.children[0]
    return name.last_name if name else ""


def _word_for(use: StaleUse) -> str:
    node = use.node
    return _owner_name(node) if node.role in (Role.ARGUMENTS, Role.PARAMETERS) else node.text
