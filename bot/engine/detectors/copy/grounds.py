"""When the same old text elsewhere is a missed copy.

The less a pull request does, the more plainly it is a correction, and the less has to be the same.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto

from bot.engine.detectors.wording import Wording, is_heading
from bot.engine.diff.corrections import Correction
from bot.engine.search.corpus import suffix_of
from bot.engine.search.echoes import Echo
from bot.engine.syntax.paths import is_document, is_test

MAY_DIFFER = "a copy may be meant to differ"

# Lengths in words.
_PHRASE, _CLAUSE, _SENTENCE, _PASSAGE = 4, 7, 10, 20
_MOST_NEW_WORDS = 6  # more is an addition, which need not hold for a copy
_MOST_WORDS_OF_A_SLIP = 2
# Shares of the words in the lines around.
_KINDRED, _HALF_ALIKE, _ALIKE, _ALL_BUT_SAME = 0.4, 0.5, 0.7, 0.9
_TRANSLATION = re.compile(r"(?i)(^|/)(locales?|i18n|l10n|lang|translations?)/|\.po$")


class Strength(Enum):
    NONE = auto()
    HINT = auto()
    FINDING = auto()


def strength_of(echo: Echo, left: Sequence[Echo], wording: Wording) -> Strength:
    correction = echo.correction
    rivals = sum(each.is_same_line or not echo.is_same_line for each in left)
    if is_test(correction.diff.new_path):
        is_likely = _is_twin_test(echo, wording)
    elif correction.adds_lines:
        is_likely = _lacks_the_new_lines(echo, wording)
    elif correction.is_of_a_number:
        is_likely = echo.likeness >= _ALIKE and _may_be_missed(echo, rivals, wording)
    elif is_test(echo.span.file.path):
        is_likely = echo.shared_words >= _PASSAGE and wording.is_within(variety=3, lines=6)
    elif _is_missed(echo, rivals, wording):
        return Strength.FINDING
    else:
        is_likely = _may_be_missed(echo, rivals, wording)
    return Strength.HINT if is_likely else Strength.NONE


def _is_missed(echo: Echo, rivals: int, wording: Wording) -> bool:
    correction = echo.correction
    is_small = wording.is_within(variety=4, lines=12) and _is_slight(correction)
    if rivals > 2 or echo.shared_words < _SENTENCE or not is_small:
        return False
    if wording.touches(echo.span.file.path) and not echo.differs_by_waiting:
        return False  # often the original, from which the correction sets a careless copy apart
    if not wording.is_prose(echo.span):
        # A copy may still need lines that were taken out.
        is_twin = echo.is_same_line and echo.likeness >= _ALL_BUT_SAME
        return is_twin and not correction.removes_lines
    if is_heading(echo.span):
        return False  # a copy of a page has its own title
    is_a_slip = max(len(correction.old.words), len(correction.new.words)) <= _MOST_WORDS_OF_A_SLIP
    is_passage = echo.is_same_line and echo.shared_words >= _PASSAGE
    is_lone = wording.variety == 1 and echo.likeness >= _HALF_ALIKE
    # Words that are only added say something new, which may not be true of the copy.
    return is_a_slip and bool(correction.old.words) and (is_passage or is_lone)


def _may_be_missed(echo: Echo, rivals: int, wording: Wording) -> bool:
    correction, shared = echo.correction, echo.shared_words
    is_slight, is_elsewhere = _is_slight(correction), not wording.touches(echo.span.file.path)
    if not echo.is_same_line:
        is_lone = is_slight and rivals <= 5 and wording.is_within(variety=2, lines=4)
        is_kin = _are_of_a_kind(correction.diff.new_path, echo.span.file.path)
        is_whole = (echo.has_whole_line and shared >= _PHRASE) or _is_in_link_target(echo)
        is_alike = is_whole or echo.likeness >= _KINDRED or shared >= _SENTENCE
        return is_lone and is_kin and is_alike
    if is_slight and rivals <= 4 and wording.is_within(variety=4, lines=6):
        return shared >= _PHRASE and (is_elsewhere or not correction.removes_lines)
    # In a file that they changed at length, authors have seen what they left.
    if rivals > 3 or not is_elsewhere:
        return False
    if is_slight and rivals <= 2 and wording.is_within(variety=8, lines=12):
        return shared >= _PHRASE
    if shared < _PASSAGE or (correction.removes_lines and echo.likeness < _ALL_BUT_SAME):
        return False
    return wording.is_within(variety=8, lines=60) or (is_slight and echo.likeness >= _ALIKE)


def _lacks_the_new_lines(echo: Echo, wording: Wording) -> bool:
    correction = echo.correction
    is_there = correction.gained <= {each.text for each in echo.span.tokens}
    is_translated = _TRANSLATION.search(echo.span.file.path)  # translators will see to it
    if is_there or is_translated or len(correction.new.words) < _PHRASE:
        return False
    if echo.shared_on_each_side >= _PASSAGE and echo.likeness >= _ALL_BUT_SAME:
        return not wording.touches(echo.span.file.path)
    is_passage = echo.shared_on_each_side >= _CLAUSE and echo.shared_words >= _PASSAGE
    return is_passage and wording.is_within(variety=3, lines=12)


def _is_twin_test(echo: Echo, wording: Wording) -> bool:
    """Tests are copied so as to differ, so only a repair of a test itself says anything."""
    is_twin = echo.likeness >= _ALL_BUT_SAME and echo.shared_words >= _PASSAGE
    is_repair = _is_slight(echo.correction) and not echo.correction.adds_lines
    return is_twin and is_repair and not wording.touches(echo.span.file.path)


def _is_slight(correction: Correction) -> bool:
    grows_by = len(correction.hunk.added) - len(correction.hunk.removed)
    return len(correction.new.words) <= _MOST_NEW_WORDS and grows_by <= 2


def _is_in_link_target(echo: Echo) -> bool:
    old, shared = echo.correction.old, echo.shared
    return re.search(rb"\]\([^\s)]*$", old.file.text[shared.start : old.start]) is not None


def _are_of_a_kind(one: str, other: str) -> bool:
    return suffix_of(one) == suffix_of(other) or is_document(one) or is_document(other)
