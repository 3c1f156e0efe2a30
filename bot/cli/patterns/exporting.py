"""`superpattern patterns export`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

import pygit2

from bot.cli.known import NONE_KNOWN, Known
from bot.cli.text import printable
from bot.errors import UserError
from bot.knowledge.ast_grep import ast_grep_rules
from bot.knowledge.catalog import with_examples
from bot.knowledge.file_writing import pattern_file_text
from bot.words import counted

EXIT_SOME_REFUSED = 1


def run(arguments: Namespace, repository: pygit2.Repository) -> int:
    is_backup = arguments.format == "yaml" and not arguments.no_history
    known = Known(repository)
    chosen = known.chosen(arguments.patterns, catalog=arguments.catalog, in_force=not is_backup)
    if not chosen:
        raise UserError(NONE_KNOWN)
    records, refused = with_examples(chosen), {}
    if arguments.format == "yaml":
        text = pattern_file_text(records, with_history=is_backup)
    else:
        rules = ast_grep_rules(records)
        text, refused = rules.text, rules.refused
        for id, reason in refused.items():
            print(printable(f"Refused {id}: {reason}."), file=sys.stderr)
        if rules.without_fix:
            count = counted(rules.without_fix, "rule")
            print(f"{count} without a fix; each one's note says why.", file=sys.stderr)
    if text:
        _write(text, arguments.output)
    print(f"Exported {counted(len(records) - len(refused), 'pattern')}.", file=sys.stderr)
    return EXIT_SOME_REFUSED if refused else 0


def _write(text: str, file: Path | None) -> None:
    if file is None:
        sys.stdout.buffer.write(text.encode())
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    except OSError as error:
        raise UserError(f"cannot write {file}: {error.strerror}") from error
