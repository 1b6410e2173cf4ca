"""The functions of a Python file, by their lines."""

import ast
from pathlib import Path
from typing import NamedTuple

from opl_export.problems import Place, Problem
from s3a.build.scripts import parse

MODULE = "<module>"


class Definition(NamedTuple):
    name: str  # with those of the classes and functions round it
    first: int
    last: int
    names: frozenset[str]  # all that it binds


class Definitions:
    """Reads each file once."""

    def __init__(self) -> None:
        self._files: dict[str, list[Definition]] = {}

    def of(self, file: str) -> list[Definition]:
        """The module first, and an inner function after its outer."""
        if file not in self._files:
            self._files[file] = _read(file)
        return self._files[file]

    def around(self, place: Place) -> Definition:
        module, *functions = self.of(place.file)
        return next((d for d in reversed(functions) if d.first <= place.line <= d.last), module)


def _read(file: str) -> list[Definition]:
    try:
        tree = parse(Path(file))
    except (OSError, Problem):
        tree = ast.Module([], [])  # the exporter made this code itself
    last = tree.body[-1].end_lineno or 1 if tree.body else 1
    found = [Definition(MODULE, 1, last, _names(tree))]
    waiting: list[tuple[ast.AST, str]] = [(tree, "")]
    for node, prefix in waiting:
        if isinstance(node, ast.FunctionDef):
            last = node.end_lineno or node.lineno
            found.append(Definition(prefix + node.name, node.lineno, last, _names(node)))
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            prefix += f"{node.name}."
        waiting += [(child, prefix) for child in ast.iter_child_nodes(node)]
    return found


def _names(tree: ast.AST) -> frozenset[str]:
    nodes = (n for n in ast.walk(tree) if not isinstance(getattr(n, "ctx", None), ast.Load))
    named = (getattr(node, key, None) for node in nodes for key in ("id", "arg", "name"))
    return frozenset(name for name in named if isinstance(name, str))
