"""Code as HTML, in colour, with the parts marked that the other side of a change lacks."""

from __future__ import annotations

from difflib import SequenceMatcher
from functools import cache
from itertools import groupby

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, is_token_subtype

from bot.engine.patterns.compiling import HOLE

_CLASSES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Name.Builtin: "builtin",
    Token.Literal.String: "string",
    Token.Literal.Number: "number",
    Token.Comment: "comment",
}
_Token = tuple[str, str]  # its class and its text


def highlighted(before: str, after: str, language: str) -> tuple[Markup, Markup]:
    old, new = _tokens(before, language), _tokens(after, language)
    runs = SequenceMatcher(None, old, new).get_opcodes()
    return (
        Markup().join(
            _html(old[i:j], "del" if kind != "equal" else "") for kind, i, j, _, _ in runs
        ),
        Markup().join(
            _html(new[i:j], "ins" if kind != "equal" else "") for kind, _, _, i, j in runs
        ),
    )


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False, ensurenl=False)


def _tokens(code: str, language: str) -> list[_Token]:
    """A hole is lexed as a name of the same length."""
    holes = {hole.start(): hole[0] for hole in HOLE.finditer(code)}
    lexed = _lexer(language).get_tokens_unprocessed(HOLE.sub(lambda h: "_" * len(h[0]), code))
    tokens = []
    for start, kind, text in lexed:
        text = code[start : start + len(text)]
        name = next(
            (name for family, name in _CLASSES.items() if is_token_subtype(kind, family)), ""
        )
        tokens.append(("hole" if holes.get(start) == text else name, text))
    return tokens


def _html(tokens: list[_Token], mark: str) -> Markup:
    parts = []
    for name, run in groupby(tokens, key=lambda token: token[0]):
        text = "".join(text for _, text in run)
        parts.append(Markup('<span class="{}">{}</span>').format(name, text) if name else text)
    code = Markup().join(parts)
    return Markup("<{0}>{1}</{0}>").format(mark, code) if mark and code.strip() else code
