"""Learning from commits. What mines takes and returns plain values, to run in a child process."""

from __future__ import annotations

import gc
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pygit2

from bot.engine.change.pull_request import PullRequest
from bot.engine.mining import is_only_layout, mine
from bot.engine.model.results import Options
from bot.engine.model.snapshot import Comparison
from bot.engine.syntax.project import Project
from bot.git.authorship import Authorship, Commit
from bot.git.history import Step, author_of, steps_in
from bot.git.objects import Objects
from bot.git.repository import commit_named, compare_commits, open_repository
from bot.languages import all_languages
from rules_store.merging import canonical_id
from rules_store.record import Instance, Landing, PatternRecord

COMMITS_IN_A_BATCH = 40  # the most that an interruption loses; about a second's work
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_NOBODYS = Authorship()


@dataclass
class Mined:
    """`commits` and `records` are what `HistoryStore.keep` and `keep_merge` take."""

    commits: list[str] = field(default_factory=list)
    records: list[PatternRecord] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # commit -> cause; tried again next time


@dataclass(frozen=True)
class Merge:
    """A merged pull request."""

    number: int
    commit: str  # on the base branch: the merge, the squash, or the last one rebased
    before: str  # a commit from which `commit` differs by this pull request alone
    own_commits: tuple[str, ...] = ()  # its others on that branch, which history must not recount


def collect_seldom() -> None:
    """For a process that mines: syntax trees are cyclic, and live for a whole commit."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def batches_to_mine(
    repo: Path, revisions: str, mined: Collection[str], latest: int | None = None
) -> list[list[Step]]:
    """Oldest first. With `latest`, only among that many of the newest commits."""
    steps = [s for s in steps_in(open_repository(repo), revisions, latest) if s.commit not in mined]
    return [steps[at : at + COMMITS_IN_A_BATCH] for at in range(0, len(steps), COMMITS_IN_A_BATCH)]


def mine_commits(repo: Path, steps: Sequence[Step], project: str, options: Options) -> Mined:
    objects, mined = Objects(open_repository(repo)), Mined()
    for step in steps:
        _mine_into(mined, objects, step, project, options)
    return mined


def mine_merge(
    repo: Path, merge: Merge, project: str, options: Options, authorship: Authorship = _NOBODYS
) -> Mined:
    """What a pull request's authors landed, as one change, however it was merged."""
    repository, mined = open_repository(repo), Mined()
    time = commit_named(repository, merge.commit).commit_time
    step = Step(merge.commit, merge.before, time, merge.number)
    _mine_into(mined, Objects(repository), step, project, options, authorship)
    mined.commits += merge.own_commits if mined.commits else ()
    return mined


def _mine_into(
    mined: Mined,
    objects: Objects,
    step: Step,
    project: str,
    options: Options,
    authorship: Authorship | None = None,
) -> None:
    """The App's own edits are no instances: a pattern must not vouch for itself."""
    repository = objects.repository
    try:
        parent, commit = (repository[id].peel(pygit2.Commit) for id in (step.parent, step.commit))
        comparison = compare_commits(repository, parent, commit, objects)
        message = commit.raw_message.decode(errors="replace")
        if authorship:
            comparison = authorship.added_to(comparison, repository)
        if authorship or not Commit(step.commit, message, (step.parent,)).is_the_apps:
            author, time = author_of(commit)
            made_in = Instance(project, step.commit, time, author)
            mined.records += records_in(comparison, step, made_in, options)
    except Exception as error:  # a missing object, say: one commit must not block the rest
        mined.unread[step.commit] = f"{type(error).__name__}: {error}"
    else:
        mined.commits.append(step.commit)


def records_in(
    comparison: Comparison, step: Step, made_in: Instance, options: Options
) -> list[PatternRecord]:
    languages = [e for e in all_languages() if e.name in (options.languages or (e.name,))]
    base, head = Project(comparison.base, languages), Project(comparison.head, languages)
    changes = [each for each in comparison.changes if not is_only_layout(each, base, head)]
    authored = Project(comparison.authored, languages) if comparison.authored else None
    commit = PullRequest(base, head, changes, options, authored)
    records: list[PatternRecord] = []
    with commit.guarded():
        records += mine(commit, Landing(step.commit, step.time, 0, step.pull_number), made_in)
    return _one_for_each_change(records)


def _one_for_each_change(records: Sequence[PatternRecord]) -> list[PatternRecord]:
    """Edits that were grouped apart may still have the same templates."""
    by_change: dict[str, PatternRecord] = {}
    for record in records:
        first = by_change.setdefault(change := canonical_id(record), record)
        if first is not record:
            instances = (
                *first.instances,
                *(e for e in record.instances if e not in first.instances),
            )
            landing = replace(first.landings[0], count=len(instances))
            by_change[change] = replace(first, instances=instances, landings=(landing,))
    return list(by_change.values())
