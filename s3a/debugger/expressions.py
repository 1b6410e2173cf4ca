"""Works out what the user asks for, in Python, on copies of the program's variables."""

import ast
import re
from functools import reduce
from operator import and_, or_
from typing import Any

from opl_export.problems import Problem
from s3a.qcode.numbers.integers import signed_word
from s3a.stacks.frames import Frame

_OPL_WORD = re.compile(r'"[^"]*"|\$[0-9A-Fa-f]{1,4}|\b[A-Za-z]\w*[%&$]?(\()?|<>|(?<![<>=!])=(?!=)')
_OPL_OPERATORS = {"=": "==", "<>": "!=", "AND": "and", "OR": "or", "NOT": "not"}


def evaluate(text: str, frame: Frame, in_python: bool) -> Any:
    names = frame.globals() | frame.variables()
    if not in_python:
        text, names = _from_opl(text, {name.upper(): value for name, value in names.items()})
    try:
        if not in_python:
            text = ast.unparse(_Bitwise().visit(ast.parse(text.strip(), "<string>", "eval")))
        return eval(text, names)
    except NameError as error:
        raise Problem(f"{error.name} has no value here, or the device does not keep it") from None
    except (Exception, SystemExit) as error:
        raise Problem(f"{type(error).__name__}: {error}") from None


def _from_opl(text: str, variables: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """OPL's names, subscripts and comparisons as Python's."""
    names: dict[str, Any] = {"logic": _logic}

    def rewritten(word: re.Match[str]) -> str:
        name, bracket = word[0].upper().removesuffix("("), word[1] or ""
        if name in _OPL_OPERATORS:
            return f" {_OPL_OPERATORS[name]} {bracket}"
        if name.startswith("$"):
            return f"({signed_word(int(name[1:], 16))})"
        if name.startswith('"'):
            return repr(word[0][1:-1])
        if name not in variables and f"{name}()" not in variables:
            raise Problem(f"there is no variable {word[0].removesuffix('(')} here")
        array = variables.get(f"{name}()", [])
        value = variables.get(name, array)
        key = f"v{len(names)}"
        names[key] = (lambda at=None: _element(array, at)) if bracket else value
        return key + bracket

    return _OPL_WORD.sub(rewritten, text), names


class _Bitwise(ast.NodeTransformer):
    """Turns each `and`, `or` and `not` into a call of `_logic`."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.BoolOp():
                operands = node.values
            case ast.UnaryOp(ast.Not()):
                operands = [node.operand]
            case _:
                return node
        return ast.Call(ast.Name("logic"), [ast.Constant(type(node.op).__name__), *operands], [])


def _logic(word: str, *operands: Any) -> Any:
    """OPL works on the bits of integers, in which true is -1. Of a float only its truth counts."""
    bits = [each if type(each) is int else -bool(each) for each in operands]
    result = ~bits[0] if word == "Not" else reduce(and_ if word == "And" else or_, bits)
    return result if int in map(type, operands) else bool(result)


def _element(array: list[Any], at: int | None) -> Any:
    if at is not None and not 1 <= at <= len(array):
        raise IndexError(f"the array has {len(array)} elements, counted from 1")
    return array if at is None else array[at - 1]
