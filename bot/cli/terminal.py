"""A review as coloured text, with paths that a terminal can open."""

from __future__ import annotations

import os

from rich.console import Console
from rich.text import Text

from bot.cli.text import capitalised, counted, printable
from bot.engine.model.results import Finding, PatternSummary, Place, Review
from bot.engine.symbols.units import is_risky


def _line(*parts: tuple[str, str]) -> Text:
    return Text.assemble(*((printable(text), style) for text, style in parts))


def print_heading(text: str) -> None:
    Console(soft_wrap=True).print(Text("\n") + _line((text, "bold yellow")))


def print_review(review: Review, workdir: str | None) -> None:
    explained = {each.pattern_id for each in review.dropped}
    lines: list[Text] = []
    for change in review.patterns:
        if review.findings_of(change) or change.id in explained:
            lines += _change(change, review, workdir)
    lines.append(_line((_summary(review), "bold")))
    lines += [_line((f"Skipped {path}: {cause}.", "yellow")) for path, cause in review.skipped[:10]]
    lines += [_line((f"This review is partial: {limit}.", "yellow")) for limit in review.limits_hit]
    Console(soft_wrap=True).print(Text("\n").join(lines))


def _change(change: PatternSummary, review: Review, workdir: str | None) -> list[Text]:
    findings = review.findings_of(change)
    lines = [
        _line(
            (f"{capitalised(change.evidence)}; {counted(len(findings), 'place')} left", "bold"),
            (f"  {change.id}", "dim"),
        )
    ]
    if change.record:
        lines += _code("  ", change.record.reason, "italic")
    lines += [*_code("  - ", change.before, "red"), *_code("  + ", change.after, "green"), Text()]
    for finding in findings:
        lines.append(_place(finding.place, finding.reason, workdir) + _risk(finding))
        indent = len(finding.code) - len(finding.code.lstrip())
        if finding.fixed_code is None:
            lines += _code("      ", finding.code, "", indent)
        else:
            lines += _code("    - ", finding.code, "red", indent)
            lines += _code("    + ", finding.fixed_code, "green", indent)
    for dropped in review.dropped:
        if dropped.pattern_id == change.id:
            why = f"dropped: {dropped.reason}"
            lines.append(
                _place(dropped.place, why, workdir) if dropped.place else _line((f"  {why}", "dim"))
            )
    return [*lines, Text()]


def _code(mark: str, code: str, style: str, indent: int = 0) -> list[Text]:
    lines = code.split("\n") if code else []
    return [_line((mark + line[:indent].lstrip() + line[indent:], style)) for line in lines]


def _place(place: Place, reason: str, workdir: str | None) -> Text:
    path = (
        os.path.relpath(os.path.join(workdir, place.path))
        if workdir and _is_inside(workdir)
        else place.path
    )
    unit = f" in {place.unit}" if place.unit else ""
    return _line((f"  {path}:{place.start_line}", "cyan"), (unit, ""), (f"  ({reason})", "dim"))


def _risk(finding: Finding) -> Text:
    unit = finding.unit
    if unit is None or not is_risky(unit):
        return Text()
    return Text(f"  McCabe {unit.mccabe}, {counted(unit.lines_of_code, 'line')}", "yellow")


def _is_inside(workdir: str) -> bool:
    return os.path.join(os.getcwd(), "").startswith(workdir)


def _summary(review: Review) -> str:
    skipped = (
        f" {counted(len(review.skipped), 'file')} could not be read." if review.skipped else ""
    )
    if not review.findings:
        return f"Nothing was missed.{skipped}"
    fixes = sum(finding.fixed_code is not None for finding in review.findings)
    return f"{counted(len(review.findings), 'place')} missed, {fixes} with a fix.{skipped}"
