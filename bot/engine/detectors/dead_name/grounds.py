"""In what way the project owned a name, as one of its places in the base shows."""

from __future__ import annotations

import re
from enum import IntEnum, auto

from bot.engine.detectors.broken_use.uses import whole_of
from bot.engine.detectors.dead_name.purposes import (
    is_main_program,
)
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.detectors.dead_name.spellings import is_compound
from bot.engine.symbols import names

_DECLARES_FLAG = re.compile(r"(?i)(argument|option|flag|\blong)\w*\b[^\[]*$|\bcase\b.*--$")
_OPENS_STRING = re.compile(r"""["'`](--|[\w.]+\.|-\w, --)?$""")
_CLOSES_STRING = re.compile(r"""\.?["'`,=]| [<\[]""")
_LOOKS_UP = re.compile(r"""([\w\])]\[|\(|\bcase |\w:)["'][\w.]*$""")
_FILE_NAME = re.compile(r"\.(json|ya?ml|toml|txt|md|cfg|ini|html|css|lock|xml|py|[cm]?[jt]s|sh)$")
_CLASS_PATH = re.compile(r"""["'](\w+\.){2,}[A-Z]\w*[a-z]\w*$""")


class Ground(IntEnum):
    """The strongest comes first."""

    DEFINED = auto()  # a function, class, constant or member
    READ = auto()  # a program's string: a key, a flag, a variable of the environment
    TAKEN = auto()  # a parameter, or a key of an object
    SET = auto()  # a key in a file of settings
    USED = auto()  # a local variable, or a name that may be a library's
    WRITTEN = auto()  # only in prose or in a value


def ground_at(site: Site, is_renamed: bool) -> Ground:
    is_main, is_chain = is_main_program(site.file.path), "." in site.text
    match site.use:
        case Use.DEFINITION if re.match(rf" = [\w.]+\.{re.escape(site.text)};?$", site.after):
            return Ground.USED  # a short name for another's
        case Use.DEFINITION if not is_chain:
            return Ground.DEFINED
        case Use.STRING if is_main and _is_own_string(site) and (is_renamed or _is_key(site)):
            return Ground.READ
        case Use.CODE if site.before.endswith("env.") and site.text.isupper():
            return Ground.READ
        case Use.LABEL if site.after.startswith("=") and not is_renamed:
            return Ground.USED  # a keyword, which may be a library's
        case Use.PARAMETER | Use.LABEL if is_main and not is_chain:
            return Ground.TAKEN
        case Use.KEY:
            return Ground.SET
        case Use.CODE | Use.LOCAL | Use.PARAMETER if not is_chain:
            return Ground.USED
    return Ground.WRITTEN


def _is_own_string(site: Site) -> bool:
    """A whole string or its end, but no file, module, or flag that is passed to another program."""
    if site.is_imported or _FILE_NAME.search(site.text):
        return False
    if _CLASS_PATH.search(site.before + site.text):
        return False
    if site.before.endswith(".") and not is_compound(site.text):
        return False
    if site.is_flag and not declares_flag(site):
        return False
    return bool(_OPENS_STRING.search(site.before) and _CLOSES_STRING.match(site.after))


def is_looked_up(string: Site) -> bool:
    return _LOOKS_UP.search(string.before) is not None


def _is_key(string: Site) -> bool:
    """Something is looked up or registered by it. A mere value may belong to any protocol."""
    is_stored = re.match(r"""["']\] ?=[^=]""", string.after)
    is_read = is_looked_up(string) or re.match(r"""["']:""", string.after)
    return bool(is_read and not is_stored) or declares_flag(string)


def declares_flag(site: Site) -> bool:
    above = site.file.line_at(max(site.file.line_start(site.start) - 1, 0)).decode().rstrip()
    opening = above if above.endswith("(") else ""
    return site.use is Use.STRING and _DECLARES_FLAG.search(opening + site.before) is not None


def module_of(code: Site) -> str:
    """From which it is imported, if that is known. One of the project starts with a dot."""
    symbol = names.symbol_of(whole_of(code.leaf)) if code.leaf else None
    return symbol[0] if symbol else ""


def is_foreign(site: Site) -> bool:
    return site.use is Use.CODE and module_of(site)[:1] not in ("", ".")
