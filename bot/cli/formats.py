"""The forms in which the command line prints a review."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import asdict

from bot.cli.printout import Printout
from bot.cli.text import print_lines
from bot.engine.model.results import Finding, Review
from bot.git.patch import patch_of
from bot.outline import no_findings


def _write_text(printout: Printout) -> None:
    from bot.cli.terminal import print_review

    print_review(printout)


def _write_json(printout: Printout) -> None:
    print(json.dumps(json_document(printout.review), indent=2))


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
        "coverage": asdict(review.coverage),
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


def _entry(entry: Finding) -> dict[str, object]:
    fact = entry.fact
    return {
        "id": entry.id,
        "pattern": entry.pattern_id,
        "kind": entry.kind,
        **asdict(entry.place),
        "is_broken": entry.is_broken,
        "fact": fact.worded(),
        "evidence": {**asdict(fact.place), "in_base": fact.is_in_base} if fact.place else None,
        "doubt": entry.doubt,
        "reason": entry.reason,
        "code": entry.code,
        "fixed_code": entry.fixed_code,
        "unit": asdict(entry.unit) if entry.unit else None,
    }


def _write_sarif(printout: Printout) -> None:
    from bot.cli.sarif import sarif_document

    print(json.dumps(sarif_document(printout.review), indent=2))


def _write_markdown(printout: Printout) -> None:
    from bot.github.review_text import Layout, review_body

    review, quiet = printout.review, no_findings(printout.review, printout.scanned)
    if review.findings or review.hints or review.limits_hit:
        print(review_body(review, Layout(is_scan=printout.scanned is not None), otherwise=quiet))
    else:
        print(quiet, file=sys.stderr)  # so that a script can post whatever is printed


def _write_diff(printout: Printout) -> None:
    sys.stdout.buffer.write(patch_of(printout.review.fixed_files))
    for limit in printout.review.limits_hit:
        print_lines(f"This review is partial: {limit}.", sys.stderr)


WRITERS: dict[str, Callable[[Printout], None]] = {
    "text": _write_text,
    "json": _write_json,
    "markdown": _write_markdown,
    "diff": _write_diff,
    "sarif": _write_sarif,
}
