"""Python."""

from __future__ import annotations

from bot.languages.python.complexity import decision_points
from bot.languages.python.contracts import Contracts
from bot.languages.python.conventions import CONVENTIONS
from bot.languages.python.glance import may_name
from bot.languages.python.modules import Modules
from bot.languages.python.scopes import Scopes
from bot.languages.python.strictness import Strictness
from bot.languages.python.trees import Trees
from bot.languages.python.writing import Writing


class Python(Trees, Scopes, Modules, Contracts, Writing, Strictness):
    name = "python"
    suffixes = (".py", ".pyi")
    conventions = CONVENTIONS
    manifests = ("pyproject.toml", "setup.py")
    may_name = staticmethod(may_name)
    decision_points = staticmethod(decision_points)


LANGUAGE = Python()
