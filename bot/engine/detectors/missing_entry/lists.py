"""A word that joined the same company in several lists, and a list with all of that company.

A list is any row of words with the same signs between them: an array, a union, cases of a switch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.missing_entry.additions import (
    LACKING,
    MAY_NOT_BELONG,
    summary_of_addition,
)
from bot.engine.detectors.wording import Wording, plain, wording_of
from bot.engine.diff.corrections import Span
from bot.engine.model.results import Fact, Kind
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.tokens import Token, looks_like_import, texts_of, words_of

_WIDEST_STEP = 6  # tokens from one member to the next
_MOST_FOLLOWED = 10
_MOST_MENTIONS = 200
_MOST_LISTS = 3
_FEWEST_LETTERS = 3
_SEPARATORS = frozenset((b",", b"|", b'"', b"-", b"`", b"case"))


def lists_without_a_member(analysis: Analysis) -> Iterator[Outcome]:
    wording = wording_of(analysis)
    repeated = [item for item in _new_members(wording).items() if len(item[1]) > 1]
    for member, joined in repeated[:_MOST_FOLLOWED]:
        company = set.intersection(*(set(row) for row in joined.values())) - {member}
        left = _lists_of(company, member, wording) if len(company) > 1 else []
        places = [each.place for each in joined]
        quotes = plain(member), ", ".join(sorted(map(plain, company))[:3])
        fact = Fact("{0} was added {here} beside {1}", quotes, places[0], remainder=LACKING)
        for span in left if len(left) <= _MOST_LISTS else ():
            yield from wording.outcome(
                Kind.MISSING_ENTRY,
                summary_of_addition(plain(member), places),
                fact,
                span,
                doubt=MAY_NOT_BELONG,
                why_not=wording.left_on_purpose(span),
            )


def _new_members(wording: Wording) -> dict[bytes, dict[Span, list[bytes]]]:
    """Where each was added, with the list that it joined."""
    found: dict[bytes, dict[Span, list[bytes]]] = defaultdict(dict)
    for correction in wording.outside_tests:
        new = correction.new
        if correction.old.words or correction.is_part or len(new.own) > _WIDEST_STEP:
            continue
        for at in range(new.first, new.last):
            word = new.tokens[at].text
            is_new = len(word) >= _FEWEST_LETTERS and word not in correction.diff.old_text
            span = Span(new.file, new.tokens, at, at + 1)
            if is_new and span.words and len(row := max(_rows_at(span), key=len, default=[])) > 2:
                found[word][span] = row
    return found


def _rows_at(member: Span) -> Iterator[list[bytes]]:
    """Each way to read the word as one of a list."""
    texts, at = texts_of(member.tokens), member.first
    for step in range(2, _WIDEST_STEP + 1):
        for between in (texts[at + 1 : at + step], texts[max(at - step + 1, 0) : at]):
            before = _members(member.tokens[at::-1], between[::-1])
            row = [*reversed(before), member.code, *_members(member.tokens[at:], between)]
            if len(set(row)) == len(row) and _SEPARATORS.intersection(between):
                yield row


def _members(tokens: Sequence[Token], between: tuple[bytes, ...]) -> list[bytes]:
    """Those that follow the first token."""
    found, step = [], len(between) + 1
    for at in range(step, len(tokens), step):
        if texts_of(tokens[at - step + 1 : at]) != between or not words_of([tokens[at]]):
            break
        found.append(tokens[at].text)
    return found


def _lists_of(company: set[bytes], member: bytes, wording: Wording) -> list[Span]:
    holders = wording.corpus.holders
    rarest = min(sorted(company), key=lambda word: len(holders(word)))
    mentions = islice(wording.corpus.spans_of(rarest), _MOST_MENTIONS)
    return [
        each
        for each in mentions
        if each.file.path not in holders(member)
        and not is_test(each.file.path)
        and any(map(company.issubset, _rows_at(each)))
        and not _is_imported(each)
    ]


def _is_imported(span: Span) -> bool:
    """Its line is an import, or is indented under one."""
    file, at = span.file, span.start
    while (start := file.line_start(at)) and not looks_like_import(file.line_at(at)):
        if not file.indent_at(at) and file.line_at(at).strip():
            break
        at = start - 1
    return looks_like_import(file.line_at(at))
