"""One replacement of words that was repeated where no parser reads: prose, settings, other code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.sweep.migration import Tally
from bot.engine.detectors.wording import Wording, plain, summary_of, wording_of
from bot.engine.diff.corrections import Correction, Span
from bot.engine.model.results import Fact, Kind
from bot.engine.search.corpus import WholeTree, suffix_of
from bot.engine.search.echoes import Echo
from bot.engine.syntax.paths import is_test

_FEWEST_EXAMPLES = 3
_MOST_FOLLOWED = 20
_MOST_TOKENS_AROUND = 2
_FEWEST_LETTERS = 5
_MOST_WORDS = 6


def in_unparsed_text(analysis: Analysis) -> Iterator[Outcome]:
    wording = wording_of(analysis)
    tree = WholeTree(analysis.pull)
    repeated = [each for each in wording.alike.values() if _is_a_replacement(each)]
    for alike in sorted(repeated, key=len, reverse=True)[:_MOST_FOLLOWED]:
        examples = [each for each in alike if not each.is_part and _is_unparsed(each.new, wording)]
        if len(examples) < _FEWEST_EXAMPLES:
            continue
        first, made = examples[0], len(examples)
        lost, gained = set(first.old.words) - set(first.new.words), first.gained
        is_named = analysis.intent.names(_words_in(lost), _words_in(gained or lost))
        is_all_it_does = 2 * made >= wording.lines_changed > 0
        if not (is_named or is_all_it_does):
            continue
        left = _left(examples, tree)
        tally = Tally(made, len(left))
        if not tally.is_most:
            continue
        count = f"{made} of {made + len(left)} places"
        fact = Fact(f"changed {{here}} at {count}", (), first.new.place)
        in_text = [each for each in left if _is_unparsed(each, wording)]
        # Code that still has the old form keeps it alive.
        is_sure = is_named and is_all_it_does and tally.is_nearly_all and in_text == left
        is_swap = len(first.old.own) == len(first.new.own) == 1
        for span in in_text:
            is_prose = wording.is_prose(span)
            is_alike = any(
                suffix_of(e.new.file.path) == suffix_of(span.file.path) for e in examples
            )
            yield from wording.outcome(
                Kind.SWEEP,
                summary_of(examples),
                fact,
                span,
                replacement=first.new.code if is_swap and is_prose else None,
                doubt="" if is_sure and is_alike else "the words may mean something else here",
                why_not=_objection(span, examples, wording),
            )


def _is_a_replacement(examples: Sequence[Correction]) -> bool:
    first = examples[0]
    if any(each.takes_own_name for each in examples):
        return False
    is_of_lines = first.adds_lines or first.removes_lines
    is_a_value = first.is_of_a_version or first.is_of_a_number or first.is_of_a_link
    is_short = 0 < len(first.old.words) <= _MOST_WORDS and len(first.new.words) <= _MOST_WORDS
    return len(examples) >= _FEWEST_EXAMPLES and is_short and not (is_of_lines or is_a_value)


def _is_unparsed(span: Span, wording: Wording) -> bool:
    return not wording.pull.head.language_of(span.file.path) or wording.is_prose(span)


def _words_in(words: set[bytes]) -> list[str]:
    return re.findall(r"\w+", plain(b" ".join(words)))


def _left(examples: Sequence[Correction], tree: WholeTree) -> list[Span]:
    """The old words with what stood beside them in every example. Stops once they are too many."""
    first = examples[0]
    old = first.old
    shared = [Echo(first, each.old).shared for each in examples]
    start = max(old.first - _MOST_TOKENS_AROUND, old.lines.first, *(s.first for s in shared))
    end = min(old.last + _MOST_TOKENS_AROUND, old.lines.last, *(s.last for s in shared))
    form = Span(old.file, old.tokens, start, end)
    if sum(map(len, form.words)) < _FEWEST_LETTERS:
        return []
    ats = ((each, each.first + old.first - start) for each in tree.spans_like(form.own))
    spans = (Span(each.file, each.tokens, at, at + len(old.own)) for each, at in ats)
    left = (each for each in spans if not Echo(first, each).is_corrected)
    return list(islice(left, len(examples) + 1))


def _ends_line(span: Span) -> bool:
    return span.is_line_break(span.last)


def _objection(span: Span, examples: Sequence[Correction], wording: Wording) -> str:
    if wording.wrote(span, lines_around=1):
        return "the author had it in sight, next to a change"
    if all(_ends_line(each.old) for each in examples) and not _ends_line(span):
        return "the examples all ended there, and this goes on"
    if all(is_test(each.diff.new_path) != is_test(span.file.path) for each in examples):
        return "tests and other code say nothing of each other"
    return wording.left_on_purpose(span)
