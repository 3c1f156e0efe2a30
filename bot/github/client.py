"""Reads and writes one repository through GitHub's REST API."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from http import HTTPStatus
from typing import Any, assert_never

import gidgethub
import structlog

from bot.github.actions import Action, CreateCheckRun, CreateReview, EditReview, Suggestion
from bot.github.api import Api
from bot.github.facts import Posted, PostedReview, PullCommits, PullRequest, Repository

CHECK_NAME = "Superpattern"

log = structlog.get_logger()


@dataclass(frozen=True)
class AppIdentity:
    id: int
    login: str


class RepositoryClient:
    def __init__(self, api: Api, token: str, repository: Repository, app: AppIdentity) -> None:
        self.repository = repository
        self.token = token
        self._api = api
        self._app = app
        self._root = f"/repos/{repository.owner}/{repository.name}"

    async def pull_request(self, number: int) -> PullRequest:
        pull = await self._api.getitem(f"{self._root}/pulls/{number}")
        return PullRequest(
            number=number,
            is_open=pull["state"] == "open",
            is_draft=pull.get("draft", False),
            base_branch=pull["base"]["ref"],
            head=pull["head"]["sha"],
        )

    async def commits_of(self, pull: PullRequest) -> PullCommits:
        """Against the base branch's tip: the pull request's own `base.sha` can be stale."""
        compared = await self._api.getitem(
            self._root + "/compare/{base}...{head}?per_page=1",
            {"base": pull.base_branch, "head": pull.head},
        )
        merge_base = compared["merge_base_commit"]["sha"]
        return PullCommits(self.repository.html_url, pull.number, merge_base, pull.head)

    async def patches(self, number: int) -> dict[str, str]:
        """By path. Binary and very large files have none."""
        files = self._api.getiter(f"{self._root}/pulls/{number}/files?per_page=100")
        return {file["filename"]: file["patch"] async for file in files if "patch" in file}

    async def posted(self, commits: PullCommits) -> Posted:
        """Only the App's own: anyone can copy a marker into a review of theirs."""
        reviews = [
            PostedReview(review["id"], review["html_url"], review["body"])
            async for review in self._api.getiter(
                f"{self._root}/pulls/{commits.pull_number}/reviews?per_page=100"
            )
            if review["user"] and review["user"]["login"] == self._app.login
        ]
        check_runs = self._api.getiter(
            f"{self._root}/commits/{commits.head}/check-runs"
            f"?check_name={CHECK_NAME}&app_id={self._app.id}&filter=all&per_page=100",
            iterable_key="check_runs",
        )
        return Posted(tuple(reviews), frozenset([run["external_id"] async for run in check_runs]))

    async def perform(self, pull_number: int, action: Action) -> None:
        reviews_url = f"{self._root}/pulls/{pull_number}/reviews"
        match action:
            case CreateReview():
                await self._create_review(reviews_url, action)
            case EditReview():
                await self._api.put(f"{reviews_url}/{action.review_id}", data={"body": action.body})
            case CreateCheckRun():
                await self._api.post(f"{self._root}/check-runs", data=_check_run_data(action))
            case _:
                assert_never(action)

    async def _create_review(self, url: str, review: CreateReview) -> None:
        data = {
            "commit_id": review.commit_id,
            "event": "COMMENT",
            "body": review.body,
            "comments": [_comment_data(suggestion) for suggestion in review.suggestions],
        }
        try:
            await self._api.post(url, data=data)
        except gidgethub.BadRequest as error:
            if error.status_code != HTTPStatus.UNPROCESSABLE_ENTITY or not review.suggestions:
                raise
            # One bad anchor rejects the whole review, and GitHub does not say which.
            log.warning("suggestions refused; posting the review without them")
            await self._create_review(url, replace(review, suggestions=()))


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
        "output": {
            "title": run.title,
            "summary": run.summary,
            "annotations": [asdict(annotation) for annotation in run.annotations],
        },
    }
