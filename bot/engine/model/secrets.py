"""Values that must never be shown: all of a `.env` file's, and any beside a secret's name."""

from __future__ import annotations

import re
from collections.abc import Iterator

MASK = "********"

_ENV_FILE = re.compile(r"(^|/)(\.env(rc|[._-][^/]*)?|[^/]*\.env)$")
_CODE_FILE = re.compile(r"\.(pyi?|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|swift|vue|svelte)$")
_SECRET_NAME = (
    r"(?i:secret|passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd|dsn|salt)(?![a-z])|token(?!i[sz])"
    r"|credential|authorization|(?:api|access|private|signing|encryption|license|auth)[-_.]?key)"
    r"[\w.-]{0,40}"
)
_MAY_HOLD_ONE = re.compile(rf"{_SECRET_NAME}|://")
_QUOTED = r"""[rbf]?(?P<quote>["'`]{3}|["'`])(?P<quoted>(?:\\.|(?!(?P=quote)).)+)"""
_BARE = r"(?P<bare>[^\s\"'`].*?)\s*$"
_GIVEN = r"""["'\]]{0,2}(?:: ?\w+)?[ \t]*(?:[:?]?=>?|:)[ \t]*"""
_IN_CODE = re.compile(
    rf"""{_SECRET_NAME}(?:{_GIVEN}|["'], ?|["'\])]* (?:\|\||\?\?|or) ){_QUOTED}"""
)
_IN_SETTINGS = re.compile(rf"{_SECRET_NAME}{_GIVEN}(?:{_QUOTED}|{_BARE})")
_AFTER_A_SPACE = re.compile(rf"(?:\bENV +|--)[\w-]{{0,40}}?{_SECRET_NAME} +(?!-)(?P<bare>\S+)")
_IN_ADDRESS = re.compile(r"://[^\s/:@]*:(?P<bare>[^\s/@]+)@")
_IN_ENV_FILE = re.compile(
    r"(?:(?:[^=]*\r)?[\s#]*(?:export +)?[\w.-]+ *[=:](?!=*\s*$) *"
    r"|(?![\s#]|\w{1,40}=\s*$)\s*)(?P<bare>\S.*?)\s*$"
)
_REFERENCE = re.compile(r"\$\{\{.*\}\}|\{\{.*\}\}|\$\{?\w+\}?|[|>][+-]?|[\[{(]")
_OPENS_BLOCK = re.compile(rf"{_SECRET_NAME}[\"']?: *[|>][+-]?\s*$")
_NAMES_NEXT_VALUE = re.compile(rf"""\bname["']?: *["']?[\w.-]{{0,40}}?{_SECRET_NAME}["',]*\s*$""")
_NEXT_VALUE = re.compile(rf"""\bvalue["']?: *(?:{_QUOTED}|{_BARE})""")


def secrets_in(path: str, text: str) -> list[str]:
    lines = text.split("\n")
    return [lines[number][start:end] for number, start, end in _spans(path, lines)]


def masked(path: str, text: str) -> str:
    """With as many lines as the text has."""
    lines = text.split("\n")
    for number, start, end in reversed(list(_spans(path, lines))):
        lines[number] = lines[number][:start] + MASK + lines[number][end:]
    return "\n".join(lines)


def masked_patch(patch: str) -> str:
    """For display. If this differs from the patch, it no longer applies."""
    parts = re.split(r"(?m)^(--- .*\n\+\+\+ .*\n)", patch)
    for index in range(1, len(parts), 2):
        path = parts[index].splitlines()[1][4:].strip().strip('"')
        parts[index + 1] = _masked_hunks(path, parts[index + 1])
    return "".join(parts)


def _masked_hunks(path: str, hunks: str) -> str:
    # Git repeats a line of the file after each hunk's numbers.
    lines = re.sub(r"(?m)^(@@ .*? @@) .*[=:].*", r"\1", hunks).split("\n")
    for sign in "-+":
        side = [n for n, line in enumerate(lines) if line.startswith((" ", sign))]
        shown = masked(path, "\n".join(lines[n][1:] for n in side)).split("\n")
        for number, line in zip(side, shown, strict=False):
            lines[number] = lines[number][0] + line
    return "\n".join(lines) if MASK in "".join(lines) else hunks


def _spans(path: str, lines: list[str]) -> Iterator[tuple[int, int, int]]:
    """Each as its line, start and end. They are in order, and do not overlap."""
    is_env_file, is_code = _ENV_FILE.search(path), _CODE_FILE.search(path)
    forms = [_IN_CODE, _IN_ADDRESS] if is_code else [_IN_SETTINGS, _AFTER_A_SPACE, _IN_ADDRESS]
    block_indent, above = None, ""
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if is_env_file:
            found = _IN_ENV_FILE.match(line)
            yield from [(number, *found.span("bare"))] if found else ()
        elif block_indent is not None and (indent > block_indent or not line.strip()):
            yield from [(number, indent, len(line.rstrip()))] if line.strip() else ()
        else:
            is_named = _MAY_HOLD_ONE.search(line)
            own = forms if is_named else [_NEXT_VALUE] if _NAMES_NEXT_VALUE.search(above) else []
            yield from ((number, *span) for span in _values(own, line))
            block_indent = indent if is_named and _OPENS_BLOCK.search(line) else None
            above = line if is_named else ""


def _values(forms: list[re.Pattern[str]], line: str) -> Iterator[tuple[int, int]]:
    found = (each for form in forms for each in form.finditer(line))
    spans = (each.span("quoted" if each.groupdict().get("quoted") else "bare") for each in found)
    reached = 0
    for start, end in sorted(spans):
        if end > reached and not _REFERENCE.fullmatch(line[start:end]):
            yield max(start, reached), end
            reached = end
