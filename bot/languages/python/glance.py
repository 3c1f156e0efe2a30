"""Whether a file is worth parsing for a library's name, going by its import lines alone.

`error`, `Set` and `str` are in most files, and `socket.error`, `typing.Set` and `numpy.str` in few.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from functools import lru_cache

from bot.engine.syntax.language import Symbol
from bot.engine.syntax.nodes import words_in

_IMPORT = re.compile(rb"import(?=[ \t(*\\])\s*(\((?:#.*|[^)#])*\)|(?:\\\r?\n|.)*)")
_FROM = re.compile(rb"from[ \t]+([\w.]+)[ \t]+$")
_ITEM = re.compile(rb"\w+|\*")
_CHAIN_BACKWARDS = re.compile(rb"(?:\.[\s\\)]*\w+)+")
_FILES_REMEMBERED = 8_192


def may_name(content: bytes, symbol: Symbol) -> bool:
    """False only if no import of the file could lead to the symbol."""
    sources, word = _sources_of_names(content), symbol[-1].encode()
    starts = (b"*", word, *_receivers_of(word, content))
    return any(_may_lead_to(symbol, module) for name in starts for module in sources.get(name, ()))


@lru_cache(maxsize=_FILES_REMEMBERED)
def _sources_of_names(content: bytes) -> dict[bytes, list[Symbol]]:
    """For each word that follows an `import`, the modules that it is imported from."""
    sources = defaultdict(list)
    for statement in _IMPORT.finditer(content):
        line_start = content.rfind(b"\n", 0, statement.start()) + 1
        written = _FROM.search(content, line_start, statement.start())
        module = tuple(written[1].decode().split(".")) if written else ()
        for name in _ITEM.findall(statement[1]):
            sources[name].append(module)
    return sources


def _receivers_of(word: bytes, content: bytes) -> set[bytes]:
    """The names from which a chain of members that ends in the word could start."""
    found: set[bytes] = set()
    for member in re.finditer(rb"\.(?:\\?\r?\n\s*)?%b\b" % re.escape(word), content):
        backwards = content[max(member.start() - 120, 0) : member.start() + 1][::-1]
        chain = _CHAIN_BACKWARDS.match(backwards)
        found.update(words_in(chain[0][::-1]) if chain else ())
    return found


def _may_lead_to(symbol: Symbol, module: Symbol) -> bool:
    """Any module of the repository may pass the symbol on."""
    is_library = bool(module) and (module[0] == symbol[0] or module[0] in sys.stdlib_module_names)
    return not is_library or symbol[: len(module)] == module
