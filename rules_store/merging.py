"""When two records are the same change, and the one record that they make."""

from __future__ import annotations

import hashlib
import re
from base64 import b32encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rules_store.record import Instance, Landing, PatternRecord

_TOKEN = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$]+|\S""")
_HOLE = re.compile(r"(\$\$\$|\$)[A-Z][A-Z0-9_]*")
_PYTHON_IMPORT = re.compile(r"^(?:from (\S+) )?import ([^'\"\n]+)$", re.MULTILINE)
_SCRIPT_IMPORT = re.compile(
    r"(?:import|const|let|var) (.+?)(?: from | = require\()['\"](?:node:)?(.+?)['\"]"
)


def canonical_id(record: PatternRecord) -> str:
    """Equal for templates that differ only in layout, quotes, names of holes and import aliases."""
    setting = ["in", *sorted(record.words)] if record.needs_context else []
    text = "\0".join([record.language, *map(" ".join, _sides(record)), *setting])
    digest = hashlib.sha256(text.encode(errors="surrogateescape")).digest()
    return "k" + b32encode(digest).decode().lower()[:9]


def forms_of(record: PatternRecord) -> tuple[str, str]:
    """The old and the new form, loosely: a change is seldom undone with the very same holes."""
    sides = _sides(record)
    old, new = (sorted({t for t in side if t[0] not in "$,()"}) for side in sides)
    if old == new:  # only their order or their brackets change
        old, new = (_renumbered(side) for side in sides)
    return " ".join([record.language, *old]), " ".join([record.language, *new])


def _renumbered(tokens: list[str]) -> list[str]:
    holes = list(dict.fromkeys(token for token in tokens if token[0] == "$"))
    return [f"${holes.index(token)}" if token in holes else token for token in tokens]


def _sides(record: PatternRecord) -> list[list[str]]:
    bound, holes = dict(_bindings(record.imports)), dict[str, str]()
    return [list(_tokens(side, bound, holes)) for side in (record.before, record.after)]


def _tokens(template: str, bound: dict[str, str], holes: dict[str, str]) -> Iterator[str]:
    tokens = _TOKEN.findall(template)
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if hole := _HOLE.fullmatch(token):
            yield holes.setdefault(token, f"{hole[1]}{len(holes)}")
        elif token[0] in "'\"":
            yield f"'{token[1:-1]}'"
        elif token in bound and previous != "." and following != "=":
            yield from bound[token].replace(".", " . ").split()
        elif token != ";" and not (token == "," and following in (")", "]", "}")):
            yield token


def _bindings(imports: str) -> Iterator[tuple[str, str]]:
    """Each imported name, with the dotted name that it stands for."""
    for module, items in _PYTHON_IMPORT.findall(imports):
        for item in items.strip("()").split(","):
            name, _, alias = item.strip().partition(" as ")
            yield alias or name, f"{module}.{name}" if module else name
    for items, module in _SCRIPT_IMPORT.findall(imports):
        whole, _, members = items.rstrip("}").partition("{")
        if name := whole.strip(", ").removeprefix("* as "):
            yield name, module
        for item in members.replace(":", " as ").split(","):
            if words := item.split():
                yield words[-1], f"{module}.{words[0]}"


def merged(stored: PatternRecord, other: PatternRecord) -> PatternRecord:
    """`stored`, with what only `other` knows. Merging the same record again changes nothing."""
    landings = in_order([*stored.landings, *other.landings])
    instances = _instances(_not_landed(stored, other), _not_landed(other, stored))
    stated = max(stored.stated_frequency, other.stated_frequency)
    is_outgrown = len(instances) > max(stated, len(stored.instances), len(other.instances))
    return replace(
        stored,
        reason=stored.reason or other.reason,
        origin=stored.origin or other.origin,
        non_data_size=stored.non_data_size or other.non_data_size,
        paths=stored.paths or other.paths,
        instances=instances,
        stated_frequency=0 if is_outgrown else stated,
        examples=tuple(dict.fromkeys([*stored.examples, *other.examples])),
        counter_examples=tuple(dict.fromkeys([*stored.counter_examples, *other.counter_examples])),
        positions=tuple(sorted({*stored.positions, *other.positions})),
        callees=tuple(sorted({*stored.callees, *other.callees})),
        landings=landings,
        reversals=in_order([*stored.reversals, *other.reversals]),
        is_also_given=bool(landings) and (_is_given(stored) or _is_given(other)),
        is_remembered=stored.is_remembered or other.is_remembered,
    )


def _is_given(record: PatternRecord) -> bool:
    """What is remembered from a pull request belongs, once it lands, to the branch it is on."""
    return record.is_also_given or not (record.landings or record.is_remembered)


def _not_landed(record: PatternRecord, other: PatternRecord) -> Iterable[Instance]:
    """The edits that were remembered from a pull request land under another commit's id."""
    if record.landings or not (record.is_remembered and other.landings):
        return record.instances
    landed = {each.unit for each in other.instances}
    return [each for each in record.instances if each.unit not in landed]


def _instances(*sources: Iterable[Instance]) -> tuple[Instance, ...]:
    """Sources count lines differently, so for each function the one that saw most is believed."""
    by_function: dict[tuple[str, str, str], list[Instance]] = {}
    for instances in sources:
        seen = defaultdict(list)
        for each in instances:
            seen[each.commit, each.file, each.method].append(each)
        for function, found in seen.items():
            by_function[function] = max(by_function.get(function, []), found, key=len)
    return tuple(each for found in by_function.values() for each in found)


def in_order(landings: Iterable[Landing]) -> tuple[Landing, ...]:
    """Oldest first, and each commit once."""
    by_commit: dict[str, Landing] = {}
    for each in landings:
        first = by_commit.get(each.commit, each)
        by_commit[each.commit] = replace(first, pull_number=first.pull_number or each.pull_number)
    return tuple(sorted(by_commit.values(), key=lambda each: (each.time, each.commit)))
