"""The fixes as a patch: to read, or as one shell command where the App cannot commit."""

from __future__ import annotations

import base64
import gzip
from collections.abc import Sequence

from bot.engine.model.results import FixedFile
from bot.engine.model.secrets import masked_patch
from bot.git.patch import patch_of
from bot.github.markdown import fenced, first_that_fit, folded, paragraphs, size_of, visible

_ROOM = 35_000
_MOST_UNFOLDED_LINES = 40
# No line of a patch, or of base64, can be this. In quotes, it also stops the shell's expansions.
_END = "END_OF_PATCH"
_BY_HAND = "run `superpattern check --fix` on the branch."


def patch_offer(files: Sequence[FixedFile]) -> str:
    patch = patch_of(files)
    if masked_patch(text := _text_of(patch)) != text:
        block, _ = diff_block(files, _ROOM)
        advice = f"The patch holds a secret, which is masked here: {_BY_HAND}"
        return paragraphs(advice, folded("Patch", block))
    if _survives_a_paste(patch) and size_of(command := _readable_command(patch)) <= _ROOM:
        preview = ""
    elif size_of(command := _packed_command(patch)) <= _ROOM:
        block, shown = diff_block(files, _ROOM - size_of(command))
        preview = folded("Patch", block) if shown == len(files) else ""
    else:
        return f"The patch is too long for a comment: {_BY_HAND}"
    return paragraphs(
        "Run this at the top of your checkout:",
        command if command.count("\n") <= _MOST_UNFOLDED_LINES else folded("Command", command),
        preview,
    )


def diff_block(files: Sequence[FixedFile], room: int) -> tuple[str, int]:
    """The patch for reading, and how many of the files it had room for."""
    patches = (visible(masked_patch(_text_of(patch_of([file]))), keep="\n\t") for file in files)
    shown = first_that_fit(patches, room)
    # The fence grows with the longest run of backticks in the code, and that takes room too.
    while size_of(block := fenced("".join(shown).removesuffix("\n"), "diff")) > room and shown:
        shown.pop()
    return block, len(shown)


def _text_of(patch: bytes) -> str:
    return patch.decode(errors="replace").replace("\r\n", "\n")


def _survives_a_paste(patch: bytes) -> bool:
    """A comment loses carriage returns and bytes that are not UTF-8, and a terminal eats tabs."""
    return patch.decode(errors="surrogateescape").replace("\n", "").isprintable()


def _readable_command(patch: bytes) -> str:
    return fenced(f"git apply <<'{_END}'\n{patch.decode()}{_END}", "sh")


def _packed_command(patch: bytes) -> str:
    packed = base64.encodebytes(gzip.compress(patch, mtime=0)).decode()
    return fenced(f"base64 -d <<'{_END}' | gunzip | git apply\n{packed}{_END}", "sh")
