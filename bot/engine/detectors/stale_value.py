"""`stale-value`: the pull request changed a value, and another place states the old one.

It must show the change, and that the place means the same thing: either the old value is too
peculiar to be anything else, or the place gives it as the default of the same name.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.wording import Wording, plain, summary_of, wording_of
from bot.engine.diff.corrections import Correction, Span
from bot.engine.model.results import Fact, Kind
from bot.engine.syntax.past import is_document
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.tokens import Token, is_comment, words_of

_MOST_FOLLOWED = 20
_MOST_PLACES = 3  # a value that is stated more often stands for several things
_FEWEST_CHARACTERS = 6
_MOST_MENTIONS_OF_A_NAME = 40
_LINES_OF_A_DESCRIPTION = 6
_STRING = re.compile(rb"""(["'])([^"'\\\n]+)\1""")
_DATED = re.compile(rb"[a-z]\w*-\d[\d-]{5,}")  # such as a nightly build
_PECULIAR = re.compile(rb"(?i)[a-z][-./:@][a-z]|[@$%][a-z]")
_SETTING = re.compile(rb"""([\w-]+)["']?\s*(?::[^=\n]+=|[:=])\s*[a-z]?["']?$""")
_END_OF_VALUE = re.compile(rb"""["']?\s*($|[,;)#]|//)""")
_COMPOUND = re.compile(rb"[a-z][A-Z]|\w[-_]\w")
_DEFAULT = re.compile(rb"(?i)default")
_LINKING_WORDS = (b"to", b"is", b"value", b"of")
_STATED = ("place still states the old value", "places still state the old value")


def detect(analysis: Analysis) -> Iterator[Outcome]:
    wording = wording_of(analysis)
    if not wording.is_within(variety=25, lines=100):
        return
    swaps = [each for each in wording.outside_tests if _swaps_one_word(each)]
    for correction in swaps[:_MOST_FOLLOWED]:
        for value, span in (*_as_default(correction, wording), *_as_it_is(correction, wording)):
            quotes, here = (plain(value),), correction.new.place
            yield from wording.outcome(
                Kind.STALE_VALUE,
                summary_of(wording.alike[correction.gist]),
                Fact("the value {0} was changed {here}", quotes, here, remainder=_STATED),
                span,
                doubt="it may be the value of something else",
                why_not=wording.left_on_purpose(span),
            )


def _swaps_one_word(correction: Correction) -> bool:
    sides = correction.old.words, correction.new.words
    is_prose = is_document(correction.diff.new_path) or is_comment(correction.old.line)
    is_swap = all(0 < len(words) <= 2 for words in sides) and not correction.is_of_a_link
    return is_swap and (not is_prose or _DATED.fullmatch(correction.old.code) is not None)


def _as_it_is(correction: Correction, wording: Wording) -> list[tuple[bytes, Span]]:
    value = _peculiar_value(correction)
    if value is None:
        return []
    spans = list(islice(wording.corpus.spans_like(value.own), _MOST_PLACES + 1))
    if len(spans) > _MOST_PLACES or any(map(wording.wrote, spans)):
        return []
    # Code that still has the value keeps it alive, and what the rest says of it true.
    is_alive = any(_is_live_code(each, wording) for each in spans) and not _DATED.fullmatch(
        value.code
    )
    return [] if is_alive else [(value.code, each) for each in spans]


def _is_live_code(span: Span, wording: Wording) -> bool:
    return not (is_test(span.file.path) or wording.is_prose(span))


def _peculiar_value(correction: Correction) -> Span | None:
    old = correction.old
    if _DATED.fullmatch(old.code):
        return old
    if correction.is_of_a_version:
        return None
    bounds = old.file.line_start(old.start), old.file.line_end(old.start)
    for found in _STRING.finditer(old.file.text, *bounds):
        start, end = found.span(2)
        is_peculiar = len(found[2]) >= _FEWEST_CHARACTERS and _PECULIAR.search(found[2])
        if start <= old.start and old.end <= end and is_peculiar:
            first, last = (sum(each.start < at for each in old.tokens) for at in (start, end))
            return Span(old.file, old.tokens, first, last)
    return None


def _as_default(correction: Correction, wording: Wording) -> Iterator[tuple[bytes, Span]]:
    old, text = correction.old, correction.old.file.text
    setting = _SETTING.search(text[old.file.line_start(old.start) : old.start])
    if not (setting and _END_OF_VALUE.match(text[old.end : old.file.line_end(old.end)])):
        return
    name = setting[1].lstrip(b"_")
    if len(old.own) != 1 or not _COMPOUND.search(name):
        return
    mentions = wording.corpus.spans_like([Token(name, 0, 0)])
    for mention in islice(mentions, _MOST_MENTIONS_OF_A_NAME):
        span = _default_after(mention)
        if (
            span
            and span.code.lower() == old.code.lower()
            and wording.is_prose(span)
            and not wording.wrote(span)
        ):
            yield old.code, span


def _default_after(name: Span) -> Span | None:
    """The first value that is called a default in the description that the name opens."""
    if (
        len(name.lines.words) > 1
        and name.lines.words[0] != name.code
        and not _DEFAULT.search(name.line)
    ):
        return None
    last_line = name.place.start_line + _LINES_OF_A_DESCRIPTION
    words = [at for at in range(name.last, len(name.tokens)) if words_of(name.tokens[at : at + 1])]
    is_announced = False
    for at in words:
        span = Span(name.file, name.tokens, at, at + 1)
        if span.place.start_line > last_line:
            break
        if is_announced and span.code not in _LINKING_WORDS:
            return span
        is_announced = is_announced or _DEFAULT.match(span.code) is not None
    return None
