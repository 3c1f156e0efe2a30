"""Reads and writes one repository through GitHub's REST API."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from http import HTTPStatus
from typing import Any, assert_never

import gidgethub
import structlog

from bot.github.actions import Action, CreateCheckRun, CreateReview, EditReview, Suggestion
from bot.github.api import DIFF_FAILURES, Api, raising_refusals
from bot.github.branches import Branches
from bot.github.commits import Commits
from bot.github.conversation import Conversation
from bot.github.facts import PostedCheck, PostedReview, PullCommits, PullRequest, Repository
from bot.github.overview import Overview, read_overview, read_settings_files

CHECK_NAME = "Superpattern"
_TRIES_FOR_A_DIFF = 2

log = structlog.get_logger()


@dataclass(frozen=True)
class AppIdentity:
    id: int
    slug: str

    @property
    def login(self) -> str:
        return f"{self.slug}[bot]"


class RepositoryClient:
    def __init__(
        self,
        api: Api,
        token: str,
        repository: Repository,
        app: AppIdentity,
        permission_cache: MutableMapping[tuple[int, str], bool],
    ) -> None:
        self.repository = repository
        self.token = token
        self.app = app
        self.branches = Branches(api, repository)
        self.commits = Commits(api, repository)
        self._api = api
        self._permission_cache = permission_cache
        self._root = repository.api_path

    @contextmanager
    def before_each_write(self, prepare: Callable[[], Awaitable[None]]) -> Iterator[None]:
        self._api.before_write.append(prepare)
        try:
            yield
        finally:
            self._api.before_write.remove(prepare)

    async def settings_files(self) -> dict[str, bytes | None]:
        return await read_settings_files(self._api, self.repository)

    def conversation(self, pull_number: int) -> Conversation:
        return Conversation(self._api, self.repository, pull_number)

    async def overview(self, pull_number: int) -> Overview:
        return await read_overview(self._api, self.repository, pull_number, self.app.slug)

    async def may_write(self, login: str) -> bool:
        key = (self.repository.id, login)
        if (allowed := self._permission_cache.get(key)) is None:
            url = self._root + "/collaborators/{login}/permission"
            found = await self._api.find(url, {"login": login})
            # On a public repository everyone has `read`.
            allowed = found is not None and found["permission"] in ("admin", "write")
            self._permission_cache[key] = allowed
        return allowed

    async def pull_request(self, number: int) -> PullRequest:
        pull = await self._api.getitem(f"{self._root}/pulls/{number}")
        return PullRequest(
            number=number,
            is_open=pull["state"] == "open",
            is_draft=pull.get("draft", False),
            base_branch=pull["base"]["ref"],
            head=pull["head"]["sha"],
            head_branch=pull["head"]["ref"],
            is_from_fork=(pull["head"]["repo"] or {}).get("id") != self.repository.id,
            author=pull["user"]["login"],
            author_is_bot=pull["user"]["type"] == "Bot",
            # Before the merge, this field names a trial merge.
            merge_commit=pull["merge_commit_sha"] if pull["merged"] else None,
            stale_base=pull["base"]["sha"],
            title=pull["title"],
            description=pull["body"] or "",
        )

    async def commits_of(self, pull: PullRequest) -> PullCommits:
        return await self.commits.of_pull(pull, await self._base_of(pull))

    async def _base_of(self, pull: PullRequest) -> str:
        """The base branch's tip; or once that holds the pull request, a commit from before."""
        if pull.merge_commit is None:
            return pull.base_branch
        if pull.merge_commit == pull.head:  # a fast-forward leaves no other trace of the base
            return pull.stale_base
        merge = await self._api.getitem(f"{self._root}/git/commits/{pull.merge_commit}")
        return str(merge["parents"][0]["sha"])

    async def patches(self, number: int, paths: Collection[str]) -> dict[str, str]:
        """Of those paths. Unchanged, binary and very large files have none, nor has a huge diff."""
        for _ in range(_TRIES_FOR_A_DIFF):
            with suppress(*DIFF_FAILURES), raising_refusals():
                return await self._patches(number, set(paths))
        log.warning("no diff from GitHub; reviewing without suggestions")
        return {}

    async def _patches(self, number: int, wanted: set[str]) -> dict[str, str]:
        patches = {}
        files = self._api.getiter(f"{self._root}/pulls/{number}/files?per_page=100")
        while wanted and (file := await anext(files, None)):
            if file["filename"] in wanted and "patch" in file:
                patches[file["filename"]] = file["patch"]
            wanted.discard(file["filename"])
        return patches

    async def check_runs(self, commit: str) -> list[PostedCheck]:
        """The App's own, oldest first."""
        runs = self._api.getiter(
            f"{self._root}/commits/{commit}/check-runs"
            f"?check_name={CHECK_NAME}&app_id={self.app.id}&filter=all&per_page=100",
            iterable_key="check_runs",
        )
        return sorted([_posted_check(run) async for run in runs])

    async def perform(self, pull_number: int, action: Action) -> PostedReview | PostedCheck:
        reviews_url = f"{self._root}/pulls/{pull_number}/reviews"
        match action:
            case CreateReview():
                review = await self._create_review(reviews_url, action)
            case EditReview():
                url = f"{reviews_url}/{action.review_id}"
                review = await self._api.put(url, data={"body": action.body})
            case CreateCheckRun():
                url = f"{self._root}/check-runs"
                return _posted_check(await self._api.post(url, data=_check_run_data(action)))
            case _:
                assert_never(action)
        return PostedReview(review["id"], review["html_url"], action.body, review["node_id"])

    async def _create_review(self, url: str, review: CreateReview) -> Any:
        data = {
            "commit_id": review.commit_id,
            "event": "COMMENT",
            "body": review.body,
            "comments": [_comment_data(suggestion) for suggestion in review.suggestions],
        }
        try:
            return await self._api.post(url, data=data)
        except gidgethub.BadRequest as error:
            if error.status_code != HTTPStatus.UNPROCESSABLE_ENTITY or not review.suggestions:
                raise
            # One bad anchor rejects the whole review, and GitHub does not say which.
            log.warning("suggestions refused; posting the review without them")
            return await self._create_review(url, replace(review, suggestions=()))


def _posted_check(run: Any) -> PostedCheck:
    return PostedCheck(run["id"], run["head_sha"], run["external_id"] or "", run["conclusion"])


def _comment_data(suggestion: Suggestion) -> dict[str, Any]:
    comment = {
        "path": suggestion.path,
        "body": suggestion.body,
        "line": suggestion.end_line,
        "side": "RIGHT",
    }
    if suggestion.start_line < suggestion.end_line:
        comment |= {"start_line": suggestion.start_line, "start_side": "RIGHT"}
    return comment


def _check_run_data(run: CreateCheckRun) -> dict[str, Any]:
    return {
        "name": CHECK_NAME,
        "head_sha": run.head_sha,
        "external_id": run.external_id,
        "conclusion": run.conclusion,
        "actions": [asdict(button) for button in run.buttons],
        "output": {
            "title": run.title,
            "summary": run.summary,
            "annotations": [asdict(annotation) for annotation in run.annotations],
        },
    }
