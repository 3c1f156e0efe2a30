"""`superpattern learn`: mines a repository's history into the clone's store."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.cli.reviewing import add_repo_argument
from bot.config.lookup import options_in
from bot.errors import UserError
from bot.git.history import Step, project_name
from bot.git.repository import commit_named, open_repository
from bot.git.snapshots import TreeSnapshot
from bot.knowledge.learning import Mined, batches_to_mine, collect_seldom, mine_commits
from bot.knowledge.local import CloneStore
from rules_store.history import HistoryStore
from rules_store.storage import Storage

_EXIT_INTERRUPTED = 128 + signal.SIGINT
_RESUME = "Run it again to go on from there."


def add_arguments(parser: ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument(
        "range", nargs="?", default="HEAD", metavar="RANGE", help="REV or REV..REV; default: HEAD"
    )


def run(arguments: Namespace) -> int:
    repository = open_repository(arguments.repo)
    tip = commit_named(repository, arguments.range.rpartition("..")[2] or "HEAD")
    options = options_in(TreeSnapshot(repository, tip.tree))
    repo, store = Path(repository.path), CloneStore(repository)
    miner = partial(mine_commits, repo, project=project_name(repository), options=options)

    async def learn(storage: Storage) -> Mined:
        history = HistoryStore(storage, store.key)
        batches = batches_to_mine(repo, arguments.range, await history.mined_commits())
        return await _mine(batches, miner, history)

    known_before = {record.id for record in store.all()}
    try:
        mined = store.run(learn)
    except KeyboardInterrupt:
        print(f"Stopped; what was mined so far is kept. {_RESUME}", file=sys.stderr)
        return _EXIT_INTERRUPTED
    except BrokenProcessPool as error:
        raise UserError(f"a process that was mining died, perhaps of memory. {_RESUME}") from error
    for commit, cause in list(mined.unread.items())[:1]:
        print(f"Skipped {len(mined.unread):,}, such as {commit[:7]}: {cause}", file=sys.stderr)
    records = store.all()
    new = sum(record.id not in known_before for record in records)
    retired = sum(record.is_retired for record in records)
    print(
        f"Commits mined: {len(mined.commits):,}. "
        f"Patterns: {len(records):,} ({new:,} new, {retired:,} retired)."
    )
    return 0


async def _mine(
    batches: Sequence[Sequence[Step]],
    miner: Callable[[Sequence[Step]], Mined],
    history: HistoryStore,
) -> Mined:
    """Batches are kept in their order, so that the store does not depend on which was quicker."""
    done, console = Mined(), Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = progress.add_task("Mining commits", total=sum(map(len, batches)))
    pool = ProcessPoolExecutor(
        min(os.cpu_count() or 1, len(batches)) or 1,
        get_context("spawn"),
        initializer=_prepare_worker,
    )
    try:
        with progress:
            pending = deque(pool.submit(miner, batch) for batch in batches)
            while pending:
                mined = await asyncio.wrap_future(pending.popleft())
                await history.keep(mined.commits, mined.records)
                done.commits += mined.commits
                done.unread |= mined.unread
                progress.advance(task, len(mined.commits) + len(mined.unread))
    finally:
        pool.shutdown(cancel_futures=True)
    return done


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops it, after the batch at hand
    collect_seldom()
