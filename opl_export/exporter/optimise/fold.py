"""Constant folding, and the algebra that lets constants meet: `(x+1)+2` becomes `x+3`.

It is no pass of its own. Every pass builds its operations with `op`, so what it leaves is folded.
"""

from collections.abc import Callable
from typing import Any

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import LIMITS, LONG_RANGE, LONGEST_STRING, Interval, inside
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Const,
    Expr,
    Item,
    Op,
    Var,
    is_op,
    split_off_constant,
)
from opl_export.exporter.ir.operations import Comparison, Operation
from opl_export.language.keywords import FLOAT, LONG, STRING


def op(operation: Operation, *args: Expr) -> Expr:
    return folded(Op(operation, *args))


def plus(expr: Expr, amount: int) -> Expr:
    return op(ops.ADD, expr, Const(amount))


def is_bool(expr: Expr) -> bool:
    if isinstance(expr, Op):
        return expr.operation.is_test
    if isinstance(expr, Item):
        return expr.array.is_bool
    return expr.is_bool if isinstance(expr, Var) else expr in (ZERO, ONE)


def folded(expr: Expr) -> Expr:
    """A simpler equal of an expression whose arguments are folded already."""
    if not isinstance(expr, Op):
        return _item(expr, *expr.args) if isinstance(expr, Item) else expr
    args, evaluate = expr.args, expr.operation.evaluate
    if evaluate and all(isinstance(arg, Const) for arg in args):
        return _worked_out(expr, evaluate)
    rule = _RULES.get(expr.operation)
    return rule(expr, *args) if rule else expr


def _worked_out(expr: Op, evaluate: Callable[..., Any]) -> Expr:
    try:
        value = evaluate(*(arg.value for arg in expr.args if isinstance(arg, Const)))
    except (ArithmeticError, TypeError):
        return expr  # the device raises it, if it ever gets there
    if isinstance(value, int):
        return Const(int(value), expr.kind) if value in LONG_RANGE else expr
    if isinstance(value, str) and len(value) <= LONGEST_STRING:
        return Const(value)
    is_storable = isinstance(value, float) and (value == 0 or 1e-99 <= abs(value) < 1e100)
    return Const(value) if is_storable else expr


def _split(expr: Expr) -> tuple[Expr, int]:
    """An integer expression as a part that varies, plus a constant."""
    parts = split_off_constant(expr, ops.ADD)
    return (parts[0], parts[1].value) if parts else (expr, 0)


def _add(expr: Op, left: Expr, right: Expr) -> Expr:
    if expr.kind == STRING:
        return _concatenate(expr, left, right)
    if expr.kind == FLOAT:
        return expr
    if isinstance(left, Const):
        left, right = right, left
    if not isinstance(right, Const):
        return expr
    varying, constant = _split(left)
    return _with_constant(expr, varying, constant + right.value)


def regrouped(total: Op, interval: Interval) -> Expr:
    """`(x+1)+(y+2)` becomes `(x+y)+3`, if the interval of the total shows that `x+y` fits."""
    if any(isinstance(arg, Const) or arg.kind != total.kind for arg in total.args):
        return total
    (one, constant), (other, more) = map(_split, total.args)
    rest = interval[0] - constant - more, interval[1] - constant - more
    if not (constant or more) or not inside(rest, LIMITS[total.kind]):
        return total
    return _with_constant(total, total.with_args((one, other)), constant + more)


def _with_constant(expr: Op, varying: Expr, constant: int) -> Expr:
    if constant not in LONG_RANGE:
        return expr
    if constant == 0:
        return varying if varying.kind == expr.kind else Op(ops.LONG, varying)
    return Op(ops.ADD, varying, Const(constant), kind=max(expr.kind, Const(constant).kind))


def _concatenate(expr: Op, left: Expr, right: Expr) -> Expr:
    if Const("") in (left, right):
        return right if left == Const("") else left
    if isinstance(right, Op) and right.operation is ops.ADD:
        return op(ops.ADD, op(ops.ADD, left, right.args[0]), right.args[1])
    if isinstance(left, Op) and left.operation is ops.ADD and isinstance(right, Const):
        start, end = left.args
        if isinstance(end, Const) and len(end.value + right.value) <= LONGEST_STRING:
            return Op(ops.ADD, start, Const(end.value + right.value))
    return expr


def _sub(expr: Op, left: Expr, right: Expr) -> Expr:
    if expr.kind > LONG:
        return expr
    if isinstance(right, Const) and -right.value in LONG_RANGE:
        return folded(Op(ops.ADD, left, Const(-right.value), kind=expr.kind))
    varying, constant = _split(right)
    if isinstance(left, Const) and constant:
        rest = op(ops.SUB, Const(left.value, expr.kind), Const(constant))
        return Op(ops.SUB, rest, varying, kind=rest.kind)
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
    assert isinstance(expr.operation, Comparison)
    if isinstance(left, Const) and not isinstance(right, Const):
        return op(expr.operation.mirror, right, left)
    if not isinstance(right, Const) or right.kind > LONG:
        return expr
    varying, constant = _split(left)
    if constant and right.value - constant in LONG_RANGE:
        return op(expr.operation, varying, Const(right.value - constant))
    if expr.operation in (ops.EQ, ops.NE) and is_bool(left) and right in (ZERO, ONE):
        return left if (expr.operation is ops.EQ) == (right == ONE) else op(ops.NOT, left)
    return expr


def _not(expr: Op, operand: Expr) -> Expr:
    if not isinstance(operand, Op):
        return expr
    if isinstance(operand.operation, Comparison):
        return Op(operand.operation.opposite, *operand.args)
    if operand.operation in (ops.AND_THEN, ops.OR_ELSE):
        other = ops.OR_ELSE if operand.operation is ops.AND_THEN else ops.AND_THEN
        return Op(other, *(op(ops.NOT, arg) for arg in operand.args))
    return operand.args[0] if operand.operation is ops.NOT else expr


def _lazy(expr: Op, left: Expr, right: Expr) -> Expr:
    neutral = ONE if expr.operation is ops.AND_THEN else ZERO
    if isinstance(left, Const):
        return right if left == neutral else left
    if isinstance(right, Const):
        return left if right == neutral else right
    if isinstance(right, Op) and right.operation is expr.operation:
        return op(expr.operation, op(expr.operation, left, right.args[0]), right.args[1])
    return expr


def _index(expr: Op, index: Expr, length: Expr) -> Expr:
    if isinstance(index, Const):
        return index if index.value >= 0 else plus(length, index.value)
    return expr


def _item(expr: Item, index: Expr) -> Expr:
    if isinstance(index, Const) and index.value in expr.array.initial and not expr.array.is_aliased:
        return Const(expr.array.initial[index.value], expr.kind)
    return expr


def _min(expr: Op, left: Expr, right: Expr) -> Expr:
    # Python and the device number the characters alike below 128.
    if isinstance(left, Op) and left.operation is ops.ORD and isinstance(right, Const):
        return expr.with_args((Op(ops.BYTE, *left.args), right)) if right.value <= 128 else expr
    return expr


def _long(expr: Op, operand: Expr) -> Expr:
    if isinstance(operand, Const):
        return Const(operand.value, LONG)
    return operand if is_op(operand, ops.LONG) else expr


_RULES: dict[Operation, Callable[..., Expr]] = {
    **dict.fromkeys(ops.COMPARISONS, _compare),
    ops.ADD: _add,
    ops.SUB: _sub,
    ops.MUL: _mul,
    ops.NOT: _not,
    ops.AND_THEN: _lazy,
    ops.OR_ELSE: _lazy,
    ops.INDEX: _index,
    ops.MIN: _min,
    ops.LONG: _long,
    ops.WRAP: _index,
    ops.WITHIN: lambda expr, index, _: index if isinstance(index, Const) else expr,
    ops.MOD: lambda expr, left, right: ZERO if right == ONE else expr,
    ops.FLOORDIV: lambda expr, left, right: (
        left if right == ONE and left.kind == expr.kind else expr
    ),
}
