"""A review, with what its wording on the command line depends on."""

from __future__ import annotations

from dataclasses import dataclass

from bot.engine.model.results import Review


@dataclass(frozen=True)
class Printout:
    review: Review
    workdir: str | None = None  # with it, paths are given from the current folder
    scanned: int | None = None  # for a scan, how many patterns it looked for
    explains: bool = False
