"""JavaScript, TypeScript and their JSX dialects, as one language."""

from __future__ import annotations

from bot.languages.javascript.complexity import decision_points
from bot.languages.javascript.contracts import Contracts
from bot.languages.javascript.forms import Forms
from bot.languages.javascript.modules import SUFFIXES, Modules
from bot.languages.javascript.scopes import Scopes
from bot.languages.javascript.trees import Trees
from bot.languages.javascript.writing import Writing


class JavaScript(Trees, Scopes, Modules, Contracts, Writing, Forms):
    name = "javascript"
    suffixes = SUFFIXES
    manifests = ("package.json",)
    decision_points = staticmethod(decision_points)


LANGUAGE = JavaScript()
