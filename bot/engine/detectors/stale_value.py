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
from bot.engine.detectors.wording import Wording, is_prose_file, plain, summary_of, wording_of
from bot.engine.diff.corrections import Correction, Span
from bot.engine.model.results import Fact, Kind
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.tokens import is_comment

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
        value = _value_around(correction.old)
        left = list(_as_default(value, wording))
        for span in left or ([] if correction.is_of_a_version else _as_it_is(value, wording)):
            quotes, here = (plain(value.code),), correction.new.place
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
    is_swap = all(0 < len(words) <= 2 for words in sides) and not correction.is_of_a_link
    is_prose = is_prose_file(correction.diff.new_path) or is_comment(correction.old.line)
    is_recased = b" " not in _value_around(correction.old).code and (
        correction.old.code.lower() == correction.new.code.lower()
    )
    return (
        is_swap
        and not is_recased
        and (not is_prose or _DATED.fullmatch(correction.old.code) is not None)
    )


def _value_around(old: Span) -> Span:
    """What the string holds, if the span is in one."""
    bounds = old.file.line_start(old.start), old.file.line_end(old.start)
    for found in _STRING.finditer(old.file.text, *bounds):
        if found.start(2) <= old.start and old.end <= found.end(2):
            return Span.between(old.file, old.tokens, *found.span(2))
    return old


def _as_it_is(value: Span, wording: Wording) -> list[Span]:
    is_dated = _DATED.fullmatch(value.code)
    is_string = value.file.text[value.start - 1 : value.start] in (b"'", b'"')
    is_peculiar = len(value.code) >= _FEWEST_CHARACTERS and _PECULIAR.search(value.code)
    if not (is_dated or (is_string and is_peculiar)):
        return []
    spans = list(islice(wording.corpus.spans_like(value.own), _MOST_PLACES + 1))
    if len(spans) > _MOST_PLACES or any(map(wording.wrote, spans)):
        return []
    # Code that still has the value keeps it alive, and what the rest says of it true.
    is_said = all(is_test(each.file.path) or wording.is_prose(each) for each in spans)
    return spans if is_dated or is_said else []


def _as_default(value: Span, wording: Wording) -> Iterator[Span]:
    file = value.file
    setting = _SETTING.search(file.text[file.line_start(value.start) : value.start])
    is_whole = _END_OF_VALUE.match(file.text[value.end : file.line_end(value.end)])
    if not (setting and is_whole and _COMPOUND.search(setting[1])):
        return
    mentions = wording.corpus.spans_of(setting[1].lstrip(b"_"))
    for mention in islice(mentions, _MOST_MENTIONS_OF_A_NAME):
        span = _default_after(mention, len(value.own))
        is_old = span and span.code.lower() == value.code.lower()
        if span and is_old and wording.is_prose(span) and not wording.wrote(span):
            yield span


def _default_after(name: Span, length: int) -> Span | None:
    """What is first called a default in the description that the name opens."""
    if name.lines.words[0] != name.code and not _DEFAULT.search(name.line):
        return None
    last_line = name.place.start_line + _LINES_OF_A_DESCRIPTION
    is_announced = False
    for at in range(name.last, len(name.tokens)):
        word = Span(name.file, name.tokens, at, at + 1)
        if word.place.start_line > last_line:
            break
        if is_announced and word.words and word.code not in _LINKING_WORDS:
            return Span(name.file, name.tokens, at, at + length)
        is_announced = is_announced or _DEFAULT.match(word.code) is not None
    return None
