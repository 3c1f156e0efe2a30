"""GitHub's REST API, as far as the App uses it: pull requests, reviews and checks."""

from __future__ import annotations

from collections.abc import Mapping

import pygit2
from aiohttp import web

from bot.sandbox import bodies
from bot.sandbox.hosting import JsonObject
from bot.sandbox.paging import page_of
from bot.sandbox.refusals import not_found, refusal, unprocessable
from bot.sandbox.site import PULL_ROUTE, REPOSITORY_ROUTE, Site, commit_json

_MOST_FILES_LISTED = 3000
_MOST_PATCH_LINES = 20_000
_SLOW_DIFF = "Server Error: Sorry, this diff is taking too long to generate."


class RestApi:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._app = site.app

    def routes(self) -> list[web.RouteDef]:
        repository, pull = REPOSITORY_ROUTE, PULL_ROUTE
        return [
            web.get(repository, self._get_repository),
            web.get(repository + "/compare/{range:.+}", self._compare),
            web.get(repository + "/commits/{commit}/check-runs", self._list_check_runs),
            web.post(repository + "/check-runs", self._create_check_run),
            web.get(repository + "/collaborators/{login}/permission", self._get_permission),
            web.get(repository + "/pulls", self._list_pulls),
            web.get(pull, self._get_pull),
            web.get(pull + "/files", self._list_files),
            web.post(pull + "/reviews", self._create_review),
            web.put(pull + r"/reviews/{id:\d+}", self._edit_review),
        ]

    async def _get_repository(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "metadata", "read")
        return web.json_response(self._site.repository_json(repository))

    async def _compare(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "contents", "read")
        if repository.is_diff_too_large:
            raise refusal(web.HTTPInternalServerError, _SLOW_DIFF)
        base_name, _, head_name = request.match_info["range"].partition("...")
        base, head = repository.resolve(base_name), repository.resolve(head_name)
        if not (base and head and (merge_base := repository.merge_base(base, head))):
            raise not_found()
        ahead = repository.commits_between(base, head)
        size = min(int(request.query.get("per_page", 30)), 100)
        start = (int(request.query.get("page", 1)) - 1) * size
        return web.json_response(
            {
                "base_commit": {"sha": base},
                "merge_base_commit": {"sha": merge_base},
                "ahead_by": len(ahead),
                "behind_by": len(repository.commits_between(head, base)),
                "commits": list(map(commit_json, ahead[start : start + size])),
            }
        )

    async def _list_check_runs(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "checks", "read")
        runs = [
            run
            for run in reversed(self._site.as_listed(repository.check_runs))
            if run["head_sha"] == request.match_info["commit"]
            and request.query.get("check_name") in (None, run["name"])
            and request.query.get("app_id") in (None, str(run["app"]["id"]))
        ]
        if request.query.get("filter") != "all":
            runs = list({run["name"]: run for run in reversed(runs)}.values())
        return page_of(request, list(map(check_run_json, runs)), under="check_runs")

    async def _create_check_run(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "checks", "write")
        new = await bodies.read_body(request, bodies.NewCheckRun)
        if not repository.resolve(new.head_sha):
            raise unprocessable(f"No commit found for SHA: {new.head_sha}")
        run = {"id": next(self._site.ids), "app": {"id": self._app.id}, **new.model_dump()}
        repository.check_runs.append(run)
        self._site.note_write(run)
        return web.json_response(check_run_json(run), status=201)

    async def _get_permission(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "metadata", "read")
        role = repository.permissions.get(request.match_info["login"], "read")
        permission = {"maintain": "write", "triage": "read"}.get(role, role)
        return web.json_response({"permission": permission, "role_name": role})

    async def _list_pulls(self, request: web.Request) -> web.Response:
        repository = self._site.repository_for(request, "pull_requests", "read")
        owner, colon, branch = request.query.get("head", "").partition(":")
        pulls = [
            {"number": pull.number, "state": pull.state}
            for pull in reversed(repository.pulls.values())
            if request.query.get("state", "open") in ("all", pull.state)
            and request.query.get("base") in (None, pull.base_branch)
            # GitHub drops a `head` filter that names no owner.
            and (
                not colon
                or (owner, branch, False) == (repository.owner, pull.head_branch, pull.from_fork)
            )
        ]
        return page_of(request, pulls)

    async def _get_pull(self, request: web.Request) -> web.Response:
        return web.json_response(self._site.pull_as_read(*self._site.pull_for(request, "read")))

    async def _list_files(self, request: web.Request) -> web.Response:
        repository, pull = self._site.pull_for(request, "read")
        if repository.is_diff_too_large:
            raise unprocessable(_SLOW_DIFF)
        files = [
            {"filename": path, **({"patch": text} if (text := _patch_text(patch)) else {})}
            for path, patch in repository.patches(pull).items()
        ]
        return page_of(request, files[:_MOST_FILES_LISTED])

    async def _create_review(self, request: web.Request) -> web.Response:
        repository, pull = self._site.pull_for(request, "write")
        new = await bodies.read_body(request, bodies.NewReview)
        if any(review["state"] == "PENDING" for review in pull.reviews):
            raise unprocessable("User can only have one pending review per pull request")
        if new.commit_id and not repository.has_commit(pull, new.commit_id):
            raise unprocessable("commit_id is not part of the pull request")
        patches = repository.patches(pull)
        for comment in new.comments:
            _require_anchor(comment, patches)
        pull_url = self._site.pull_json(repository, pull)["html_url"]
        state = "COMMENTED" if new.event == "COMMENT" else new.event or "PENDING"
        review = self._site.new_post(
            self._app.login, new.body, state=state, commit_id=new.commit_id or pull.head
        )
        review["html_url"] = f"{pull_url}#pullrequestreview-{review['id']}"
        pull.reviews.append(review)
        pull.comments += [
            self._site.new_comment(
                self._app.login, pull_request_review_id=review["id"], **each.model_dump()
            )
            for each in new.comments
        ]
        return web.json_response(review)

    async def _edit_review(self, request: web.Request) -> web.Response:
        _, pull = self._site.pull_for(request, "write")
        edit = await bodies.read_body(request, bodies.Text)
        for review in pull.reviews:
            if review["id"] == int(request.match_info["id"]):
                review["body"] = edit.body
                self._site.note_write(review)
                return web.json_response(review)
        raise not_found()


def check_run_json(run: JsonObject) -> JsonObject:
    """As GitHub gives it back: without its buttons and annotations."""
    return {key: value for key, value in run.items() if key not in ("actions", "output")}


def _patch_text(patch: pygit2.Patch) -> str:
    """From the first hunk on. Empty for a binary or very large file."""
    _, at_signs, hunks = (patch.text or "").partition("\n@@")
    text = (at_signs + hunks).strip("\n")
    return text if text.count("\n") < _MOST_PATCH_LINES else ""


def _require_anchor(comment: bodies.InlineComment, patches: Mapping[str, pygit2.Patch]) -> None:
    patch = patches.get(comment.path)
    if patch is None or not _patch_text(patch):
        raise unprocessable("Path could not be resolved")
    ends = [(comment.side, comment.line)]
    if comment.start_side and comment.start_line:
        ends.append((comment.start_side, comment.start_line))
    for hunk in patch.hunks:
        lines = {
            "LEFT": range(hunk.old_start, hunk.old_start + hunk.old_lines),
            "RIGHT": range(hunk.new_start, hunk.new_start + hunk.new_lines),
        }
        if all(line in lines[side] for side, line in ends):
            return
    raise unprocessable("Line could not be resolved")
