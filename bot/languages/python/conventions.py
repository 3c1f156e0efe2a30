"""Names that Python's frameworks tie together with no import."""

from __future__ import annotations

import re

from bot.engine.syntax.conventions import Convention

_WITHIN_BRACKETS = r"(?:[^()]|\([^()]*\)){0,400}?"

PYTEST_FIXTURE = Convention(
    clue=b"fixture",
    definition=re.compile(
        rb"@(?:\w+\.)?fixture(?:\((?![^)]*name=)[^@]{0,300}?\))?\s+(?:async )?def (?P<name>\w+)"
    ),
    use=r"(?:(?:def test\w*|fixture(?:\([^()]*\))?\s+(?:async )?def \w+)"
    rf"\((?:{_WITHIN_BRACKETS},)?\s*"
    r"""|(?:usefixtures|getfixturevalue)\([^()]*["'])NAME(?=["']|\s*[,)]|:[^=,)]*[,)\[])""",
    rival=r"""(?:parametrize|given)\([^)]{0,200}\bNAME\b|name=["']NAME["']|(?m:^NAME = )"""
    r"|import [^\n]*\bNAME\b|def NAME\(",
    reach=lambda path: path.removesuffix("conftest.py"),
)
ARGPARSE_OPTION = Convention(
    clue=b"add_argument",
    definition=re.compile(
        rb"""add_argument\(\s*(?:["']-\w["'],\s*)?["']--(?P<name>[\w-]+)["'](?![^)]*dest=)"""
    ),
    use=r"\b(?:args|arguments|options|opts|namespace)\.NAME\b(?!\()",
    rival=r"""["']NAME["']|\.NAME = |set_defaults\([^)]*\bNAME=""",
    spelt=lambda flag: flag.replace("-", "_"),
)
DJANGO_FIELD = Convention(
    clue=b"models.",
    definition=re.compile(rb"(?m)^[ \t]+(?P<name>\w+) = models\.\w*(?:Field|ForeignKey)\("),
    use=rf"(?:(?:\.(?:filter|exclude|get_or_create|update_or_create)|objects\.(?:get|create)|\bQ)"
    rf"\((?:{_WITHIN_BRACKETS},)?\s*"
    r"""|(?:\.(?:order_by|values|values_list|only|defer|select_related)|\bF)\([^()]*["']-?)"""
    r"""NAME(?=__\w|=|["'])""",
    rival=r"""(?:annotate|alias)\([^)]*\bNAME=|related_(?:query_)?name=["']NAME["']"""
    r"|(?m:^[ \t]+NAME = [\w.]*(?:Field|Key|Relation|Manager)\()",
)

CONVENTIONS = (PYTEST_FIXTURE, ARGPARSE_OPTION, DJANGO_FIELD)
