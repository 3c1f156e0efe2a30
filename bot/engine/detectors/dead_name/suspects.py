"""A name that left the changed lines, and what would show that it is still alive."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property

from bot.engine.detectors.broken_use.uses import whole_of
from bot.engine.detectors.dead_name.grounds import (
    Ground,
    declares_flag,
    ground_at,
    is_foreign,
)
from bot.engine.detectors.dead_name.purposes import (
    is_any_test,
    is_first_catalogue,
    is_main_program,
    is_of_a_tool,
    is_stub,
)
from bot.engine.detectors.dead_name.removals import Removal
from bot.engine.detectors.dead_name.sites import Site, Use
from bot.engine.detectors.dead_name.spellings import is_alike, is_compound, parts_of
from bot.engine.symbols import names
from bot.engine.syntax.paths import is_program

_SHORTEST_NAME = 3
_LINES_OF_A_SWEEP = 3
_WORDS_OF_A_LONG_NAME = 4
_SHARED_VARIABLE = re.compile(  # which the system, a runtime or a cloud's library reads as well
    r"(NODE|NPM|AWS|GH|GIT|SSL|XDG|LC|LD|JAVA|CARGO|RUST|PIP|OTEL)_\w+"
    r"|PYTHON[A-Z]+|GO(OS|ARCH|PATH|FLAGS|PROXY)|[A-Z]+_PROXY|(NO|FORCE)_COLOR|VIRTUAL_ENV"
    r"|(DJANGO|FLASK)_(SETTINGS_MODULE|APP|ENV|DEBUG)"
    r"|GITHUB_(TOKEN|SHA|REF|ACTIONS)|PATH|HOME|USER|LANG|TERM|SHELL|EDITOR|TMPDIR|DEBUG|PORT"
)
_EXPANDS = re.compile(r"\$[{(]?$|\benv\.$")
_READS_SETTING = re.compile(r"(?i)(config|conf|cfg|settings|options|opts)\.$")


@dataclass(frozen=True)
class Suspect:
    removal: Removal
    ground: Ground
    witness: Site  # in the base

    @staticmethod
    def of(removal: Removal) -> Suspect | None:
        name = removal.name
        if len(name) < _SHORTEST_NAME or name.endswith("__") or _SHARED_VARIABLE.fullmatch(name):
            return None
        if not removal.sites:
            return None
        for site in removal.sites:
            if site.use is Use.KEY and is_first_catalogue(site.file.path):
                return Suspect(removal, Ground.SET, site)
        each = (Suspect(removal, ground_at(s, bool(removal.new)), s) for s in removal.sites)
        strongest = min(each, key=lambda suspect: suspect.ground)
        is_borrowed = strongest.ground is Ground.DEFINED and any(map(is_foreign, removal.sites))
        return None if is_borrowed else strongest

    @property
    def name(self) -> str:
        return self.removal.name

    @property
    def new(self) -> str:
        return self.removal.new

    @property
    def home(self) -> str:
        return self.witness.file.path

    @cached_property
    def is_compound(self) -> bool:
        return is_compound(self.name)

    @cached_property
    def is_respelt(self) -> bool:
        return bool(self.new) and is_alike(self.name, self.new)

    @property
    def is_repeated(self) -> bool:
        renaming = self.removal.renaming
        return renaming is not None and renaming.count >= _LINES_OF_A_SWEEP

    @cached_property
    def is_flag(self) -> bool:
        return any(map(declares_flag, self.removal.sites))

    @property
    def is_variable(self) -> bool:
        """Of the environment, or a setting that is written like one."""
        return self.name.isupper() and self.ground in (Ground.READ, Ground.SET)

    @property
    def is_message(self) -> bool:
        """The key of one, from which its translations are made."""
        return self.ground is Ground.SET and is_first_catalogue(self.home)

    @cached_property
    def is_option(self) -> bool:
        """Whether the code passed it as a keyword, or read it from its settings."""
        sites = (each for each in self.removal.sites if is_main_program(each.file.path))
        return any(each.use is Use.LABEL or _READS_SETTING.search(each.before) for each in sites)

    @cached_property
    def is_swept(self) -> bool:
        """Whether it is a key that was renamed so plainly that its other places were meant too."""
        if not self.new or self.ground not in (Ground.READ, Ground.TAKEN, Ground.SET):
            return False
        if self.ground is Ground.SET and is_of_a_tool(self.home):
            return False
        if self.ground is Ground.TAKEN and not self.is_compound:
            return False
        if self.new.lower() == self.name.lower() and ("-" in self.name or not self.is_compound):
            return False  # as with a header, either case may do
        is_unmistakable = self.is_variable or len(parts_of(self.name)) >= _WORDS_OF_A_LONG_NAME
        is_narrowed = self.new.startswith(self.name)
        return self.is_repeated or (self.is_respelt and is_unmistakable and not is_narrowed)

    @property
    def is_corrected(self) -> bool:
        """Whether a name that no code owned was shown to be written otherwise now."""
        if not self.is_respelt or (is_any_test(self.home) and not self.is_repeated):
            return False
        if not re.search("[.:]", self.name):
            return self.new.lower() != self.name.lower()
        # Of a dotted name, only a module or a key: one call may be changed for reasons of its own.
        sites = (each for each in self.removal.sites if is_main_program(each.file.path))
        return self.is_repeated and any(
            each.use is Use.STRING or re.match(r"\s*(from|import) $", each.before) for each in sites
        )

    def is_kept_alive_by(self, site: Site) -> bool:
        path, ground = site.file.path, self.ground
        match site.use:
            case Use.PROSE:
                return False
            case Use.KEY if self.is_message:
                return is_first_catalogue(path)
            case Use.KEY:
                return ground is Ground.SET and not self.is_swept
            case Use.VALUE:
                is_read = _EXPANDS.search(site.before) and self.name not in site.before
                return bool(is_read) and self.name.isupper() and ground is not Ground.SET
            case _ if is_stub(path):
                is_type = re.search(r"\b(interface|type) $", site.before) is not None
                return ground > Ground.TAKEN or is_type or is_stub(self.home)
            case Use.STRING:
                is_peer = is_main_program(path) or (
                    not is_main_program(self.home)
                    and is_program(self.home)
                    and ground <= Ground.READ
                )
                return is_peer and not self._is_referred_to_by(site)
            case Use.LABEL:
                is_option = ground in (Ground.READ, Ground.TAKEN) and self.is_respelt
                return not (self.is_swept or (is_option and not is_main_program(path)))
            case Use.CODE:
                return not self._is_used_by(site)
        return True

    def is_broken_at(self, code: Site) -> bool:
        """Whether the definition was renamed, and this use now leads nowhere."""
        leaf = code.leaf if self.new and self.ground is Ground.DEFINED else None
        if leaf is None or code.use is not Use.CODE:
            return False
        target, language = names.target_of(whole_of(leaf)), leaf.source.language
        if target:
            return bool(target.missing)
        is_beside_new = bool(names.lookup(self.new, leaf)) and self.name not in language.builtins
        return is_beside_new and names.is_unbound(leaf)

    def _is_referred_to_by(self, string: Site) -> bool:
        """A string may own the name itself, as when a member is made by its name."""
        if self.ground is Ground.DEFINED:
            return self.is_compound and string.before.endswith((".", ":"))
        if self.ground is Ground.WRITTEN:
            return self.is_repeated
        is_nested_key = self.ground is Ground.SET and string.before.endswith(".")
        return self.is_swept or self.is_message or is_nested_key

    def _is_used_by(self, code: Site) -> bool:
        """False if the name could be another's."""
        if is_foreign(code) or self._is_imported_from_elsewhere(code):
            return False
        if self.ground is not Ground.DEFINED:
            return self.is_swept and not is_main_program(code.file.path)
        if self.is_broken_at(code):
            return True
        is_member = code.before.endswith(".")
        if self.is_compound and self.is_respelt and (is_member or code.leaf is None):
            return True
        # With no such sign, it may now come from a library, a base class or the platform.
        if code.leaf:
            symbol, language = names.symbol_of(code.leaf), code.leaf.source.language
            found = language.locate(symbol, code.leaf.source.project) if symbol else None
            return not is_member and found is not None and found[0] == self.home
        receiver = re.split(r"\W", code.before[:-1])[-1].encode() if is_member else b"?"
        is_package = b"\npackage %s\n" % receiver in b"\n" + self.witness.file.text.replace(
            b"\r", b""
        )
        return self.is_compound and (is_package or bool(self.new and not is_member))

    def _is_imported_from_elsewhere(self, code: Site) -> bool:
        """In a file that is not parsed, an import is the project's if it names the right file."""
        if code.leaf or not re.match(r"\s*(import|use) ", code.before):
            return False
        stem = posixpath.basename(self.home).partition(".")[0]
        return stem not in re.findall(r"\w+", code.before + code.after)
