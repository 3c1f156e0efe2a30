"""Writes records as ast-grep rules, and has ast-grep try each on the record's examples.

ast-grep goes by spelling, so a rule also asks that the file import the names that it uses. It adds
neither imports nor brackets, so a rule has a fix only if the fix can never need them.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bot.engine.patterns.compiling import compile_record
from bot.engine.patterns.pattern import Pattern
from bot.engine.patterns.terms import Hole, Reference, Term, holes_in, leaves_in
from bot.engine.patterns.variables import names_in
from bot.engine.symbols import names
from bot.engine.syntax import splices
from bot.engine.syntax.nodes import Role, Source
from bot.errors import UserError
from bot.knowledge.examples import as_file, code_key, language_of
from bot.knowledge.file_writing import yaml_text
from bot.knowledge.snippets import parsed, project_of
from bot.knowledge.templates import filled
from rules_store.record import Example, PatternRecord

_Rule = dict[str, Any]
# ast-grep's names for each language's dialects, by the ending of their rules' ids.
_DIALECTS = {
    "python": {"": "Python"},
    "javascript": {"": "JavaScript", ".ts": "TypeScript", ".tsx": "Tsx"},
}
_IMPORTS = {
    "python": ("import_statement", "import_from_statement"),
    "javascript": ("import_statement", "lexical_declaration", "variable_declaration"),
}


class _Refused(Exception):
    pass


@dataclass
class Rules:
    text: str = ""
    refused: dict[str, str] = field(default_factory=dict)  # the reason, by the pattern's id
    without_fix: int = 0


@dataclass
class _Trial:
    record: PatternRecord
    rules: list[_Rule]
    cases: list[tuple[str, Source, Source | None]]  # a name, the code, and what it should become


def ast_grep_rules(records: Sequence[PatternRecord]) -> Rules:
    result, trials = Rules(), []
    for record in records:
        try:
            trials.append(_Trial(record, _rules(record), list(_cases(record))))
        except _Refused as reason:
            result.refused[record.id] = str(reason)
    result.refused |= _faults(trials)
    kept = [trial for trial in trials if trial.record.id not in result.refused]
    result.text = _text(_scoped(rule, trial.record) for trial in kept for rule in trial.rules)
    result.without_fix = sum("fix" not in trial.rules[0] for trial in kept)
    return result


def _text(rules: Iterator[_Rule]) -> str:
    return "---\n".join(map(yaml_text, rules))


def _scoped(rule: _Rule, record: PatternRecord) -> _Rule:
    scope: dict[str, list[str]] = defaultdict(list)
    for line in record.paths:
        glob = line.removeprefix("!").rstrip("/")
        glob = glob.lstrip("/") if "/" in glob else f"**/{glob}"
        scope["ignores" if line.startswith("!") else "files"] += [glob, f"{glob}/**"]
    return {**rule, **scope}


def _rules(record: PatternRecord) -> list[_Rule]:
    pattern = compile_record(record, language_of(record), project_of({}))
    if len(pattern.before) > 1:
        raise _Refused("it spans several statements, and an ast-grep pattern is a single one")
    imports = {"any": [{"kind": kind} for kind in _IMPORTS[record.language]]}
    conditions: list[_Rule] = [{"pattern": record.before}]
    conditions += [
        {"inside": {"stopBy": "end", "has": imports | {"all": _importing(name, module)}}}
        for name, module in _imported(pattern.before).items()
    ]
    if pattern.before[0].node.role is Role.NAME:  # not where it is imported, nor another's member
        conditions.append({"not": {"follows": {"regex": r"^(\.|import|as)$"}}})
        conditions.append(
            {"not": {"inside": {"stopBy": "end", "regex": r"^(from|import)\s"} | imports}}
        )
    rule: _Rule = {
        "severity": "warning",
        "message": record.reason or "This is the old form of a known change.",
        "rule": {"all": conditions},
    }
    # A single hole stands for a value, not for `key=value` or `*values`.
    items = [k for k, role in pattern.language.roles.items() if role in (Role.KEYED, Role.SPREAD)]
    if holes := [hole.name for hole in holes_in(pattern.before) if not hole.many]:
        is_value = {"not": {"any": [{"kind": kind} for kind in items]}}
        rule["constraints"] = dict.fromkeys(holes, is_value)
    if obstacle := _obstacle_to_fix(pattern):
        rule["note"] = f"No fix, because {obstacle}. The new form is: {record.after}"
    else:
        rule["fix"] = record.after
    dialects = _DIALECTS[record.language].items()
    return [{"id": record.id + ending, "language": name} | rule for ending, name in dialects]


def _imported(terms: Sequence[Term]) -> dict[str, str]:
    """The module that each imported name comes from; empty if it is the repository's own."""
    found = {}
    for term in leaves_in(terms):
        if isinstance(term, Reference):
            chain = term.node.dotted() or ()
            path = term.symbol[: len(term.symbol) - len(chain) + 1]
            is_own = path[0].startswith(".")
            found[chain[0]] = "" if is_own else ".".join(path[:-1] or path)
    return found


def _importing(name: str, module: str) -> list[_Rule]:
    tests = [rf"\b{re.escape(name)}\b", r"\b(import|require)\b"]
    if module:
        module = re.escape(module)
        tests.append(
            rf"""^from\s+{module}\s|^import\s(.*[\s,])?{module}\b|['"](node:)?{module}['"]"""
        )
    return [{"regex": test} for test in tests]


def _obstacle_to_fix(pattern: Pattern) -> str | None:
    language, after = pattern.language, pattern.after or ()
    if not after:
        return "ast-grep could leave a block empty"
    if not _imported(after).items() <= _imported(pattern.before).items():
        return "ast-grep cannot add the import that it needs"
    if any(names.declarations_of(name) for name in names_in(after)):
        return "ast-grep cannot tell whether the variables that it names are there, or free"
    slots = {hole.name: language.precedence_wanted(hole.node) for hole in holes_in(pattern.before)}
    old, new = pattern.before[0].node, after[0]
    if isinstance(new, Hole):
        is_loose = slots[new.name] < language.precedence(old)
    else:
        is_loose = language.precedence(new.node) < language.precedence(old)
        is_loose &= not old.is_statement
    inner = (hole for hole in holes_in(after) if hole.node.outer_start == hole.node.start)
    if is_loose or any(language.precedence_wanted(h.node) > slots[h.name] for h in inner):
        return "ast-grep does not add the brackets that it may need"
    return None


def _cases(record: PatternRecord) -> Iterator[tuple[str, Source, Source | None]]:
    """A record with no example is tried on its own templates."""
    examples = record.examples or (Example(filled(record.before), filled(record.after)),)
    for number, example in enumerate(examples, 1):
        before, after = as_file(example.before, record), as_file(example.after, record)
        if before is None or after is None:
            raise _Refused(f"example {number} is not valid {record.language}")
        yield f"example {number}", before, after
    for number, code in enumerate(record.counter_examples, 1):
        if source := as_file(code, record):
            yield f"counter-example {number}", source, None


def _faults(trials: Sequence[_Trial]) -> dict[str, str]:
    """All rules are tried in one run. If ast-grep rejects one, halving finds which."""
    matches = _matches(trials) if trials else {}
    if matches is None and len(trials) == 1:
        return {trials[0].record.id: "ast-grep cannot read its old form as a pattern"}
    if matches is None:
        return _faults(trials[: len(trials) // 2]) | _faults(trials[len(trials) // 2 :])
    faults: dict[str, str] = {}
    for index, trial in enumerate(trials):
        for number, case in enumerate(trial.cases):
            if fault := _fault(*case, matches.get(f"{index}-{number}", [])):
                faults.setdefault(trial.record.id, fault)
    return faults


def _fault(name: str, source: Source, wanted: Source | None, matches: list[_Rule]) -> str | None:
    if wanted is None:
        return f"ast-grep also matches {name}" if matches else None
    if not matches:
        return f"ast-grep does not match {name}"
    if "replacement" not in matches[0]:
        return None
    changes = (
        splices.Splice(**match["replacementOffsets"], text=match["replacement"].encode())
        for match in matches
    )
    made = parsed(splices.apply(source.text, changes).decode(), source.language)
    is_right = made and code_key(made) == code_key(wanted)
    return None if is_right else f"ast-grep rewrites {name} in another way"


def _matches(trials: Sequence[_Trial]) -> dict[str, list[_Rule]] | None:
    """By the case's file; None if ast-grep rejects a rule."""
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    program = shutil.which("ast-grep", path=search_path)
    if program is None:
        raise UserError("ast-grep is needed to check the rules: pip install ast-grep-cli")
    with TemporaryDirectory() as folder:
        for index, trial in enumerate(trials):
            for number, (_, source, _) in enumerate(trial.cases):
                Path(folder, f"{index}-{number}{Path(source.path).suffix}").write_bytes(source.text)
        rules = (r | {"files": [f"{i}-*"]} for i, trial in enumerate(trials) for r in trial.rules)
        Path(folder, "rules.yml").write_bytes(_text(rules).encode())
        command = [program, "scan", "--rule", "rules.yml", "--json=stream"]
        run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if run.returncode:
        return None
    matches = defaultdict(list)
    for match in map(json.loads, run.stdout.splitlines()):
        matches[Path(match["file"]).stem].append(match)
    return matches
