"""Seeded random exportable Python: `python -m tools.random_python SEED`.

A case is a function `caseN(psion)` that traces its results, with the classes and functions that it
needs. Cases that overflow or fail in Python are thrown away, so the device must agree on the rest.
"""

import ast
import random
import re
import sys
import textwrap
from functools import cache
from types import SimpleNamespace
from typing import Any

from tools.grammars import Grammar, objects, storage

BATCH = 16
"""So many cases in a row have one grammar, and can share an app."""
_GRAMMARS = (storage.GRAMMAR, *[objects.GRAMMAR] * 7)  # a case of the first is five times the size
_HOLE = re.compile(r"(?<!\{)\{([A-Z]+)\}")
_OPTIONAL_METHOD = re.compile(r"   \?((?:@.*\n    )?def .*\n(?: {8}.*\n)+)")


def grammar_of(seed: int) -> Grammar:
    return _GRAMMARS[seed // BATCH % len(_GRAMMARS)]


class Writer:
    def __init__(self, seed: int, grammar: Grammar) -> None:
        self._random, self._grammar, self._seed = random.Random(seed), grammar, seed

    def case(self) -> str:
        grammar = self._grammar
        source = self._fill(grammar.case, 2)
        if grammar.variables:
            source = self._with_definitions(source)
        source = re.sub(r"(?<=\w)@", str(self._seed), source)
        return source.replace("{{", "{").replace("}}", "}")

    def _with_definitions(self, source: str) -> str:
        """Only what the body names, since the time to export grows with the rest."""
        start = end = ""
        for name, (making, showing) in reversed(list(self._grammar.variables.items())):
            if re.search(rf"\b{name}\b", source + start):
                start, end = f"    {self._fill(making, 0)}\n{start}", f" {showing}{end}"
        source = source.replace("{START}\n", start).replace("{END}", end)
        classes = "".join(
            "\n" + _OPTIONAL_METHOD.sub(self._perhaps, self._fill(text, 0)) + "\n"
            for name, text in self._grammar.classes.items()
            if name in source
        )
        return source.replace("{CLASSES}", classes)

    def _perhaps(self, method: re.Match[str]) -> str:
        return self._random.choice(("", f"    {method[1]}"))

    def _fill(self, form: str, depth: int, where: str = "") -> str:
        def line(text: str) -> str:
            filled = _HOLE.sub(lambda hole: self._hole(hole[1], depth, where), text.lstrip())
            return textwrap.indent(filled, text.removesuffix(text.lstrip()))

        return "\n".join(map(line, form.split("\n")))

    def _hole(self, kind: str, depth: int, where: str) -> str:
        choice, grammar = self._random.choice, self._grammar
        if kind == "K":
            return f"({choice((0, 1, 2, 3, 7, 10, -1, -2, -13, 25, 100, 181))})"
        if kind == "N":
            return str(choice((1, 2, 3, 4, 5, 8)))
        if kind in grammar.lengths:
            return self._block(grammar.lengths[kind], 2, kind)
        if kind in ("T", "R", "M"):
            block = self._block(choice((1, 1, 2)), depth - 1, where + " loop" * (kind == "R"))
            return textwrap.indent(block, "    ") if kind == "M" else block
        if kind not in grammar.leaves:
            return f"{{{kind}}}"
        is_leaf = kind not in grammar.forms or depth <= 0 or self._random.random() < 0.3
        return self._fill(choice((grammar.leaves if is_leaf else grammar.forms)[kind]), depth - 1)

    def _block(self, count: int, depth: int, where: str) -> str:
        statements = (self._statement(depth, where) for _ in range(count))
        return textwrap.indent("\n".join(statements), "    ")

    def _statement(self, depth: int, where: str) -> str:
        choice, luck = self._random.choice, self._random.random()
        if luck < 0.3 and depth > 0:
            return self._fill(choice(self._grammar.compound), depth, where)
        if 0.3 <= luck < 0.42:
            jumps = [*self._grammar.jumps[where.split()[0]], *["raise Foul"] * (depth < 2)]
            jumps += ["break", "continue"] * ("loop" in where)
            return self._fill("if {B}:\n    " + choice(jumps), 2)
        return self._fill(choice(self._grammar.simple), 2)


class _TooMuch(BaseException):
    """No handler in a case catches it."""


class _Checking(ast.NodeTransformer):
    """Has Python stop wherever the device would be right to."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.AnnAssign):
            node.value = node.value and self.visit(node.value)
            return node
        is_long = _is_long(node)
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call):
            return ast.Call(ast.Name("_fits", ast.Load()), [node, ast.Constant(is_long)], [])
        return node


def _is_long(node: ast.AST) -> bool:
    """By its first operand."""
    if isinstance(node, ast.BinOp):
        return _is_long(node.left)
    if isinstance(node, ast.UnaryOp):
        return _is_long(node.operand)
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("abs", "max"):
        return _is_long(node.args[0])
    return getattr(getattr(node, "func", node), "id", "") in ("w", "Long")


@cache
def _shared(header: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": __name__}
    exec(header, names)
    return names


def _runs_well(header: str, source: str, name: str) -> bool:
    steps = 0

    def fits(value: Any, is_long: bool = False) -> Any:
        nonlocal steps
        steps += 1
        if steps > 12000 or isinstance(value, float):
            raise _TooMuch
        if isinstance(value, int) and abs(value) >> (30 if is_long else 15):
            raise _TooMuch
        if isinstance(value, list | tuple | str) and len(value) > (80 if type(value) is str else 9):
            raise _TooMuch
        return value

    def look_at(value: Any, is_long: bool = False) -> None:
        """For what `+=` and `append` have made."""
        if hasattr(value, "__dataclass_fields__"):
            value = list(vars(value).values())
        if type(value) in (int, list, tuple):
            fits(value, is_long)
        for part in value if type(value) is list else ():
            look_at(part)

    def watch(frame: Any, *_: Any) -> Any:
        for variable, value in frame.f_locals.items():
            look_at(value, variable == "w")
        return watch

    tree = ast.fix_missing_locations(_Checking().visit(ast.parse(source)))
    names = _shared(header) | {"_fits": fits}
    tracer = sys.gettrace()
    try:
        exec(compile(tree, "case", "exec"), names)
        sys.settrace(lambda frame, *_: watch if frame.f_code.co_filename == "case" else None)
        names[name](SimpleNamespace(option=lambda _: 0, trace=len))
    except (Exception, _TooMuch):
        return False
    finally:
        sys.settrace(tracer)
    return True


def case(seed: int) -> str:
    """Defines `case<seed>(psion)`, and needs the header of its grammar."""
    writer = Writer(seed, grammar_of(seed))
    while not _runs_well(grammar_of(seed).header, source := writer.case(), f"case{seed}"):
        pass
    return source


if __name__ == "__main__":
    print(grammar_of(int(sys.argv[1])).header + case(int(sys.argv[1])))
