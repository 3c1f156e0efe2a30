"""Reads R-CPatMiner's pattern pages, as HTML or as the text that a browser shows of them."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, replace

from rules_store.record import Instance

_MARKED = re.compile(r'<a id="change">([^<]*)')
_BREAKS = re.compile(r"(?i)</?(?:h3|div|pre|br)\b[^<>]*>")
_TAG = re.compile(r"<[^<>]*>")
_SHOWN_COMMENT = re.compile(r"(?m)(^[ \t]?|  )//")
_NUMBER = r"(?m)^[ \t]*{}:[ \t]*(\d{{1,9}})[ \t]*$"
INSTANCE_LABELS = {
    "Project Name": "project",
    "Commit Name": "commit",
    "Time": "time",
    "Author": "author",
    "File Name": "file",
    "Class Name": "class_name",
    "Method Name": "method",
}
ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}")


class Skipped(Exception):
    """A page that gives no pattern. The message is the reason, the same for all such pages."""


@dataclass(frozen=True)
class Page:
    commit: str
    path: str
    before: str
    after: str
    marked: tuple[str, ...]  # the code that the pattern consists of; the text form has lost it
    frequency: int
    non_data_size: int
    instances: tuple[Instance, ...]


def read_page(content: bytes) -> Page:
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
    is_html = "<h3>Before Change</h3>" in text
    marked = tuple(map(_unescaped, _MARKED.findall(text))) if is_html else ()
    if is_html:
        text = _unescaped(_TAG.sub("", _BREAKS.sub("\n", text)))
    heading, before, after, figures = _sections(text)
    if not is_html:
        before, after = (_SHOWN_COMMENT.sub(r"\1#", side) for side in (before, after))
    commit, path, *rest = [*heading.strip().partition("\n")[0].strip().split(","), ""]
    instances = _instances(figures)
    if len(rest) == 5 and re.fullmatch(r"\d{1,9}", rest[3]):
        shown = commit, path, rest[0], rest[1]
        places = [(each.commit, each.file, each.class_name, each.method) for each in instances]
        if shown in places:
            index = places.index(shown)
            instances[index] = replace(instances[index], line=int(rest[3]))
    frequency, size = (_number(name, figures) for name in ("Frequency", "Non-data size"))
    return Page(commit, path, before, after, marked, frequency, size, tuple(instances))


def _unescaped(text: str) -> str:
    """The miner wrote `#` and `'` as two broken entities."""
    plain = text.replace("&#47&#47", "#").replace("&quot", "'")
    return re.sub(r"&(?:lt|gt|amp);", lambda entity: html.unescape(entity[0]), plain)


def _sections(text: str) -> list[str]:
    sections = []
    for title in ("Before Change", "After Change", "(?:Italian Trulli|In pattern:.*)"):
        section, *rest = re.split(rf"(?m)^[ \t]*{title}[ \t]*$", text, maxsplit=1)
        if not rest:
            raise Skipped("not a pattern page")
        sections.append(section)
        text = rest[0]
    return [*sections, text]


def _number(name: str, figures: str) -> int:
    found = re.search(_NUMBER.format(name), figures)
    if found is None:
        raise Skipped("not a pattern page")
    return int(found[1])


def _instances(figures: str) -> list[Instance]:
    rows: list[dict[str, str]] = []
    for line in figures.split("\n"):
        label, _, value = (part.strip() for part in line.partition(":"))
        if label == "Project Name":
            rows.append({})
        if rows and label in INSTANCE_LABELS:
            is_address = "@" in value if label == "Author" else ADDRESS.search(value)
            rows[-1][INSTANCE_LABELS[label]] = "" if is_address else value
    return [Instance(**row, line=0) for row in rows]
