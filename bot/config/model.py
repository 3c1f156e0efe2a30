"""What the settings file may say. `python -m bot.config.model` prints its JSON Schema."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema

from bot.engine.model.results import Kind, Options
from bot.engine.syntax.paths import spec_of
from bot.knowledge.path_lists import as_in_gitignore
from bot.spelling import nearest
from rules_store.catalog import shipped_patterns


def _a_path(entry: str) -> str:
    as_in_gitignore([entry], chooses=False)
    return entry


def _a_kind_or_in_the_catalog(name: str) -> str:
    names = [*map(str, Kind), *(record.id for record in shipped_patterns())]
    if name not in names:
        raise ValueError(
            f"{name!r} is no kind of finding and no catalog entry; "
            f"the nearest is {nearest(name, names)!r}"
        )
    return name


PathPattern = Annotated[str, AfterValidator(_a_path)]
KindOrEntry = Annotated[str, AfterValidator(_a_kind_or_in_the_catalog)]
LanguageName = Literal["python", "javascript"]


class RepositorySettings(BaseModel):
    """The optional file .github/superpattern.yml."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, title="Superpattern settings"
    )

    include: tuple[PathPattern, ...] = ()
    """Review only these paths, written as in .gitignore. Empty means every path."""
    exclude: tuple[PathPattern, ...] = ()
    """Never review these paths, written as in .gitignore."""
    languages: tuple[LanguageName, ...] = ()
    """Empty means all. javascript covers TypeScript."""
    disable: tuple[KindOrEntry, ...] = ()
    """Kinds of finding, such as copy, and ids of catalog entries, to turn off."""
    review_drafts: bool = False
    """Review draft pull requests."""
    review_bots: bool = False
    """Review pull requests that bots open."""
    review_branch_merges: bool = False
    """Review pull requests that come from the default branch or another long-lived one."""
    long_lived_branches: tuple[str, ...] = (
        *("main", "master", "trunk", "develop", "dev", "next", "staging", "production"),
        *("stable", "stable/*", "release/*", "release-[0-9]*", "*.x"),
    )
    """Their names, with shell wildcards. The default branch always counts."""
    check_only: bool = False
    """Report in the check run alone, and comment only to answer a command."""
    post_hints: bool = False
    """Post a review for hints alone too, and show them unfolded. They never fail the check."""
    on_demand: bool = False
    """Review a pull request only once someone asks with /superpattern review."""
    max_places: Annotated[int, Field(ge=1, le=50)] | None = None
    """The most places that a review lists for one change. Unset: all of up to 15, otherwise 5."""
    fail_check: bool = False
    """Fail the check run when there are findings, or when the review is not complete."""

    @cached_property
    def options(self) -> Options:
        include = as_in_gitignore(self.include, chooses=True)
        exclude = as_in_gitignore(self.exclude, chooses=False)
        return Options(include, exclude, self.languages, frozenset(self.disable))

    @property
    def disabled_kinds(self) -> frozenset[str]:
        return frozenset(self.disable).intersection(Kind)

    def covers(self, path: str) -> bool:
        include, exclude = self.options.include, self.options.exclude
        is_included = not include or spec_of(include).match_file(path)
        return is_included and not spec_of(exclude).match_file(path)


def json_schema() -> dict[str, Any]:
    return {"$schema": GenerateJsonSchema.schema_dialect, **RepositorySettings.model_json_schema()}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
