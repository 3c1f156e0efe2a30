"""What a name stands for in a snippet that does not say: `np`, or a module of the repository."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from bot.engine.syntax.language import Language
from bot.engine.syntax.project import Project
from bot.knowledge.snippets import imports_in

_FILES_ASKED = 5
_PYTHON = {
    **{name: f"import {name}" for name in sorted(sys.stdlib_module_names) if len(name) > 1},
    **{
        name: f"import {name}"
        for name in "cv2 keras numpy pandas pytest requests scipy six tensorflow torch yaml".split()  # noqa: SIM905
    },
    "F": "import torch.nn.functional as F",
    "K": "from keras import backend as K",
    "Path": "from pathlib import Path",
    "Variable": "from torch.autograd import Variable",
    "nn": "from torch import nn",
    "np": "import numpy as np",
    "nx": "import networkx as nx",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "tf": "import tensorflow as tf",
}
# Modules whose names are far more often variables.
_EVERYDAY_WORDS = (
    "array chunk cmd code copy email grp keyword numbers operator parser profile queue resource "
    "select signal site stat string symbol test token trace types wave"
)
_NODE = "assert child_process crypto events fs http https net os path querystring stream url util"
_CUSTOMS = {
    "python": {name: _PYTHON[name] for name in _PYTHON.keys() - _EVERYDAY_WORDS.split()},
    "javascript": {name: f"const {name} = require('{name}');" for name in _NODE.split()},
}

# Only for languages in which a name that the file does not bind is surely an error.
_DECLARATIONS = {"python": "{} = ..."}


def must_exist(name: str, language: Language) -> str:
    """Among a pattern's imports, this confines it to the places that already have the name."""
    return _DECLARATIONS.get(language.name, "").format(name)


class UsualImports:
    """The repository's own habit comes first, then the language's custom."""

    def __init__(self, project: Project | None = None) -> None:
        self._project = project
        self._found: dict[tuple[str, str], str | None] = {}

    def of(self, names: Iterable[str], language: Language) -> dict[str, str]:
        found = {}
        for name in names:
            if (key := (language.name, name)) not in self._found:
                customary = _CUSTOMS.get(language.name, {}).get(name)
                self._found[key] = self._in_repository(name, language) or customary
            if statement := self._found[key]:
                found[name] = statement
        return found

    def _in_repository(self, name: str, language: Language) -> str | None:
        if self._project is None or len(name) < 2:
            return None
        project, word = self._project, re.escape(name.encode())
        # Spares parsing the files that only use the word.
        importing = re.compile(
            rb"(?m)import\b[^\n]*\b%b\b|\b%b\b[^\n]*require\(|^\s+%b,$" % (word, word, word)
        )
        holders = project.paths_holding([name], language)
        likely = (path for path in holders if importing.search(project.snapshot.read(path) or b""))
        sources = project.sources(islice(likely, _FILES_ASKED))
        habits = Counter(line for each in sources for line in imports_in(each, [name]).values())
        return max(habits, key=habits.__getitem__, default=None)
