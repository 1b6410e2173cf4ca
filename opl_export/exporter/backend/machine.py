"""Expressions in OPL's own terms, and how they are written."""

import itertools
from collections.abc import Callable

from opl_export.exporter.ir.nodes import (
    CODE_PAGE,
    INT_RANGE,
    ZERO,
    Const,
    Expr,
    Native,
    Op,
    Proc,
    Var,
    is_typable,
)
from opl_export.language.keywords import INT, LONG, STRING

_OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_PRECEDENCE = {
    **dict.fromkeys(("AND", "OR"), 1),
    **dict.fromkeys(_OPPOSITES, 2),
    **dict.fromkeys("+-", 3),
    **dict.fromkeys("*/", 4),
    **dict.fromkeys(("NOT", "minus"), 5),
    "**": 6,
}
_OPERAND = 7
Namer = Callable[[Var | Proc], str]


def is_mask(expr: Expr) -> bool:
    """Whether it gives -1 or 0."""
    if not isinstance(expr, Op):
        return False
    if expr.name in ("AND", "OR", "NOT"):
        return all(map(is_mask, expr.args))
    return expr.name in _OPPOSITES


def negated(test: Expr) -> Expr:
    if isinstance(test, Const):
        return Const(int(not test.value))
    if isinstance(test, Op) and test.name in _OPPOSITES:
        return Op(_OPPOSITES[test.name], *test.args, kind=INT)
    if isinstance(test, Op) and is_mask(test):
        if test.name == "NOT":
            return test.args[0]
        return Op("OR" if test.name == "AND" else "AND", *map(negated, test.args), kind=INT)
    return Op("=", test, ZERO, kind=INT)


def as_test(test: Expr) -> Expr:
    """Without what `IF` does by itself."""
    if not isinstance(test, Op) or not test.args or test.args[0].kind > LONG:
        return test
    is_idle = test.name == "minus" or (test.name == "<>" and test.args[1] == ZERO)
    return as_test(test.args[0]) if is_idle else test


def written(expr: Expr, name: Namer, least: int = 0) -> str:
    """In brackets if it binds less tightly than `least`."""
    text, precedence = _written(expr, name)
    return f"({text})" if precedence < least else text


def _written(expr: Expr, name: Namer) -> tuple[str, int]:
    if isinstance(expr, Var):
        return name(expr), _OPERAND
    if isinstance(expr, Const):
        return _string(expr.value) if expr.kind == STRING else _number(expr)
    assert isinstance(expr, Op)
    if expr.name in _PRECEDENCE:
        return _operator(expr, name), _PRECEDENCE[expr.name]
    if expr.name == "native":
        return _native(expr.about, expr.args, name), _OPERAND
    head = expr.name if expr.about is None else name(expr.about) + ":" * (expr.name == "call")
    arguments = ",".join(written(arg, name) for arg in expr.args)
    return f"{head}({arguments})" if arguments else head, _OPERAND


def _operator(expr: Op, name: Namer) -> str:
    sign, level = expr.name, _PRECEDENCE[expr.name]
    if len(expr.args) == 1:
        return ("-" if sign == "minus" else "NOT ") + written(expr.args[0], name, _OPERAND)
    left, right = expr.args
    if sign == "+" and isinstance(right, Const) and right.kind <= LONG and -32768 < right.value < 0:
        sign, right = "-", Const(-right.value, right.kind)
    # Only a chain of one logical operator goes without brackets, for the reader's sake.
    is_chain = isinstance(left, Op) and left.name == sign and level == 1
    first = written(left, name, level if is_chain or level in (3, 4) else level + 1)
    second = written(right, name, level if expr.kind == STRING else level + 1)
    if second.startswith("-") and level > 2:
        second = f"({second})"
    return f"{first} {sign} {second}" if sign.isalpha() else first + sign + second


def _native(native: Native, args: tuple[Expr, ...], name: Namer) -> str:
    text, *pieces = native.template.split("{}")
    for arg, after in zip(args, pieces, strict=True):
        stands_alone = text[-1] in " (," and after[:1] in "),"
        text += written(arg, name, 0 if stands_alone else _OPERAND) + after
    return text


def _number(constant: Const) -> tuple[str, int]:
    value = constant.value
    if constant.kind <= LONG and value in (-(2**15), -(2**31)):
        return "$8000" if constant.kind == INT else f"&{value % 2**32:X}", _OPERAND
    digits = (
        f"&{abs(value):X}" if constant.kind == LONG and value in INT_RANGE else repr(abs(value))
    )
    return (f"-{digits}", _PRECEDENCE["minus"]) if value < 0 else (digits, _OPERAND)


def _string(text: str) -> tuple[str, int]:
    pieces = []
    for typable, chars in itertools.groupby(text, is_typable):
        if typable:
            pieces.append('"' + "".join(chars).replace('"', '""') + '"')
        else:
            pieces += [f"CHR$({code})" for code in "".join(chars).encode(CODE_PAGE)]
    return "+".join(pieces) or '""', _PRECEDENCE["+"] if len(pieces) > 1 else _OPERAND
