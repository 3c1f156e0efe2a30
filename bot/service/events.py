"""Which webhook events call for which job."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from gidgethub.sansio import Event
from pydantic import BaseModel

from bot.github.commands import TRIGGER, addressed_lines
from bot.github.facts import pull_digest, pull_number_in
from bot.service.job import Job
from rules_store.inbox import Delivery, Request


class _Identified(BaseModel):
    id: int


class _User(BaseModel):
    login: str
    type: str


class _Numbered(BaseModel):
    number: int


class _End(BaseModel):
    ref: str
    sha: str


class _Pull(BaseModel):
    head: _End
    base: _End
    state: str
    draft: bool = False
    title: str
    body: str | None


class _PullChanged(_Numbered):
    pull_request: _Pull


class _Issue(_Numbered):
    pull_request: object = None


class _Comment(_Identified):
    body: str | None
    user: _User | None
    created_at: str
    in_reply_to_id: int | None = None


class _Changes(BaseModel):
    base: object = None
    title: object = None
    body: object = None


class _CheckRun(BaseModel):
    external_id: str | None


class _CheckSuite(BaseModel):
    head_sha: str


class _RequestedAction(BaseModel):
    identifier: Literal["fix", "follow-up"]


class _Installed(BaseModel):
    installation: _Identified


class _Origin(_Installed):
    repository: _Identified


class _InstallationChanged(BaseModel):
    repositories: list[_Identified] = []
    repositories_added: list[_Identified] = []
    repositories_removed: list[_Identified] = []


class _Edit(BaseModel):
    changes: _Changes | None = None


class _IssueCommented(BaseModel):
    issue: _Issue
    comment: _Comment


class _ThreadCommented(BaseModel):
    pull_request: _Numbered
    comment: _Comment


class _RunClicked(BaseModel):
    sender: _User
    check_run: _CheckRun
    requested_action: _RequestedAction | None = None


class _SuiteClicked(BaseModel):
    sender: _User
    check_suite: _CheckSuite


class _MergeGroup(BaseModel):
    head_sha: str
    head_ref: str


class _Queued(BaseModel):
    merge_group: _MergeGroup


class _Call(NamedTuple):
    job: Job
    pull_number: int
    request: Request | None = None
    commit: str = ""
    announced: str = ""


_RepositoryCalls = tuple[Job, Sequence[int]]  # one job for each of those repositories
_EVERY_REPOSITORY = (0,)  # that has data: these events need not list them


def _about_the_pull(job: Job, event: Event) -> _Call:
    data = _PullChanged.model_validate(event.data)
    pull, is_open = data.pull_request, data.pull_request.state == "open"
    state = pull.head.sha, pull.base.ref, is_open, pull.draft, pull.title, pull.body or ""
    return _Call(job, data.number, announced=pull_digest(*state))


def _review(event: Event) -> _Call:
    return _about_the_pull(Job.REVIEW, event)


def _review_if_it_matters(event: Event) -> _Call | None:
    """The title and the description say what the pull request is for."""
    changes = _Edit.model_validate(event.data).changes
    return _review(event) if changes and (changes.base or changes.title or changes.body) else None


def _close(event: Event) -> _Call:
    return _about_the_pull(Job.CLOSE, event)


def _conversation_comment(event: Event) -> _Call | None:
    data = _IssueCommented.model_validate(event.data)
    if not data.issue.pull_request:
        return None
    return _commented(data.issue.number, data.comment, thread_id=0)


def _thread_comment(event: Event) -> _Call | None:
    data = _ThreadCommented.model_validate(event.data)
    thread_id = data.comment.in_reply_to_id or data.comment.id
    return _commented(data.pull_request.number, data.comment, thread_id)


def _commented(pull_number: int, comment: _Comment, thread_id: int) -> _Call | None:
    if not comment.user or comment.user.type == "Bot":
        return None
    if not (text := addressed_lines(comment.body or "")):
        return None
    source: Literal["thread", "conversation"] = "thread" if thread_id else "conversation"
    request = Request(
        f"{source}-{comment.id}",
        comment.user.login,
        source,
        text,
        comment.id,
        thread_id,
        asked_at=comment.created_at,
    )
    return _Call(Job.ADMIT, pull_number, request)


def _check_run_clicked(event: Event) -> _Call | None:
    data = _RunClicked.model_validate(event.data)
    if (pull_number := pull_number_in(data.check_run.external_id or "")) is None:
        return None
    name = data.requested_action.identifier if data.requested_action else "review"
    request = Request(event.delivery_id, data.sender.login, "check", f"{TRIGGER} {name}")
    return _Call(Job.ADMIT, pull_number, request)


def _check_suite_clicked(event: Event) -> _Call:
    data = _SuiteClicked.model_validate(event.data)
    text, commit = f"{TRIGGER} review", data.check_suite.head_sha
    return _Call(
        Job.ADMIT, 0, Request(event.delivery_id, data.sender.login, "check", text, commit=commit)
    )


def _queued(event: Event) -> _Call | None:
    """Only the name of the queue's branch says which pull request it tries."""
    group = _Queued.model_validate(event.data).merge_group
    found = re.search(r"/pr-(\d+)-[0-9a-f]+$", group.head_ref)
    return _Call(Job.MERGE_QUEUE, int(found[1]), commit=group.head_sha) if found else None


_READERS: Mapping[tuple[str, str], Callable[[Event], _Call | None]] = {
    ("pull_request", "opened"): _review,
    ("pull_request", "reopened"): _review,
    ("pull_request", "synchronize"): _review,
    ("pull_request", "ready_for_review"): _review,
    ("pull_request", "edited"): _review_if_it_matters,
    ("pull_request", "closed"): _close,
    ("issue_comment", "created"): _conversation_comment,
    ("pull_request_review_comment", "created"): _thread_comment,
    ("check_run", "requested_action"): _check_run_clicked,
    ("check_run", "rerequested"): _check_run_clicked,
    ("check_suite", "rerequested"): _check_suite_clicked,
    ("merge_group", "checks_requested"): _queued,
}


def _learn_repositories(event: Event) -> _RepositoryCalls:
    data = _InstallationChanged.model_validate(event.data)
    return Job.LEARN, [each.id for each in (*data.repositories, *data.repositories_added)]


def _verify_removed(event: Event) -> _RepositoryCalls:
    data = _InstallationChanged.model_validate(event.data)
    return Job.VERIFY, [each.id for each in data.repositories_removed] or _EVERY_REPOSITORY


def _the_repository(event: Event) -> list[int]:
    return [_Origin.model_validate(event.data).repository.id]


_REPOSITORY_READERS: Mapping[tuple[str, str], Callable[[Event], _RepositoryCalls]] = {
    ("installation", "created"): _learn_repositories,
    ("installation", "unsuspend"): lambda _: (Job.LEARN, _EVERY_REPOSITORY),
    ("installation", "deleted"): lambda _: (Job.VERIFY, _EVERY_REPOSITORY),
    ("installation_repositories", "added"): _learn_repositories,
    ("installation_repositories", "removed"): _verify_removed,
    ("repository", "deleted"): lambda event: (Job.VERIFY, _the_repository(event)),
    ("repository", "transferred"): lambda event: (Job.LEARN, _the_repository(event)),
}


def may_call_for_a_job(event: str, action: str | None) -> bool:
    return (event, action) in _READERS or (event, action) in _REPOSITORY_READERS


def deliveries_for(event: Event, now: float) -> list[Delivery]:
    """Raises pydantic's ValidationError on a malformed payload."""
    kind, guid = (event.event, str(event.data.get("action"))), event.delivery_id
    if read_repositories := _REPOSITORY_READERS.get(kind):
        job, ids = read_repositories(event)
        installation = _Installed.model_validate(event.data).installation
        return [Delivery(f"{guid}/{id}", job.value, installation.id, id, 0, now) for id in ids]
    if kind not in _READERS or (call := _READERS[kind](event)) is None:
        return []
    origin = _Origin.model_validate(event.data)
    subject = origin.installation.id, origin.repository.id, call.pull_number
    delivery = Delivery(guid, call.job.value, *subject, now, call.request, commit=call.commit)
    return [replace(delivery, announced=call.announced, announced_at=now)]
