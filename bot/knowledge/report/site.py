"""Renders the site's pages. Each holds its own style and script, and loads nothing."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.engine.model.results import Finding, Review
from bot.engine.symbols.units import is_risky
from bot.knowledge.describing import on_one_line, source_of
from bot.knowledge.report.highlighting import highlighted
from bot.knowledge.report.progress import Sample
from rules_store.record import PatternRecord

INDEX = "index.html"
PAGES = "patterns"
GENERATOR = '<meta name="generator" content="Superpattern">'
_MOST_ROWS = 500  # of instances, or of places, on one page


@dataclass(frozen=True)
class _Row:
    record: PatternRecord
    findings: Sequence[Finding]
    done: int
    is_everyday: bool  # and so its places were not counted

    @property
    def page(self) -> str:
        return f"{PAGES}/{quote(self.record.id, safe='')}.html"


def pages(
    project: str,
    records: Sequence[PatternRecord],
    everyday: Collection[str],
    review: Review,
    samples: Sequence[Sample],
) -> Iterator[tuple[str, str]]:
    """Each page's path in the site, and its HTML."""
    findings = defaultdict(list)
    for finding in review.findings:
        findings[finding.pattern_id].append(finding)
    rows = [
        _Row(each, findings[each.id], samples[-1].done[each.id], each.id in everyday)
        for each in records
    ]
    rows.sort(key=lambda row: (-row.record.frequency, -len(row.findings), row.record.id))
    environment = _environment()
    environment.globals |= {"project": project, "samples": samples, "review": review}
    yield INDEX, environment.get_template("index.html").render(rows=rows)
    template = environment.get_template("pattern.html")
    for row in rows:
        yield row.page, template.render(row=row, record=row.record)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "generator": Markup(GENERATOR),
        "highlighted": highlighted,
        "is_risky": is_risky,
        "most_rows": _MOST_ROWS,
        "source_of": source_of,
    }
    environment.filters |= {
        "dedented": textwrap.dedent,
        "on_one_line": on_one_line,
        "prose": _prose,
        "thousands": "{:,}".format,
    }
    return environment


def _prose(text: str) -> Markup:
    """What stands between backticks is code."""
    parts = text.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )
