"""Places and facts in Markdown, with permalinks."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from bot.engine.model.results import Fact, Place
from bot.github.markdown import prose, short_code
from bot.outline import here_in_words, line_label
from bot.words import capitalised

# GitHub renders these, and a rendered page has no lines to point at.
_RENDERED = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|asciidoc|org|textile|rdoc|pod|wiki|csv|tsv|svg|ipynb)$", re.I
)


@dataclass(frozen=True)
class Links:
    """The addresses under which the head's and the merge base's files are."""

    head: str
    base: str

    def to(self, place: Place, *, is_in_base: bool = False) -> str:
        path = quote(place.path, errors="surrogateescape")
        query = "?plain=1" if _RENDERED.search(place.path) else ""
        last_line = f"-L{place.end_line}" if place.end_line > place.start_line else ""
        root = self.base if is_in_base else self.head
        return f"{root}/{path}{query}#L{place.start_line}{last_line}"


def place_link(place: Place, links: Links | None) -> str:
    label = place_label(place)
    return (f"[{label}]({links.to(place)})" if links else label) + unit_text(place.unit)


def place_label(place: Place) -> str:
    return short_code(line_label(place))


def unit_text(unit: str) -> str:
    return f" in {short_code(unit)}" if unit else ""


def fact_text(fact: Fact, links: Links | None) -> str:
    """The start of a sentence. The wording is escaped too: it may hold a pattern's origin."""
    if links and fact.place:
        here = f"[here]({links.to(fact.place, is_in_base=fact.is_in_base)})"
    else:
        here = here_in_words(fact, place_label)
    return capitalised(replace(fact, wording=prose(fact.wording)).worded(short_code, here))
