"""Finds words and phrases in all the text files of a tree, in one pass."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from bot.engine.change.pull_request import PullRequest
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.nodes import WORD, words_in
from bot.engine.syntax.paths import may_be_written_by_hand
from bot.engine.syntax.project import SEARCHES_BEFORE_INDEXING, Project, is_text, split_into_words
from bot.engine.syntax.text import Text
from bot.errors import UserError


@dataclass(frozen=True)
class Mention:
    """Bytes of `file.text`."""

    file: Text
    start: int
    end: int


def mentions(pull: PullRequest, phrases: Iterable[str]) -> dict[str, list[Mention]]:
    """In the head's reviewed files. This parses each source file that has one."""
    return {
        phrase: [
            mention
            for path in paths
            if pull.files.is_reviewed(path) and (file := pull.head.text(path))
            for mention in mentions_in(file, phrase)
        ]
        for phrase, paths in holders(pull.head, phrases).items()
    }


def mentions_in(file: Text, phrase: str) -> Iterator[Mention]:
    needle = phrase.encode()
    return (Mention(file, at, at + len(needle)) for at in offsets_of(needle, file.text))


def holders(project: Project, phrases: Iterable[str]) -> dict[str, list[str]]:
    """The paths that have each phrase, whether or not they are reviewed."""
    found: dict[str, list[str]] = {phrase: [] for phrase in phrases}
    by_longest_word = defaultdict(list)
    for phrase in found:
        needle = phrase.encode(errors="surrogateescape")
        by_longest_word[max(words_in(needle), key=len, default=b"")].append((phrase, needle))
    words = set(by_longest_word)
    is_few = len(found) < SEARCHES_BEFORE_INDEXING
    for path, content in contents(project).items() if found else ():
        for word in words if is_few else words.intersection([b"", *split_into_words(content)]):
            for phrase, needle in by_longest_word[word]:
                if needle in content and next(offsets_of(needle, content), None) is not None:
                    found[phrase].append(path)
    return found


def offsets_of(needle: bytes, text: bytes) -> Iterator[int]:
    """Where the phrase stands without being the start or the end of a longer word."""
    opens, closes = WORD.match(needle), WORD.match(needle[-1:])
    at = text.find(needle) if needle else -1
    while at >= 0:
        is_joined = opens and at and WORD.match(text, at - 1)
        if not (is_joined or (closes and WORD.match(text, at + len(needle)))):
            yield at
        at = text.find(needle, at + len(needle))


@remembered
def contents(project: Project) -> dict[str, bytes]:
    """Of every text file that people write, by its path. This reads the whole tree."""
    found = {}
    for path in filter(may_be_written_by_hand, project.snapshot.paths()):
        with suppress(UserError):  # a partial clone lacks its largest files
            if (content := project.content_of(path)) and is_text(content):
                found[path] = content
    return found
