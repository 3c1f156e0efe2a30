"""Turns new code into the fewest changed bytes, so that layout and comments stay as they are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from bot.engine.rewrite.rendering import Carried, Piece
from bot.engine.syntax.nodes import Role, Source
from bot.engine.syntax.splices import Splice

_TOKEN = rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(%b)|\w+|\S"""


def smallest_changes(
    source: Source, start: int, end: int, pieces: Sequence[Piece], *, layout_matters: bool
) -> list[Splice]:
    """Leaves as much carried code as possible where it is, and rewrites the gaps between."""
    carried = [
        p for p in pieces if isinstance(p, Carried) and not p.is_changed and start <= p.start
    ]
    spans = [(each.start, each.end) for each in carried]
    blocks = SequenceMatcher(None, spans, sorted(set(spans)), autojunk=False).get_matching_blocks()
    staying = {id(carried[i]) for at, _, size in blocks for i in range(at, at + size)}
    gaps, at, text = [], start, b""
    for piece in pieces:
        if isinstance(piece, Carried) and id(piece) in staying:
            gaps.append(Splice(at, piece.start, text))
            at, text = piece.end, b""
        else:
            text += piece.text if isinstance(piece, Carried) else piece
    gaps.append(Splice(at, end, text))
    changed = [gap for gap in gaps if gap.text != source.text[gap.start : gap.end]]
    return changed if layout_matters else list(filter(None, (_trimmed(g, source) for g in changed)))


def _trimmed(gap: Splice, source: Source) -> Splice | None:
    """Without the tokens that the old and the new text share at either end, and their layout."""
    old, new = source.text[gap.start : gap.end], gap.text
    lexer = re.compile(_TOKEN % source.language.comment.pattern, re.DOTALL)
    before, after = ([t for t in lexer.finditer(text) if not t[1]] for text in (old, new))
    ours, theirs = [token[0] for token in before], [token[0] for token in after]
    if (ours and ours == theirs) or _is_trailing_comma(gap, ours, theirs, source):
        return None
    most = min(len(ours), len(theirs))
    head = next((i for i in range(most) if ours[i] != theirs[i]), most)
    tail = next((i for i in range(most - head) if ours[-1 - i] != theirs[-1 - i]), most - head)
    old_start, new_start = (side[head - 1].end() if head else 0 for side in (before, after))
    if 0 < head < most - tail and ours[head - 1] in b"(,[{" and old[old_start:][:1].isspace():
        old_start, new_start = before[head].start(), after[head].start()
    old_end = before[-tail].start() if tail else len(old)
    new_end = after[-tail].start() if tail else len(new)
    return Splice(gap.start + old_start, gap.start + old_end, new[new_start:new_end])


def _is_trailing_comma(gap: Splice, ours: list[bytes], theirs: list[bytes], source: Source) -> bool:
    if theirs[:1] not in ([b")"], [b"]"], [b"}"]) or ours != [b",", *theirs]:
        return False
    listed = source.root.innermost_at(gap.start)
    # After a lone item in an index or in round brackets, a comma makes a tuple.
    items = len(listed.children) - (listed.role is Role.OTHER)
    return listed.role is Role.ARGUMENTS or items > 1
