"""Arithmetic and truth."""

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from enum import Flag
from typing import Any

from opl_export.exporter.frontend.constants import as_dynamic, contents_of
from opl_export.exporter.frontend.frame import (
    Dynamic,
    Frame,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
)
from opl_export.exporter.frontend.inference.classes import (
    field_names,
    has_special_methods,
    is_frozen,
    is_record,
)
from opl_export.exporter.frontend.inference.operators import (
    Meaning,
    binary_signature,
    unary_type,
)
from opl_export.exporter.frontend.model import method_of, reflecting
from opl_export.exporter.frontend.storage import (
    as_float,
    length,
    parts,
    present,
    unwrapped,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ONE, ZERO, Assign, Const, Expr, Var, is_op
from opl_export.exporter.ir.operations import Operation
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    REAL,
    TEXT,
    DiskType,
    ListType,
    OptionalType,
    ScalarType,
    TupleType,
    TypeVariable,
)
from opl_export.exporter.optimise.fold import is_bool, op
from opl_export.language.keywords import INT, STRING

_ARITHMETIC: dict[type, tuple[Operation | None, Callable[[Any, Any], Any]]] = {
    ast.Add: (ops.ADD, operator.add),
    ast.Sub: (ops.SUB, operator.sub),
    ast.Mult: (ops.MUL, operator.mul),
    ast.Div: (ops.DIVIDE, operator.truediv),
    ast.FloorDiv: (ops.FLOORDIV, operator.floordiv),
    ast.Mod: (ops.MOD, operator.mod),
    ast.Pow: (ops.POWER, operator.pow),
    ast.LShift: (ops.MUL, operator.lshift),
    ast.RShift: (ops.FLOORDIV, operator.rshift),
    ast.BitAnd: (ops.AND, operator.and_),
    ast.BitOr: (ops.OR, operator.or_),
    ast.BitXor: (ops.XOR, operator.xor),
    ast.MatMult: (None, operator.matmul),
}
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}


def at_export(f: Frame, function: Callable[..., Any], *args: Any, **keywords: Any) -> Static:
    """Work out now what would be the same at any time."""
    states = [
        (vars(arg), repr(vars(arg)), set(vars(arg)))
        for arg in args
        if hasattr(arg, "__dict__") and has_special_methods(type(arg))
    ]
    try:
        result = function(*args, **keywords)
    except Exception as error:
        raise f.refusal(
            f"this always raises {type(error).__name__}: {error}", "correct it, or leave it out"
        ) from None
    if any(isinstance(arg, Iterator) for arg in args) or any(
        repr({k: v for k, v in now.items() if k in keys}) != old for now, old, keys in states
    ):
        raise f.refusal(
            "this changes what a module holds",
            "make it in main(), and pass it to the functions that need it",
        )
    return Static(result)


def sort_of(value: Value) -> type | None:
    """The class of a number or string."""
    if isinstance(value, Static):
        return type(value.value) if isinstance(value.value, int | float | str | bytes) else None
    return value.type.cls if isinstance(value.type, ScalarType) else None


def is_a(value: Value, *classes: type) -> bool:
    return issubclass(sort_of(value) or object, classes)


def boolean(expr: Expr) -> Value:
    return Static(bool(expr.value)) if isinstance(expr, Const) else dynamic(BOOL, expr)


def binary(f: Frame, sign: ast.operator, left: Value, right: Value) -> Value:
    left, right = present(f, left), present(f, right)
    return overloaded(f, sign, left, right) or arithmetic(f, sign, left, right)


def method_name(sign: ast.operator, prefix: str = "") -> str:
    """The prefix is `r` for the reflected method, and `i` for the one that works in place."""
    return f"__{prefix}{_ARITHMETIC[type(sign)][1].__name__.rstrip('_')}__"


def overloaded(f: Frame, sign: ast.operator, left: Value, right: Value) -> Value | None:
    """The result, if one of the program's classes defines the operator."""
    if _is_constant(left) and _is_constant(right):
        return None
    return reflecting(f, left, right, method_name(sign), method_name(sign, "r"))


def _is_constant(value: Value) -> bool:
    """Whether what an operator makes of it can be made at export, as nothing will change it."""
    cls = class_of(value)
    return isinstance(value, Static) and (not is_record(cls) or is_frozen(cls))


def arithmetic(f: Frame, sign: ast.operator, left: Value, right: Value) -> Value:
    """As the built-in classes do it."""
    operation, meaning = _ARITHMETIC[type(sign)]
    left, right = present(f, left), present(f, right)
    if isinstance(left, Static) and isinstance(right, Static):
        if isinstance(sign, ast.Pow | ast.LShift) and is_a(right, int) and right.value > 999:
            raise f.refusal("this number is far too large for the device", "use a smaller one")
        return at_export(f, meaning, left.value, right.value)
    signature = binary_signature(sign, class_of(left), class_of(right))
    if not signature or not operation:
        advice = "use an f-string" if is_a(left, str) else "write a function that does it"
        raise f.refusal(f"this operator cannot join {describe(left)} and {describe(right)}", advice)
    a, b = as_dynamic(f, left).expr, as_dynamic(f, right).expr
    if signature.meaning is Meaning.REPEAT:
        text, times = (a, b) if a.kind == STRING else (b, a)
        return dynamic(TEXT, op(ops.REPEAT, text, op(ops.MAX, times, ZERO)))
    if signature.meaning is Meaning.FLOATS:
        if operation is ops.POWER and b.kind != INT:
            raise f.refusal("this operator cannot be exported for a float", "use int() first")
        return dynamic(REAL, op(operation, as_float(f, a), _as_operand(f, operation, b)))
    if operation is ops.POWER and isinstance(b, Const) and b.value < 0:
        return dynamic(REAL, as_float(f, op(operation, a, b)))
    if issubclass(signature.result.cls, Flag):
        f.program.combined_flags.add(signature.result.cls)
    if isinstance(sign, ast.LShift | ast.RShift):
        return dynamic(INTEGER, _shifted(f, sign, a, b))
    return dynamic(signature.result, op(operation, a, b))


def _as_operand(f: Frame, operation: Operation, number: Expr) -> Expr:
    """Beside a float, OPL converts an integer by itself."""
    is_power = is_op(number, ops.POWER) and operation is not ops.POWER
    return as_float(f, number) if is_power else number


def _shifted(f: Frame, sign: ast.operator, a: Expr, b: Expr) -> Expr:
    with f.when(op(ops.LT, b, ZERO)):
        f.fail(ValueError)
    if isinstance(sign, ast.LShift):
        return op(ops.MUL, a, op(ops.POWER, Const(2), b))
    # Two steps, since 2**31 is too large for the device.
    rest = op(ops.MIN, op(ops.MAX, op(ops.SUB, b, Const(30)), ZERO), ONE)
    most = op(ops.FLOORDIV, a, op(ops.POWER, Const(2), op(ops.MIN, b, Const(30))))
    return op(ops.FLOORDIV, most, op(ops.POWER, Const(2), rest))


def unary(f: Frame, sign: ast.unaryop, operand: Value) -> Value:
    name, operand = _UNARY[type(sign)], present(f, operand)
    if not _is_constant(operand) and (method := method_of(f, operand, f"__{name}__")):
        return f.call(method, operand)
    if isinstance(operand, Static):
        return at_export(f, getattr(operator, name), operand.value)
    if not (typ := unary_type(sign, class_of(operand))):
        raise f.refusal(f"this operator cannot take {describe(operand)}", "use an int")
    operation = {"neg": ops.NEG, "invert": ops.INVERT}.get(name)
    return dynamic(typ, op(operation, operand.expr) if operation else operand.expr)


def truth(f: Frame, value: Value) -> Expr:
    if isinstance(value, Static):
        return Const(int(at_export(f, bool, value.value).value))
    typ = value.type
    if isinstance(typ, OptionalType):
        if isinstance(typ.inner.settled(), TypeVariable):
            return value.expr
        return both(f, value.expr, lambda: truth(f, unwrapped(value)))
    cls = class_of(value)
    if method := method_of(f, value, "__bool__"):
        return truth(f, f.call(method, value))
    if not issubclass(cls, int | float) and (method := method_of(f, value, "__len__")):
        return truth(f, f.call(method, value))
    if isinstance(typ, ScalarType) and (typ.is_integer or not typ.is_enum):
        if typ.cls is bool and is_bool(value.expr):
            return value.expr
        return op(ops.NE, value.expr, Const("") if typ.kind == STRING else ZERO)
    if isinstance(typ, ListType):
        return op(ops.NE, length(value), ZERO)
    if isinstance(typ, DiskType):
        return op(ops.NE, value.components[1], ZERO)
    if isinstance(typ, TupleType) and issubclass(cls, tuple):
        return Const(int(bool(typ.items)))
    if issubclass(cls, Sized) and not (issubclass(cls, tuple) and is_record(cls)):
        raise f.refusal(f"{describe(value)} takes its truth from a built-in class", "compare it")
    return ONE


def both(f: Frame, left: Expr, right: Callable[[], Expr]) -> Expr:
    return _lazily(f, ops.AND_THEN, left, right)


def all_of(f: Frame, tests: Iterable[Callable[[], Expr]]) -> Expr:
    result: Expr = ONE
    for test in tests:
        result = _lazily(f, ops.AND_THEN, result, test)
    return result


def any_of(f: Frame, tests: Iterable[Callable[[], Expr]]) -> Expr:
    result: Expr = ZERO
    for test in tests:
        result = _lazily(f, ops.OR_ELSE, result, test)
    return result


def _lazily(f: Frame, operation: Operation, left: Expr, right: Callable[[], Expr]) -> Expr:
    decisive = ZERO if operation is ops.AND_THEN else ONE
    if isinstance(left, Const):
        return left if left == decisive else right()
    with f.into() as further:
        second = right()
    if not further:
        return op(operation, left, second)
    result = Var("", INT, is_bool=True)
    further.append(Assign(f.place, result, second))
    decided = [Assign(f.place, result, decisive)]
    f.branch(left, *((further, decided) if operation is ops.AND_THEN else (decided, further)))
    f.steady.add(result)
    return result


def members(value: Value) -> Sequence[Value] | None:
    """Of a tuple or small frozen dataclass."""
    if isinstance(value, Dynamic):
        return parts(value, value.type) if isinstance(value.type, TupleType) else None
    if isinstance(value.value, tuple):
        return [Static(item) for item in contents_of(value.value)]
    names = field_names(type(value.value))
    return [Static(getattr(value.value, name)) for name in names] if names else None
