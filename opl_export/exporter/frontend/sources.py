"""Finds the source of a Python function."""

import ast
import linecache
import re
from functools import lru_cache
from types import FunctionType

from opl_export.exporter.frontend.mangling import mangle
from opl_export.problems import Place, Problem

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_PRIVATE = re.compile(r"\b__\w+\b(?<!__)")


@lru_cache(maxsize=64)
def _parsed(text: str) -> ast.Module:
    """Lowering may start again, and every app has the same libraries."""
    tree = ast.parse(text)
    if _PRIVATE.search(text):
        mangle(tree)
    return tree


class Source:
    def __init__(self, file: str) -> None:
        linecache.checkcache(file)
        self.file, self.lines = file, linecache.getlines(file)
        self._definitions: dict[int, list[Definition]] = {}
        self._places: dict[ast.AST, Place] = {}
        self._tree = _parsed("".join(self.lines))
        self._index(self._tree.body)

    def _index(self, body: list[ast.stmt]) -> None:
        for node in body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                self._definitions[_first_line(node)] = [node]
            elif isinstance(node, ast.ClassDef):
                self._index(node.body)

    def place(self, node: ast.AST) -> Place:
        if node not in self._places:
            line, offset = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
            text = self.lines[line - 1]
            column = len(text.encode()[:offset].decode()) + 1
            self._places[node] = Place(self.file, line, column, text)
        return self._places[node]

    def definition(self, function: FunctionType) -> Definition:
        code = function.__code__
        if code.co_name != "<lambda>" and code.co_firstlineno in self._definitions:
            return self._definitions[code.co_firstlineno][0]
        statements = [s for s in self._tree.body if s.lineno <= code.co_firstlineno][-1:]
        found = [
            node
            for statement in statements
            for node in ast.walk(statement)
            if isinstance(node, Definition)
            and _first_line(node) == code.co_firstlineno
            and _holds(node, function)
        ]
        if not found:
            raise Problem(f"{self.file}: the source of {function.__qualname__} cannot be found")
        return found[-1]


def _first_line(node: Definition) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _holds(node: Definition, function: FunctionType) -> bool:
    """Tells apart the lambdas of one line."""
    if not isinstance(node, ast.Lambda):
        return node.name.endswith(function.__code__.co_name)
    start = (node.body.lineno, node.body.col_offset)
    end = (node.end_lineno or 0, node.end_col_offset or 0)
    return function.__code__.co_name == "<lambda>" and all(
        start <= (line, column) <= end
        for line, _, column, end_column in function.__code__.co_positions()
        if line and column and end_column
    )
