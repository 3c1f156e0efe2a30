"""The writes that the App can make on GitHub, as data. Field names follow the REST API."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Conclusion = Literal["success", "neutral", "failure", "skipped"]


@dataclass(frozen=True)
class Suggestion:
    path: str
    start_line: int
    end_line: int
    body: str


@dataclass(frozen=True)
class CreateReview:
    commit_id: str
    body: str
    suggestions: tuple[Suggestion, ...]


@dataclass(frozen=True)
class EditReview:
    review_id: int
    body: str


@dataclass(frozen=True)
class Annotation:
    path: str
    start_line: int
    end_line: int
    title: str
    message: str
    annotation_level: Literal["notice", "warning", "failure"] = "notice"


@dataclass(frozen=True)
class Button:
    label: str
    description: str
    identifier: str  # the command that it stands for


@dataclass(frozen=True)
class CreateCheckRun:
    head_sha: str
    external_id: str
    conclusion: Conclusion
    title: str
    summary: str
    annotations: tuple[Annotation, ...] = ()
    buttons: tuple[Button, ...] = ()


Action = CreateReview | EditReview | CreateCheckRun
