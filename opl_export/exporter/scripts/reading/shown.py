"""Finds the literal texts that are only ever printed, and gives them stand-ins for what we lack.

A stand-in is longer than its character, so no text that the script could look into may have one.
"""

import ast
import re
from collections import defaultdict

from opl_export.exporter.scripts.reading.scopes import Scopes
from opl_export.language.stand_ins import spelt

_FIELD = re.compile(r"\{[^{}]*[^\0-\x7f][^{}]*\}|%\(")


def put_stand_ins(tree: ast.Module, scopes: Scopes, is_main: bool) -> None:
    """Only the main script's variables are followed, as another module's may be imported."""
    survey = _Survey()
    loads: defaultdict[str, list[ast.expr]] = defaultdict(list)
    values: defaultdict[str, list[ast.expr]] = defaultdict(list)
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("print" | "input" as name), given, keywords) if (
                name not in scopes.bound and all(k.arg in ("sep", "end", "flush") for k in keywords)
            ):
                for each in (*given, *(keyword.value for keyword in keywords)):
                    survey.note(each, 0)
            case ast.Name(name, ast.Load()) | ast.NamedExpr(ast.Name(name)):
                loads[name].append(node)
            case ast.Assign([ast.Name(name)], value) | ast.AugAssign(
                ast.Name(name), ast.Add(), value
            ):
                values[name].append(value)
            case ast.ClassDef():  # whose variables are read as attributes
                for name in scopes.of[node].stores:
                    loads[name].append(ast.Name(name))
    count = -1
    while is_main and count != (count := len(survey.depths)):
        for name, assigned in values.items():
            depth, *others = {survey.depths.get(load) for load in loads[name]} or {None}
            for value in assigned if depth is not None and not others else ():
                survey.note(value, depth or 0)
    for node, depth in survey.depths.items():
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and not depth:
            node.value = spelt(node.value)


class _Survey:
    def __init__(self) -> None:
        self.depths: dict[ast.expr, int] = {}
        """0 for what is printed, 1 for a container whose items are, and so on."""

    def note(self, node: ast.expr, depth: int) -> None:
        self.depths[node] = depth
        parts: list[ast.expr] = []
        match node:
            case ast.IfExp(_, first, second) | ast.BinOp(first, ast.Add() | ast.Mult(), second):
                parts = [first, second]
            case ast.JoinedStr(pieces) if not depth:
                parts = pieces
            case ast.FormattedValue(value, -1, None):
                parts = [value]
            case ast.BinOp(ast.Constant(str(text)) as template, ast.Mod()) | ast.Call(
                ast.Attribute(ast.Constant(str(text)) as template, "format")
            ) if not depth and not _FIELD.search(text):
                parts = [template]
            case ast.Call(ast.Attribute(ast.Constant(str()) as gap, "join"), [items]) if not depth:
                parts = [gap]
                self.note(items, 1)
            case ast.Subscript(items, index) if not isinstance(index, ast.Slice):
                self.note(items, depth + 1)
            case ast.List(inner) | ast.Tuple(inner) if depth:
                parts, depth = inner, depth - 1
            case ast.ListComp(item) | ast.GeneratorExp(item) if depth:
                parts, depth = [item], depth - 1
            case ast.Dict(_, inner) if depth and all(node.keys):
                parts, depth = inner, depth - 1
        for part in parts:
            self.note(part, depth)
