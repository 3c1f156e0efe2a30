"""Which webhook events call for which job."""

from __future__ import annotations

from gidgethub.sansio import Event
from pydantic import BaseModel

from rules_store.inbox import Delivery

REVIEW_JOB = "review"
_ACTIONS_THAT_CHANGE_THE_CODE = ("opened", "reopened", "synchronize", "ready_for_review")


class _Identified(BaseModel):
    id: int


class _Changes(BaseModel):
    base: object = None


class _PullRequestAction(BaseModel):
    action: str
    changes: _Changes | None = None

    @property
    def calls_for_review(self) -> bool:
        # `edited` also fires for the title and the description.
        has_new_base = self.action == "edited" and bool(self.changes and self.changes.base)
        return has_new_base or self.action in _ACTIONS_THAT_CHANGE_THE_CODE


class _PullRequestIds(BaseModel):
    number: int
    installation: _Identified
    repository: _Identified


def delivery_for(event: Event, now: float) -> Delivery | None:
    """None if there is nothing to do. Raises pydantic's ValidationError on a malformed payload."""
    if event.event != "pull_request":
        return None
    if not _PullRequestAction.model_validate(event.data).calls_for_review:
        return None
    ids = _PullRequestIds.model_validate(event.data)
    return Delivery(
        event.delivery_id, REVIEW_JOB, ids.installation.id, ids.repository.id, ids.number, due=now
    )
