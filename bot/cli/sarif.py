"""A review as a SARIF 2.1.0 log, which code scanning services and editors read."""

from __future__ import annotations

import os
import re
from dataclasses import asdict
from urllib.parse import quote

from bot.engine.model.results import Finding, PatternSummary, Place, Review
from bot.outline import grounds_of
from bot.words import capitalised

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_FINGERPRINTS = ("superpatternFinding/v1", "primaryLocationLineHash")  # GitHub reads the second
_Json = dict[str, object]


def sarif_document(review: Review) -> _Json:
    entries = (*review.findings, *review.hints)
    reported = {entry.pattern_id for entry in entries}
    changes = {change.id: change for change in review.patterns if change.id in reported}
    notes = [f"Skipped {path}: {cause}." for path, cause in review.skipped]
    notes += [f"This review is partial: {limit}." for limit in review.limits_hit]
    invocation = {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": "warning", "message": _message(n)} for n in notes],
    }
    run = {
        "tool": {"driver": {"name": "Superpattern", "rules": list(map(_rule, changes.values()))}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(entry, changes[entry.pattern_id]) for entry in entries],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _message(text: str) -> _Json:
    """In a message, braces are placeholders and `[text](target)` is a link."""
    plain = text.replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"\[([^\[\]]*)\]\(", r"\\[\1\\](", plain)}


def _summary(change: PatternSummary) -> str:
    before, after = (" ".join(side.split())[:200] for side in (change.before, change.after))
    if before and after:
        return f"Change {before} to {after}"
    if before or after:
        return f"Remove {before}" if before else f"Add {after}"
    return capitalised(change.evidence)


def _rule(change: PatternSummary) -> _Json:
    reason = change.record.reason if change.record else ""
    description = _message(reason or f"{capitalised(change.evidence)}.")
    return {
        "id": change.id,
        "shortDescription": _message(_summary(change)),
        "fullDescription": description,
        "help": description,
        "defaultConfiguration": {"level": "warning"},
    }


def _file(place: Place, root: str = "%SRCROOT%") -> _Json:
    return {"uri": quote(os.fsencode(place.path)), "uriBaseId": root}


def _lines(place: Place) -> _Json:
    return {"startLine": place.start_line, "endLine": place.end_line}


def _evidence(place: Place, is_in_base: bool) -> _Json:
    """The merge base is another tree, so its files have another root."""
    file = _file(place, "%MERGEBASE%") if is_in_base else _file(place)
    return {
        "id": 1,
        "physicalLocation": {"artifactLocation": file, "region": _lines(place)},
        "message": _message("The evidence, in the merge base." if is_in_base else "The evidence."),
    }


def _result(finding: Finding, change: PatternSummary) -> _Json:
    place = finding.place
    file, lines = _file(place), _lines(place)
    figures = {"unit": asdict(finding.unit)} if finding.unit else {}
    region = {**lines, "snippet": {"text": finding.code}}
    location: _Json = {"physicalLocation": {"artifactLocation": file, "region": region}}
    if place.unit:
        kind = "function" if place.function else "type"
        location["logicalLocations"] = [{"fullyQualifiedName": place.unit, "kind": kind}]
    result: _Json = {
        "ruleId": change.id,
        "level": "note" if finding.doubt else "warning",
        "message": _message(f"{_summary(change)}: {grounds_of(finding)}."),
        "locations": [location],
        "partialFingerprints": dict.fromkeys(_FINGERPRINTS, finding.id),
        "properties": {"kind": finding.kind, **figures},
    }
    if finding.fact.place:
        result["relatedLocations"] = [_evidence(finding.fact.place, finding.fact.is_in_base)]
    # A fix that also needs an import, or another fix, would break the file if applied alone.
    if finding.fixed_code is not None and finding.fix_stands_alone:
        with_line_end = {**lines, "endLine": place.end_line + 1, "endColumn": 1}
        replacement = {
            "deletedRegion": lines if finding.fixed_code else with_line_end,
            "insertedContent": {"text": finding.fixed_code},
        }
        changed = {"artifactLocation": file, "replacements": [replacement]}
        result["fixes"] = [
            {"description": _message(_summary(change)), "artifactChanges": [changed]}
        ]
    return result
