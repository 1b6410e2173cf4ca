"""Works out at export what need not wait for the device."""

import operator
from collections.abc import Callable
from typing import Any

from opl_export.exporter.ir.nodes import (
    COMPARISONS,
    LOGIC,
    LONG_RANGE,
    LONGEST_STRING,
    ONE,
    ZERO,
    Const,
    Expr,
    Op,
    Var,
    is_op,
    split_off_constant,
)
from opl_export.language.keywords import FLOAT, LONG, STRING

OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
MIRRORS = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_MEANINGS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in COMPARISONS},
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "floordiv", "mod", "neg")},
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "invert": operator.invert,
    "not": operator.not_,
    "abs": abs,
    "min": min,
    "max": max,
    "len": len,
    "ord": ord,
    "str": str,
    "float": float,
    "power": lambda base, exponent: base**exponent if 0 <= exponent < 32 else None,
    "mid": lambda text, start, count: text[start : start + count] if start >= 0 else None,
    "slice": lambda text, start, stop: text[start:stop],
}


def op(name: str, *args: Expr, about: Any = None) -> Expr:
    return folded(Op(name, *args, about=about))


def plus(expr: Expr, amount: int) -> Expr:
    return op("add", expr, Const(amount))


def is_bool(expr: Expr) -> bool:
    if isinstance(expr, Op):
        return expr.name in LOGIC or (expr.name == "item" and expr.about.is_bool)
    return expr.is_bool if isinstance(expr, Var) else expr in (ZERO, ONE)


def folded(expr: Expr) -> Expr:
    """A simpler equal of an expression whose arguments are folded already."""
    if not isinstance(expr, Op):
        return expr
    args = expr.args
    if expr.name in _MEANINGS and all(isinstance(arg, Const) for arg in args):
        return _worked_out(expr)
    rule = _RULES.get(expr.name)
    return rule(expr, *args) if rule else expr


def _worked_out(expr: Op) -> Expr:
    try:
        value = _MEANINGS[expr.name](*(arg.value for arg in expr.args if isinstance(arg, Const)))
    except (ArithmeticError, TypeError):
        return expr  # the device raises it, if it ever gets there
    if isinstance(value, int):
        return Const(int(value), expr.kind) if value in LONG_RANGE else expr
    if isinstance(value, str) and len(value) <= LONGEST_STRING:
        return Const(value)
    return Const(value) if isinstance(value, float) else expr


def _split(expr: Expr) -> tuple[Expr, int]:
    """An integer expression as a part that varies, plus a constant."""
    parts = split_off_constant(expr, "add")
    return (parts[0], parts[1].value) if parts else (expr, 0)


def _add(expr: Op, left: Expr, right: Expr) -> Expr:
    if expr.kind == STRING:
        return _concatenate(expr, left, right)
    if expr.kind == FLOAT:
        return expr
    if isinstance(left, Const):
        left, right = right, left
    varying, constant = _split(left)
    if isinstance(right, Const):
        constant += right.value
    else:
        other, more = _split(right)
        if not (constant or more) or left.kind != expr.kind or right.kind != expr.kind:
            return expr
        varying, constant = expr.with_args((varying, other)), constant + more
    if constant not in LONG_RANGE:
        return expr
    if constant == 0:
        return varying if varying.kind == expr.kind else Op("long", varying)
    return Op("add", varying, Const(constant), kind=max(expr.kind, Const(constant).kind))


def _concatenate(expr: Op, left: Expr, right: Expr) -> Expr:
    if Const("") in (left, right):
        return right if left == Const("") else left
    if isinstance(right, Op) and right.name == "add":
        return op("add", op("add", left, right.args[0]), right.args[1])
    if isinstance(left, Op) and left.name == "add" and isinstance(right, Const):
        start, end = left.args
        if isinstance(end, Const) and len(end.value + right.value) <= LONGEST_STRING:
            return Op("add", start, Const(end.value + right.value))
    return expr


def _sub(expr: Op, left: Expr, right: Expr) -> Expr:
    if expr.kind > LONG:
        return expr
    if isinstance(right, Const) and -right.value in LONG_RANGE:
        return folded(Op("add", left, Const(-right.value), kind=expr.kind))
    varying, constant = _split(right)
    if isinstance(left, Const) and constant:
        rest = op("sub", Const(left.value, expr.kind), Const(constant))
        return Op("sub", rest, varying, kind=rest.kind)
    return expr


def _mul(expr: Op, left: Expr, right: Expr) -> Expr:
    if isinstance(left, Const):
        left, right = right, left
        expr = expr.with_args((left, right))
    if right == ONE and left.kind == expr.kind:
        return left
    if right == ZERO and expr.kind <= LONG:
        return Const(0, expr.kind)
    return expr


def _compare(expr: Op, left: Expr, right: Expr) -> Expr:
    if isinstance(left, Const) and not isinstance(right, Const):
        return op(MIRRORS[expr.name], right, left)
    if not isinstance(right, Const) or right.kind > LONG:
        return expr
    varying, constant = _split(left)
    if constant and right.value - constant in LONG_RANGE:
        return op(expr.name, varying, Const(right.value - constant))
    if expr.name in ("eq", "ne") and is_bool(left) and right in (ZERO, ONE):
        return left if (expr.name == "eq") == (right == ONE) else op("not", left)
    return expr


def _not(expr: Op, operand: Expr) -> Expr:
    if not isinstance(operand, Op):
        return expr
    if operand.name in OPPOSITES:
        return Op(OPPOSITES[operand.name], *operand.args)
    if operand.name in ("and_then", "or_else"):
        other = "or_else" if operand.name == "and_then" else "and_then"
        return Op(other, *(op("not", arg) for arg in operand.args))
    return operand.args[0] if operand.name == "not" else expr


def _lazy(expr: Op, left: Expr, right: Expr) -> Expr:
    neutral = ONE if expr.name == "and_then" else ZERO
    if isinstance(left, Const):
        return right if left == neutral else left
    if isinstance(right, Const):
        return left if right == neutral else right
    if isinstance(right, Op) and right.name == expr.name:
        return op(expr.name, op(expr.name, left, right.args[0]), right.args[1])
    return expr


def _index(expr: Op, index: Expr, length: Expr) -> Expr:
    if isinstance(index, Const):
        return index if index.value >= 0 else plus(length, index.value)
    return expr


def _item(expr: Op, index: Expr) -> Expr:
    if isinstance(index, Const) and index.value in expr.about.initial:
        return Const(expr.about.initial[index.value], expr.kind)
    return expr


def _min(expr: Op, left: Expr, right: Expr) -> Expr:
    # Python and the device number the characters alike below 128.
    if isinstance(left, Op) and left.name == "ord" and isinstance(right, Const):
        return expr.with_args((Op("byte", *left.args), right)) if right.value <= 128 else expr
    return expr


def _long(expr: Op, operand: Expr) -> Expr:
    if isinstance(operand, Const):
        return Const(operand.value, LONG)
    return operand if is_op(operand, "long") else expr


_RULES: dict[str, Callable[..., Expr]] = {
    **dict.fromkeys(COMPARISONS, _compare),
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "not": _not,
    "and_then": _lazy,
    "or_else": _lazy,
    "index": _index,
    "item": _item,
    "min": _min,
    "long": _long,
    "wrap": _index,
    "within": lambda expr, index, _: index if isinstance(index, Const) else expr,
    "mod": lambda expr, left, right: ZERO if right == ONE else expr,
    "floordiv": lambda expr, left, right: left if right == ONE and left.kind == expr.kind else expr,
}
