"""A misspelling or a link that was corrected in one place is as wrong in any other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.engine.change.analysis import Analysis
from bot.engine.detectors.candidates import Outcome
from bot.engine.detectors.wording import Wording, plain, summary_of, wording_of
from bot.engine.diff.corrections import Correction, Span
from bot.engine.model.results import Fact, Kind
from bot.engine.search.echoes import Echo
from bot.engine.syntax.paths import is_test
from bot.engine.syntax.tokens import is_link

_MOST_FOLLOWED = 40
_MOST_PLACES = 12  # with more, it is a word of the project, or a link with a use of its own
_FEW_PLACES = 3
_LETTERS_OF_A_LONG_WORD = 7
_SAME_WORDS = 4
_ALIKE_ADDRESSES = 0.75
_WORDS_FOR_A_SLIP = ("typo", "typos", "spelling", "misspelled", "misspelling", "misspelt")
_WORDS_FOR_A_LINK = ("link", "links", "url", "urls", "domain", "redirect", "redirects")
_MADE_UP_HOST = re.compile(
    rb"//([^/]*\b(example|localhost|test|invalid)\b|[\d.:]+(/|$)|[^./]+(/|$))"
)
_SPELT = ("place still has the old spelling", "places still have the old spelling")
_LINKED = ("place still has the old link", "places still have the old link")


def of_misspellings(analysis: Analysis) -> Iterator[Outcome]:
    wording = wording_of(analysis)
    respellings = [each for each in wording.alike.values() if each[0].is_respelling]
    for examples in respellings[:_MOST_FOLLOWED]:
        first = examples[0]
        old, new = first.old.code, first.new.code
        left = _left(first.old, wording)
        if not left or _is_a_name_in_use(first, left, wording):
            continue
        # There is no dictionary: a slip is rarer than the word that was meant.
        meant = [path for path in wording.corpus.holders(new) if not wording.touches(path)]
        is_rarer = len(meant) > len({each.file.path for each in left})
        is_called_one = analysis.intent.names(_WORDS_FOR_A_SLIP) and len(left) <= _FEW_PLACES
        is_small = wording.is_within(variety=4, lines=12)
        is_sure = is_called_one or (is_rarer and (is_small or wording.is_prose(first.new)))
        quotes = plain(old), plain(new)
        fact = Fact("{0} was corrected to {1} {here}", quotes, first.new.place, remainder=_SPELT)
        for span in left:
            is_wrong = is_sure and (_is_no_word(old, new) or Echo(first, span).shared_words > 1)
            doubt = "" if is_wrong else "the old spelling may be right in its place"
            if is_wrong or is_small or is_called_one:
                # Code may have to spell a name as something else does.
                yield from _outcome(examples, fact, span, wording, doubt, wording.is_prose(span))


def _is_no_word(old: bytes, new: bytes) -> bool:
    """One letter for another often gives a word, as do a British `our` and a short word."""
    is_substitution = len(old) == len(new) and sorted(old) != sorted(new)
    is_long = len(old) >= _LETTERS_OF_A_LONG_WORD
    return (
        is_long and not is_substitution and old.replace(b"our", b"or") != new.replace(b"our", b"or")
    )


def _is_a_name_in_use(correction: Correction, left: Sequence[Span], wording: Wording) -> bool:
    """Then the prose had named the wrong thing, and had spelt it rightly."""
    sources = wording.pull.head.sources({each.file.path for each in left})
    name = plain(correction.old.code)
    return wording.is_prose(correction.new) and any(each.identifiers(name) for each in sources)


def of_links(analysis: Analysis) -> Iterator[Outcome]:
    wording = wording_of(analysis)
    links = [each for each in wording.alike.values() if _replaces_a_real_link(each[0])]
    is_meant = analysis.intent.names(_WORDS_FOR_A_LINK) or wording.is_within(variety=4, lines=12)
    for examples in links[:_MOST_FOLLOWED]:
        first = examples[0]
        old, new = first.old.code, first.new.code
        is_secured = new == old.replace(b"http:", b"https:", 1)
        is_alone = any(_is_all_that_changed(each, wording) for each in examples)
        if not (is_alone or _are_alike(old, new)):
            continue
        # Each place has its own options and anchor, and most sites take an address in any case.
        pages = (re.split(rb"[?#]|(/|\.git)$", each)[0].lower() for each in (old, new))
        is_same_page = len(set(pages)) == 1
        is_labelled_alike = is_alone or not first.is_part
        # In code or settings, a link is a value, which is chosen for its own place.
        is_cited = is_labelled_alike and wording.is_prose(first.new)
        has_moved = is_secured or (is_meant and is_cited and not is_same_page)
        quotes = plain(old), plain(new)
        fact = Fact("{0} was changed to {1} {here}", quotes, first.new.place, remainder=_LINKED)
        left = _left(first.old, wording)
        # A link that many places keep has not moved: one place was sent elsewhere.
        has_moved = has_moved and len(left) <= len(examples) + 1
        for span in left:
            if not is_test(span.file.path):
                # On the page that was edited, the author saw it, and chose one link of two.
                is_alike = _are_alike(old, new) or Echo(first, span).shared_words >= _SAME_WORDS
                is_same = is_secured or (
                    has_moved and is_alike and not wording.touches(span.file.path)
                )
                doubt = "" if is_same else "the new link may lead to something else"
                has_fix = is_same and wording.is_prose(span)
                yield from _outcome(examples, fact, span, wording, doubt, has_fix)


def _is_all_that_changed(link: Correction, wording: Wording) -> bool:
    return all(each.is_of_a_link for each in wording.corrections if each.hunk is link.hunk)


def _are_alike(old: bytes, new: bytes) -> bool:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(old, new) >= _ALIKE_ADDRESSES


def of_removed_links(analysis: Analysis) -> Iterator[Outcome]:
    """Only where taking it out is about all that the pull request does."""
    wording = wording_of(analysis)
    removals = [each for each in wording.outside_tests if each.removes_lines]
    for removal in removals if wording.is_within(variety=2, lines=6) else ():
        old = removal.old
        spans = (Span(old.file, old.tokens, at, at + 1) for at in range(old.first, old.last))
        for link in (each for each in spans if _is_real_link(each.code)):
            quotes, left = (plain(link.code),), _left(link, wording)
            fact = Fact("{0} was removed {here}", quotes, link.place, True, _LINKED)
            for span in left if len(left) <= _FEW_PLACES else ():
                doubt = "the link may still be of use there"
                yield from _outcome([removal], fact, span, wording, doubt, has_fix=False)


def _is_real_link(text: bytes) -> bool:
    return is_link(text) and not _MADE_UP_HOST.search(text)


def _replaces_a_real_link(correction: Correction) -> bool:
    if not correction.is_of_a_link or correction.is_of_a_version:
        return False
    is_real = all(_is_real_link(side.code) for side in (correction.old, correction.new))
    return is_real and not is_test(correction.diff.new_path)


def _left(old: Span, wording: Wording) -> list[Span]:
    """None if the pull request itself writes the old text somewhere."""
    spans = list(islice(wording.corpus.spans_like(old.own), _MOST_PLACES + 1))
    is_in_use = len(spans) > _MOST_PLACES or any(map(wording.wrote, spans))
    return [] if is_in_use else spans


def _outcome(
    examples: Sequence[Correction],
    fact: Fact,
    span: Span,
    wording: Wording,
    doubt: str,
    has_fix: bool,
) -> Iterator[Outcome]:
    return wording.outcome(
        Kind.COPY,
        summary_of(examples),
        fact,
        span,
        replacement=examples[0].new.code if has_fix else None,
        doubt=doubt,
        why_not=wording.left_on_purpose(span),
    )
