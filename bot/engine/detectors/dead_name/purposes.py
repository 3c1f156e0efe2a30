"""What a file is for, by its path."""

from __future__ import annotations

import re

from bot.engine.syntax.paths import is_program, is_test

_CATALOGUE = re.compile(r"(?i)(locale|i18n|lang|translation)\w*/|\.pot?$")
_FIRST_CATALOGUE = re.compile(r"(^|[/_.])en([-_]US)?(/[^/]+)?\.(json|ya?ml|toml|properties)$")
_SETTINGS_OF_A_TOOL = re.compile(
    r"(^|/)\.(?!env)|^[^/]+\.(toml|cfg|ini)$|(^|/)(package\.json|tsconfig[^/]*|Cargo\.toml|pyproject\.toml)$"
)
_ASIDE = re.compile(
    r"(?i)(^|/)_?(docs?|examples?|samples?|demos?|bench\w*)/|\.conf(ig)?\.\w+$|\.gradle|(^|/)\."
)
_TEST_CLASS = re.compile(r"Tests?\.\w+$|_tests?\.\w+$|(^|/)tests?\.\w+$")


def is_main_program(path: str) -> bool:
    """Code that gives a name its life: no test, example or stub."""
    return is_program(path) and not (is_any_test(path) or is_stub(path) or _ASIDE.search(path))


def is_stub(path: str) -> bool:
    return path.endswith((".pyi", ".d.ts", ".d.cts", ".d.mts"))


def is_any_test(path: str) -> bool:
    return is_test(path) or _TEST_CLASS.search(path) is not None


def is_first_catalogue(path: str) -> bool:
    """Of the messages from which the others are translated."""
    return _FIRST_CATALOGUE.search(path) is not None


def is_translation(path: str) -> bool:
    """Translations follow the code at their own pace."""
    return bool(_CATALOGUE.search(path)) and not (is_program(path) or is_first_catalogue(path))


def is_of_a_tool(path: str) -> bool:
    """Whether the file's keys are some tool's, and so no names of the project."""
    return _SETTINGS_OF_A_TOOL.search(path) is not None
