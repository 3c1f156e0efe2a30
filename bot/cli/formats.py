"""The forms in which the command line prints a review."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import asdict

import pygit2

from bot.engine.model.results import Finding, Review
from bot.git.patch import patch_of


def _write_text(review: Review, repository: pygit2.Repository) -> None:
    from bot.cli.terminal import print_review

    print_review(review, repository.workdir)


def _write_json(review: Review, repository: pygit2.Repository) -> None:
    print(json.dumps(json_document(review), indent=2))


def json_document(review: Review) -> dict[str, object]:
    shown = {f.pattern_id for f in (*review.findings, *review.hints)}
    shown |= {each.pattern_id for each in review.dropped}
    return {
        "patterns": [
            {
                "id": change.id,
                "language": change.language,
                "before": change.before,
                "after": change.after,
                "template": dict(zip(("before", "after"), change.template, strict=True)),
                "evidence": change.evidence,
                "message": change.record.reason if change.record else "",
                "examples": [asdict(place) for place in change.examples],
            }
            for change in review.patterns
            if change.id in shown
        ],
        "findings": list(map(_entry, review.findings)),
        "hints": list(map(_entry, review.hints)),
        "patch": patch_of(review.fixed_files).decode(errors="surrogateescape"),
        "skipped": [{"path": path, "cause": cause} for path, cause in review.skipped],
        "limits_hit": review.limits_hit,
        "dropped": [
            {
                "pattern": each.pattern_id,
                **(asdict(each.place) if each.place else {}),
                "reason": each.reason,
            }
            for each in review.dropped
        ],
    }


def _entry(finding: Finding) -> dict[str, object]:
    return {
        "id": finding.id,
        "pattern": finding.pattern_id,
        "kind": finding.kind,
        **asdict(finding.place),
        "reason": finding.reason,
        "code": finding.code,
        "fixed_code": finding.fixed_code,
        "unit": asdict(finding.unit) if finding.unit else None,
    }


def _write_sarif(review: Review, repository: pygit2.Repository) -> None:
    from bot.cli.sarif import sarif_document

    print(json.dumps(sarif_document(review), indent=2))


def _write_markdown(review: Review, repository: pygit2.Repository) -> None:
    from bot.github.review_text import review_body

    if review.findings:
        print(review_body(review, None))


def _write_diff(review: Review, repository: pygit2.Repository) -> None:
    sys.stdout.buffer.write(patch_of(review.fixed_files))


WRITERS: dict[str, Callable[[Review, pygit2.Repository], None]] = {
    "text": _write_text,
    "json": _write_json,
    "markdown": _write_markdown,
    "diff": _write_diff,
    "sarif": _write_sarif,
}
