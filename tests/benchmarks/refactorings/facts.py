"""What a refactoring needs to know of a file, in any language. Offsets count bytes."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel


class Mention(BaseModel):
    name: str
    start: int
    # A `binding` gives the name another meaning, such as a parameter or a local variable.
    role: Literal["use", "import", "member", "string", "keyword", "key", "shorthand", "binding"]


class Definition(BaseModel):
    kind: Literal["function", "method", "class", "constant"]
    name: str
    start: int  # of the name
    end: int  # of the whole
    parameters: list[str] = []
    parameters_end: int | None = None  # where a required one can be added
    async_at: int | None = None  # where `async` can be put


class Caller(BaseModel):
    name: str  # empty for a callback
    async_at: int | None
    is_async: bool


class Call(BaseModel):
    name: str
    start: int
    end: int
    arguments_end: int
    has_arguments: bool
    keywords: dict[str, int] = {}
    is_operand: bool  # so that `await` needs brackets
    caller: Caller | None


class Import(BaseModel):
    """The text from `start` to `end` names the file `target`."""

    target: str
    start: int
    end: int


class Expression(BaseModel):
    start: int
    end: int
    variables: list[tuple[int, int]]  # the spans of its local names


class Facts(BaseModel):
    mentions: list[Mention] = []
    definitions: list[Definition] = []
    calls: list[Call] = []
    imports: list[Import] = []
    expressions: list[Expression] = []
    imports_at: int = 0  # where an import can be added
    helpers_at: int = 0  # and a function
