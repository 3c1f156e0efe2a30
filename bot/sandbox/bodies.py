"""The request bodies that the stand-in takes, with GitHub's limits. Unknown keys are refused."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self, TypeVar

from aiohttp import web
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from bot.sandbox.refusals import unprocessable


def _within_byte_limit(text: str) -> str:
    if len(text.encode()) > 65_535:
        raise ValueError("exceeds a maximum bytesize of 65535")
    return text


Body = Annotated[str, Field(min_length=1, max_length=65_536)]
CheckText = Annotated[str, AfterValidator(_within_byte_limit)]
Line = Annotated[int, Field(ge=1)]
Sha = Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
Side = Literal["LEFT", "RIGHT"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class TokenRequest(_Strict):
    repository_ids: list[int] = Field(default=[], max_length=500)
    permissions: dict[str, Literal["read", "write"]] = {}


class InlineComment(_Strict):
    path: str
    body: Body
    line: Line
    side: Side = "RIGHT"
    start_line: Line | None = None
    start_side: Side | None = None

    @model_validator(mode="after")
    def _range_runs_forwards(self) -> Self:
        if self.start_line is not None and (self.start_line >= self.line or not self.start_side):
            raise ValueError("start_line must precede line, and needs start_side")
        return self


class NewReview(_Strict):
    body: Body
    commit_id: str | None = None
    event: Literal["COMMENT", "APPROVE", "REQUEST_CHANGES"] | None = None
    comments: list[InlineComment] = []


class Text(_Strict):
    body: Body


class CheckAnnotation(_Strict):
    path: str
    start_line: Line
    end_line: Line
    annotation_level: Literal["notice", "warning", "failure"]
    message: CheckText
    title: str = Field(default="", max_length=255)


class CheckOutput(_Strict):
    title: str
    summary: CheckText
    text: CheckText = ""
    annotations: list[CheckAnnotation] = Field(default=[], max_length=50)


class CheckAction(_Strict):
    label: str = Field(max_length=20)
    description: str = Field(max_length=40)
    identifier: str = Field(max_length=20)


class NewCheckRun(_Strict):
    name: str
    head_sha: Sha
    external_id: str = ""
    status: Literal["queued", "in_progress", "completed"] = "queued"
    conclusion: (
        Literal[
            "success", "neutral", "failure", "action_required", "cancelled", "skipped", "timed_out"
        ]
        | None
    ) = None
    output: CheckOutput | None = None
    actions: list[CheckAction] = Field(default=[], max_length=3)

    @model_validator(mode="after")
    def _conclusion_completes(self) -> Self:
        if self.conclusion:
            self.status = "completed"
        elif self.status == "completed":
            raise ValueError("a completed check run needs a conclusion")
        return self


class NewReaction(_Strict):
    content: Literal["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"]


class NewBlob(_Strict):
    content: str
    encoding: Literal["utf-8", "base64"] = "utf-8"


class TreeItem(_Strict):
    path: str
    mode: Literal["100644", "100755", "120000"]
    type: Literal["blob"]
    sha: Sha | None = None
    content: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.sha is None) == (self.content is None):
            raise ValueError("Must supply either tree.sha or tree.content")
        return self


class NewTree(_Strict):
    base_tree: Sha | None = None
    tree: list[TreeItem] = Field(min_length=1)


class NewCommit(_Strict):
    message: str
    tree: Sha
    parents: list[Sha] = []


class NewRef(_Strict):
    ref: str = Field(pattern="^refs/heads/.+")
    sha: Sha


class NewPull(_Strict):
    title: str = Field(min_length=1, max_length=256)
    head: str
    base: str
    body: Body


class Hook(_Strict):
    url: str
    active: bool = True


class Manifest(_Strict):
    name: str = Field(max_length=34)
    url: str
    description: str = ""
    hook_attributes: Hook
    redirect_url: str
    public: bool = False
    default_permissions: dict[str, Literal["read", "write"]]
    default_events: list[str]


class GraphQLRequest(_Strict):
    query: str
    variables: dict[str, Any] = {}


Model = TypeVar("Model", bound=BaseModel)


async def read_body(request: web.Request, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(await request.read() or b"{}")
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise unprocessable(*problems) from None
