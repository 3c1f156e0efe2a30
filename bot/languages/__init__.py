"""What differs by language. Each module or package here defines a `LANGUAGE`."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from bot.engine.syntax.language import Language


@cache
def all_languages() -> tuple[Language, ...]:
    return tuple(import_module(f"{__name__}.{m.name}").LANGUAGE for m in iter_modules(__path__))
