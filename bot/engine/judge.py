"""Weighs the evidence for a place. `docs/accuracy.md` says how the points were set."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

ENOUGH = 26  # points


class Sign(Enum):
    """One kind of evidence: its points at full strength, and how a review words it."""

    # The change itself
    NAMED_THING = 10, "it uses the same imported name"
    SAME_CALLEE = 2, "it calls the same thing"
    LIBRARY_CALLEE = 4, "it calls the same function of the same library"
    NEEDS_NO_CONTEXT = 7, "the change was made in all kinds of code"
    IDIOM = 1, "the whole old form is here"
    RARE_NAME = 4, "it uses the same uncommon name"
    MISSPELLING = 16, "it has the same misspelling"
    DEFINITION_GONE = 9, "this pull request took away a definition of that name"
    SIGNATURE_CHANGED = 2, "this pull request changed that signature"
    INSERTION = -8, "an inserted statement seldom belongs everywhere"
    NEW_ENTRY = -4, "a new entry seldom belongs in every table"
    DELETION = -12, "deleted code is often still right elsewhere"
    ONLY_A_LITERAL = -3, "only a literal changed"
    ONLY_A_VARIABLE = -1, "only a variable changed"
    NO_AGREED_FIX = -15, "each example wrote something else"
    KNOWN = 11, "it has the old form of a known change"
    # Whether the author meant every place
    WHOLE_EDIT = 12, "the examples changed nothing else"
    OTHER_WORK = -8, "most of this pull request is other work"
    BY_THE_WAY = -6, "the change was made only twice, amid other work"
    CHOSEN_IN_FUNCTION = -6, "the edited functions keep much of the old form, so it was a choice"
    STILL_SUPPORTED = -5, "the repository still has the old name, and has not deprecated it"
    BOTH_ARE_MEMBERS = -5, "the class has the old member beside the new one"
    STILL_WRITTEN = -1, "this pull request's new code uses the old name"
    STILL_COMMON = -3, "the old name is still the common one"
    BOTH_WERE_USED = -2, "the edited files already used both names"
    ANOTHER_CLASS = -9, "the examples chose another class of the same module"
    ANOTHER_TYPE = -10, "the examples gave their declarations another type"
    # How widely it was made
    THREE_EXAMPLES = 4, "the change was made again and again"
    SEVERAL_FILES = 4, "the change was made in several files"
    REVERSED = -12, "this pull request also makes the opposite change"
    OPTIONAL_ARGUMENT = -3, "the new parameter is optional, and its default may suit this call"
    ONE_STATEMENT = -3, "the examples are all in one statement"
    LAST_OF_THE_NAME = 6, "these are the last uses of the old name"
    LONG_LIST = -2, "nobody overlooks so many places"  # for each doubling
    FILES_FINISHED = 9, "the edited files have little of the old form left"
    MOSTLY_LEFT = -1, "far more places were left than were changed"  # for each doubling
    OLD_FORM_WRITTEN = -7, "this pull request also writes the old form"
    # Where the place is
    EDITED_LINE = -9, "this pull request edits the line, and leaves this"
    COMMENTED = -7, "a comment on the line may say why it is so"
    EDITED_FUNCTION = 1, "it is in a function that this pull request edits"
    SKIPPED_OVER = 4, "it lies between two places that were changed"
    UNUSUAL_FUNCTION = -6, "the examples are in functions of other names"
    OTHER_FUNCTION = -10, "the examples are all in one other function"
    OTHER_FILE = -1, "the examples are all in one other file"
    OWN_SPELLING = -2, "the examples only respelt a name, which is each file's own affair"
    ONLY_TESTS_CHANGED = -8, "the change was made only in tests"
    TESTS_OLD_FORM = -16, "it tests the old form, which is still there"
    OUT_OF_SCOPE = -24, "the change was made many times, and only in another part of the repository"
    OTHER_PACKAGE = -12, "it is in another package, with its own dependencies"
    OTHER_LIBRARY = -21, "the edited files changed libraries, and this one did not"
    OTHER_KIND_OF_FILE = -17, "the edited files became another kind of file, and this one did not"
    OTHER_HEADING = -12, "the examples' class or function changed too, and this one did not"
    # What is around it
    LIKE_AN_EXAMPLE = 6, "its statement is like an edited one"
    SHARED_CONTEXT = 4, "it has the context that the examples share"
    LIKE_SURROUNDINGS = 8, "the code around it is like that around an edit"
    SAME_STATEMENT = 2, "its statement is the same as an edited one was"
    NEAR_COPY = 10, "its function is a near copy of an edited one"
    PREPARED = 1, "this pull request declared the new name for this very code"
    UNDEFINED = 9, "its class does not have the old member"
    NEW_MEMBER_MISSING = -28, "its class does not have the new member"
    LACKS_CONTEXT = -3, "the old form is common, and this lacks what the examples share"
    TESTS_OWN_VARIABLE = -11, "it would only give a test a variable that nothing there reads"
    OTHER_DEFINITION = -1, "the examples changed the parameters of other functions"
    OTHER_CLASS = -7, "it belongs to another class"
    OTHER_RECEIVER = -4, "it is a member of something else"
    COMMON_MEMBER = -16, "many kinds of thing have a member of that name"
    OTHER_MEMBER = -12, "the examples changed it only before other members"
    OTHER_SETTING = -4, "it stands in another kind of expression than the examples did"
    UNUSUAL_SETTING = -1, "the examples agree on how they use it, and this use differs"
    OTHER_ARGUMENTS = -17, "it is called with arguments, and no example was"
    OTHER_OPERAND = -10, "every example was about one thing, and this is about another"

    def __init__(self, points: int, wording: str) -> None:
        self.points = points
        self.wording = wording


Signs = Mapping[Sign, float]  # how strongly each one shows; mostly 0 or 1
# Evidence about the place says more to a reader than evidence about the change.
_TELLING = (
    Sign.UNDEFINED,
    Sign.DEFINITION_GONE,
    Sign.KNOWN,
    Sign.MISSPELLING,
    Sign.NAMED_THING,
    Sign.PREPARED,
    Sign.SAME_STATEMENT,
    Sign.NEAR_COPY,
    Sign.SAME_CALLEE,
    Sign.SKIPPED_OVER,
    Sign.EDITED_FUNCTION,
    Sign.RARE_NAME,
    Sign.SHARED_CONTEXT,
    Sign.IDIOM,
)


@dataclass(frozen=True)
class Verdict:
    points: float
    reason: str

    @property
    def is_reported(self) -> bool:
        return self.points >= ENOUGH


def total(signs: Signs) -> float:
    return sum(sign.points * strength for sign, strength in signs.items())


def weigh(signs: Signs) -> Verdict:
    points = total(signs)
    if points >= ENOUGH:
        telling = next((sign for sign in _TELLING if signs.get(sign)), Sign.LIKE_AN_EXAMPLE)
        return Verdict(points, telling.wording)
    against = sorted((sign.points * strength, sign.wording) for sign, strength in signs.items())
    reasons = [wording for weight, wording in against[:2] if weight < -2]
    reason = "; ".join(reasons) or "it has too little in common with the examples"
    return Verdict(points, f"{reason} ({max(int(points), 0)} of {ENOUGH} points)")
