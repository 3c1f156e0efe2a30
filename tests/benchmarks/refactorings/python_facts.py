"""A Python file's facts, from the standard library's parser."""

from __future__ import annotations

import ast
import builtins
import posixpath
import re
from itertools import accumulate

from tests.benchmarks.refactorings.facts import (
    Call,
    Caller,
    Definition,
    Expression,
    Facts,
    Import,
    Mention,
)
from tests.benchmarks.refactorings.projects import Files

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BOUND_TO_THEIR_PLACE = (
    *(ast.Await, ast.Yield, ast.YieldFrom, ast.Lambda, ast.NamedExpr),
    *(ast.comprehension, ast.JoinedStr),
)


def python_facts(files: Files) -> dict[str, Facts]:
    return {path: _Reader(path, files).read() for path in files if path.endswith(".py")}


def module_name(path: str) -> str:
    return path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class _Reader:
    def __init__(self, path: str, files: Files) -> None:
        self._path, self._text = path, files[path]
        self._modules = {module_name(each): each for each in files if each.endswith(".py")}
        self._lines = [0, *accumulate(map(len, self._text.splitlines(keepends=True)))]
        self._tree = ast.parse(self._text)
        self._parents = {
            child: node for node in ast.walk(self._tree) for child in ast.iter_child_nodes(node)
        }
        self._facts = Facts()

    def read(self) -> Facts:
        for node in ast.walk(self._tree):
            self._note_names(node)
            if isinstance(node, ast.Call):
                self._note_call(node)
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_import(node)
            if isinstance(node, ast.Call | ast.Compare | ast.BoolOp | ast.BinOp):
                self._note_expression(node)
        imports = [n for n in self._tree.body if isinstance(n, ast.Import | ast.ImportFrom)]
        plain = [n for n in imports if getattr(n, "module", "") != "__future__"]
        self._facts.imports_at = self._start(plain[0]) if plain else 0
        self._facts.helpers_at = self._lines[imports[-1].end_lineno] if imports else 0
        return self._facts

    def _start(self, node: ast.AST) -> int:
        return self._lines[node.lineno - 1] + node.col_offset

    def _end(self, node: ast.AST) -> int:
        return self._lines[node.end_lineno - 1] + node.end_col_offset

    def _find(self, name: str, node: ast.AST) -> int:
        word = re.compile(rb"(?<![\w])%s\b" % re.escape(name).encode())
        found = word.search(self._text, self._start(node))
        return found.start() if found else -1

    def _mention(self, name: str, start: int, role: str) -> None:
        if self._text.startswith(name.encode(), start):  # not so in some f-strings
            self._facts.mentions.append(Mention(name=name, start=start, role=role))

    def _note_names(self, node: ast.AST) -> None:
        parent = self._parents.get(node)
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._note_definition(node)
            case ast.Name(id=name, ctx=ast.Store()) if self._parents[parent] is self._tree:
                self._facts.definitions.append(
                    Definition(
                        kind="constant", name=name, start=self._start(node), end=self._end(parent)
                    )
                )
            case ast.Name(id=name, ctx=context):
                role = "binding" if isinstance(context, ast.Store) else "use"
                self._mention(name, self._start(node), role)
            case ast.arg(arg=name):
                self._mention(name, self._start(node), "binding")
            case ast.Attribute(attr=name):
                self._mention(name, self._end(node) - len(name), "member")
            case ast.keyword(arg=str(name)):
                self._mention(name, self._start(node), "keyword")
            case ast.alias(name=name):
                self._mention(name, self._start(node), "import")
            case ast.Constant(value=str(name)) if name.isidentifier():
                is_key = (isinstance(parent, ast.Dict) and node in parent.keys) or (
                    isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Store)
                )
                self._mention(name, self._start(node) + 1, "key" if is_key else "string")

    def _note_definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        parent, start = self._parents[node], self._find(node.name, node)
        if not isinstance(parent, ast.Module | ast.ClassDef):
            return self._mention(node.name, start, "binding")
        definition = Definition(kind="class", name=node.name, start=start, end=self._end(node))
        if isinstance(node, _FUNCTIONS):
            definition.kind = "function" if parent is self._tree else "method"
            given = node.args
            definition.parameters = [each.arg for each in (*given.args, *given.kwonlyargs)]
            is_plain = not (given.defaults or given.vararg or given.kwarg or given.kwonlyargs)
            if is_plain and given.args:
                definition.parameters_end = self._end(given.args[-1])
            if isinstance(node, ast.FunctionDef) and not node.decorator_list:
                definition.async_at = self._start(node)
        return self._facts.definitions.append(definition)

    def _function_around(self, node: ast.AST | None) -> ast.AST | None:
        while node and not isinstance(node, _FUNCTIONS):
            node = self._parents.get(node)
        return node

    def _note_call(self, node: ast.Call) -> None:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        around = self._function_around(node)
        is_async = isinstance(around, ast.AsyncFunctionDef)
        before_bracket = self._text[: self._end(node) - 1]
        self._facts.calls.append(
            Call(
                name=name,
                start=self._start(node),
                end=self._end(node),
                arguments_end=len(before_bracket.rstrip(b", \t\r\n")),
                has_arguments=bool(node.args or node.keywords),
                keywords={each.arg: self._start(each) for each in node.keywords if each.arg},
                is_operand=isinstance(self._parents[node], ast.Attribute | ast.Subscript),
                caller=around and Caller(name=around.name, async_at=None, is_async=is_async),
            )
        )

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            written = [(each.name, self._start(each)) for each in node.names]
        else:
            after_from = self._start(node) + len("from ")
            written = [("." * node.level + (node.module or ""), after_from)]
        for text, start in written:
            name = text.lstrip(".")
            if level := len(text) - len(name):
                package = posixpath.normpath(self._path + "/.." * level)
                name = f"{module_name(package)}.{name}".rstrip(".")
            if target := self._modules.get(name):
                self._facts.imports.append(
                    Import(target=target, start=start, end=start + len(text))
                )

    def _note_expression(self, node: ast.expr) -> None:
        inner, around = list(ast.walk(node)), self._function_around(node)
        names = [each for each in inner if isinstance(each, ast.Name)]
        if not around or any(isinstance(each, _BOUND_TO_THEIR_PLACE) for each in inner):
            return
        if any(each.id == "super" for each in names):
            return
        local = {
            each.arg if isinstance(each, ast.arg) else each.id
            for each in ast.walk(around)
            if isinstance(each, ast.arg)
            or (isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
        } - set(dir(builtins))
        variables = sorted((self._start(n), self._end(n)) for n in names if n.id in local)
        self._facts.expressions.append(
            Expression(start=self._start(node), end=self._end(node), variables=variables)
        )
