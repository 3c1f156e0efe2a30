"""Where the text that a correction replaced still stands, and how much around it is the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.engine.diff.corrections import Correction, Span
from bot.engine.search.corpus import Corpus
from bot.engine.syntax.tokens import Token, texts_of, waits, words_of

_FEWEST_WORDS, _FEWEST_LETTERS = 3, 12  # of a phrase that is worth a search
_FEWEST_WORDS_OF_A_LINE = 2


@dataclass(frozen=True, eq=False)
class Echo:
    correction: Correction
    span: Span  # spells what the correction replaced

    @cached_property
    def shared(self) -> Span:
        """As much around the correction's old text as is the same here."""
        old, here = self.correction.old, self.span
        before = _common(old.tokens[: old.first][::-1], here.tokens[: here.first][::-1])
        after = _common(old.tokens[old.last :], here.tokens[here.last :])
        return Span(old.file, old.tokens, old.first - before, old.last + after)

    @property
    def shared_words(self) -> int:
        return len(self.shared.words)

    @property
    def has_whole_line(self) -> bool:
        """Of the correction; the line here may go on."""
        return self._shares_line_of(self.correction.old)

    @property
    def is_same_line(self) -> bool:
        return self.has_whole_line and self._shares_line_of(self.span)

    def _shares_line_of(self, span: Span) -> bool:
        old, shared, lines = self.correction.old, self.shared, span.lines
        first, last = span.first - (old.first - shared.first), span.last + (shared.last - old.last)
        return not words_of((*span.tokens[lines.first : first], *span.tokens[last : lines.last]))

    @property
    def shared_on_each_side(self) -> int:
        old, shared = self.correction.old, self.shared
        sides = old.tokens[shared.first : old.first], old.tokens[old.last : shared.last]
        return min(len(words_of(side)) for side in sides)

    @property
    def differs_by_waiting(self) -> bool:
        """Whether only one of the two shared passages is asynchronous."""
        old, here, shared = self.correction.old, self.span, self.shared
        shift = here.first - old.first
        twin = Span(here.file, here.tokens, shared.first + shift, shared.last + shift)
        return waits(shared.code) != waits(twin.code)

    @property
    def is_corrected(self) -> bool:
        """The old text may be a part of the new."""
        old, new = self.correction.gist
        here = texts_of(self.span.tokens)
        starts = range(max(self.span.first - len(new), 0), self.span.last + 1)
        return len(new) > len(old) and any(here[at : at + len(new)] == new for at in starts)

    @cached_property
    def likeness(self) -> float:
        """The share of words that the lines around the two places have in common, in order."""
        from rapidfuzz.distance import Indel

        sides = (words_of(each.tokens) for each in (self.correction.old, self.span))
        return Indel.normalized_similarity(*sides)


def _common(ours: Sequence[Token], theirs: Sequence[Token]) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((n for n, (a, b) in pairs if a.text != b.text), min(len(ours), len(theirs)))


def echoes_of(correction: Correction, corpus: Corpus, most: int) -> list[Echo]:
    """None at all if there are more than `most`: such text is everyday."""
    old, found = correction.old, {}
    for phrase in _phrases(correction):
        for span in corpus.spans_like(phrase.own):
            first = span.first + old.first - phrase.first
            here = Span(span.file, span.tokens, first, first + len(old.own))
            found[here.file.path, here.start] = Echo(correction, here)
            if len(found) > most:
                return []
    return list(found.values())


def _phrases(correction: Correction) -> list[Span]:
    """The old text with enough before it to be worth a search, and with enough after it."""
    old = correction.old
    if correction.is_of_a_link:
        return [old]
    core = old.lines if correction.adds_lines else old
    grown = (_grown(core, -1, 0), _grown(core, 0, 1))
    return list({(each.first, each.last): each for each in grown if each}.values())


def _grown(span: Span, backwards: int, forwards: int) -> Span | None:
    """Stays in its line for as long as it can."""
    lines = span.lines
    while not _is_telling(span):
        first, last = span.first + backwards, span.last + forwards
        if (first < lines.first or last > lines.last) and len(span.own) < len(lines.own):
            first, last = span.first - forwards, span.last - backwards
        if first < 0 or last > len(span.tokens):
            return None
        span = Span(span.file, span.tokens, first, last)
    return span


def _is_telling(span: Span) -> bool:
    words, is_line = span.words, len(span.own) == len(span.lines.own)
    fewest = _FEWEST_WORDS_OF_A_LINE if is_line else _FEWEST_WORDS
    letters = sum(map(len, words))
    return letters >= 2 * _FEWEST_LETTERS or (len(words) >= fewest and letters >= _FEWEST_LETTERS)
