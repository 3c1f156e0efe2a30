"""Reviews and scans with what a repository knows. All of this runs in a child."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from bot.engine.model.results import Options, Review
from bot.git.authorship import Authorship
from bot.git.repository import commit_named, compare_commits, open_repository
from bot.git.snapshots import TreeSnapshot
from bot.knowledge.everyday import everyday_ids, is_mined
from bot.knowledge.pattern_files import Mistake, PatternFiles, pattern_files_in
from bot.knowledge.recall import applicable, words_changed_in
from bot.pipeline import review_commits, scan_commit
from rules_store.ancestry import Lineage
from rules_store.patterns import StoredPatterns
from rules_store.record import PatternRecord

MOST_MINED_IN_STATUS = 30


@dataclass(frozen=True)
class Knowledge:
    stored: StoredPatterns
    base: Lineage  # of the branch that it is wanted for
    written_at: str | None  # the default branch's tip, if that has pattern files

    @property
    def commits(self) -> list[str]:
        """Those that the clone must hold."""
        if not (self.stored.texts or self.written_at):
            return []
        return [self.base.tip, *filter(None, [self.written_at])]


@dataclass(frozen=True)
class Progress:
    migrations: list[PatternRecord]
    places_left: Counter[str]  # by id
    gaps: Review  # the scan, without its findings
    finished: int  # how many mined ones have no place left, and are not among the migrations
    older: int  # how many were not looked at


def review_with(
    repo: Path, base: str, head: str, known: Knowledge, options: Options, authorship: Authorship
) -> Review:
    records = written_patterns(repo, known.written_at).records
    if known.stored.texts:
        repository = open_repository(repo)
        ends = commit_named(repository, base), commit_named(repository, head)
        words = words_changed_in(compare_commits(repository, *ends))
        records += _learnt(repo, known, words.issuperset)
    target = known.base.tip if records and known.base.tip not in (base, head) else None
    return review_commits(repo, base, head, records, options, target, authorship)


def pattern_mistakes(repo: Path, commit: str) -> list[Mistake]:
    return written_patterns(repo, commit).mistakes


def progress_of(repo: Path, known: Knowledge, options: Options) -> Progress:
    """Of the patterns that people asked for, and of the latest that were mined and are trusted."""
    if not known.commits:
        return Progress([], Counter(), Review(), 0, 0)
    written = written_patterns(repo, known.written_at).records
    learnt = [each for each in _learnt(repo, known) if not each.needs_context]
    mined = sorted(filter(is_mined, learnt), key=_last_made, reverse=True)
    asked_for = [each for each in learnt if not is_mined(each)]
    by_id = {each.id: each for each in (*mined[:MOST_MINED_IN_STATUS], *asked_for, *written)}
    doubted = everyday_ids(list(by_id.values()), tree_at(repo, known.base.tip), options)
    trusted = [each for each in by_id.values() if each.id not in doubted]
    # A silenced pattern still has its places left; an ignored place is settled.
    options = replace(options, ignored=options.ignored.difference(by_id), with_fixes=False)
    scan = scan_commit(repo, known.base.tip, trusted, options)
    gaps = Review(skipped=scan.skipped, limits_hit=scan.limits_hit)
    left = Counter(finding.pattern_id for finding in scan.findings)
    shown = [each for each in trusted if left[each.id] or not is_mined(each)]
    return Progress(shown, left, gaps, len(trusted) - len(shown), len(mined[MOST_MINED_IN_STATUS:]))


def _last_made(record: PatternRecord) -> int:
    return max((each.time for each in record.landings), default=0)


def _learnt(
    repo: Path, known: Knowledge, could_occur: Callable[[Sequence[str]], bool] | None = None
) -> list[PatternRecord]:
    base_time = commit_named(open_repository(repo), known.base.tip).commit_time
    return applicable(known.stored.records(could_occur), known.base.includes, base_time)


@lru_cache(maxsize=1)
def written_patterns(repo: Path, commit: str | None) -> PatternFiles:
    return pattern_files_in(tree_at(repo, commit)) if commit else PatternFiles()


def tree_at(repo: Path, commit: str) -> TreeSnapshot:
    repository = open_repository(repo)
    return TreeSnapshot(repository, commit_named(repository, commit).tree)
