"""Arithmetic, comparison and truth."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from enum import Flag
from functools import partial
from typing import Any

from opl_export.exporter.frontend.annotations import compared_fields, field_names
from opl_export.exporter.frontend.constants import as_run, table
from opl_export.exporter.frontend.frame import Frame, Known, Run, Value, describe, run, series_of
from opl_export.exporter.frontend.storage import field_of, fit, length, parts, present
from opl_export.exporter.ir.nodes import ONE, ZERO, Assign, Const, Expr, Var
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    REAL,
    TEXT,
    Disk,
    Maybe,
    Open,
    Pool,
    Record,
    Row,
    Scalar,
    Series,
)
from opl_export.exporter.optimise.fold import is_bool, op
from opl_export.language.keywords import FLOAT, INT, STRING
from opl_export.portable import OnDisk
from opl_export.stdlib import builtins as library

_ARITHMETIC: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.Div: ("divide", operator.truediv),
    ast.FloorDiv: ("floordiv", operator.floordiv),
    ast.Mod: ("mod", operator.mod),
    ast.Pow: ("power", operator.pow),
    ast.LShift: ("mul", operator.lshift),
    ast.RShift: ("floordiv", operator.rshift),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.MatMult: ("@", operator.matmul),
}
_MOST_COMPARED_IN_LINE = 6


def at_export(f: Frame, function: Callable[..., Any], *args: Any, **keywords: Any) -> Known:
    try:
        return Known(function(*args, **keywords))
    except Exception as error:
        raise f.refusal(
            f"this always raises {type(error).__name__}: {error}", "correct it, or leave it out"
        ) from None


def sort_of(value: Value) -> type | None:
    """The class of a number or string."""
    if isinstance(value, Known):
        return type(value.value) if isinstance(value.value, int | float | str | bytes) else None
    return value.shape.cls if isinstance(value.shape, Scalar) else None


def is_a(value: Value, *classes: type) -> bool:
    return issubclass(sort_of(value) or object, classes)


def boolean(expr: Expr) -> Value:
    return Known(bool(expr.value)) if isinstance(expr, Const) else run(BOOL, expr)


def binary(f: Frame, sign: ast.operator, left: Value, right: Value) -> Value:
    name, meaning = _ARITHMETIC[type(sign)]
    left, right = present(left), present(right)
    if isinstance(left, Known) and isinstance(right, Known):
        if isinstance(sign, ast.Pow | ast.LShift) and is_a(right, int) and right.value > 999:
            raise f.refusal("this number is far too large for the device", "use a smaller one")
        return at_export(f, meaning, left.value, right.value)
    if name == "mul" and is_a(right, str):
        left, right = right, left
    if is_a(left, int, float) and is_a(right, int, float):
        return _numbers(f, sign, as_run(f, left), as_run(f, right))
    if name == "add" and sort_of(left) in (str, bytes) and sort_of(left) is sort_of(right):
        one = as_run(f, left)
        return run(Scalar(sort_of(one) or str), op("add", one.expr, as_run(f, right).expr))
    if name == "mul" and isinstance(sign, ast.Mult) and is_a(left, str) and is_a(right, int):
        times = op("max", as_run(f, right).expr, ZERO)
        return run(TEXT, op("repeat", as_run(f, left).expr, times))
    advice = "use an f-string" if is_a(left, str) else "write a function that does it"
    raise f.refusal(f"this operator cannot join {describe(left)} and {describe(right)}", advice)


def _numbers(f: Frame, sign: ast.operator, left: Run, right: Run) -> Run:
    name = _ARITHMETIC[type(sign)][0]
    a, b = left.expr, right.expr
    if name == "divide" or FLOAT in (a.kind, b.kind):
        if name not in ("add", "sub", "mul", "divide") and not (name == "power" and b.kind == INT):
            raise f.refusal("this operator cannot be exported for a float", "use int() first")
        return run(REAL, op(name, op("float", a), b))
    if name == "@":
        raise f.refusal("@ cannot be exported", "use loops")
    if isinstance(sign, ast.LShift | ast.RShift):
        with f.when(op("lt", b, ZERO)):
            f.fail(ValueError)
        if isinstance(sign, ast.LShift):
            return run(INTEGER, op("mul", a, op("power", Const(2), b)))
        # Two steps, since 2**31 is too large for the device.
        rest = op("power", Const(2), op("min", op("max", op("sub", b, Const(30)), ZERO), ONE))
        b = op("power", Const(2), op("min", b, Const(30)))
        return run(INTEGER, op("floordiv", op("floordiv", a, b), rest))
    keeps_class = sort_of(left) is sort_of(right) and is_a(left, bool, Flag)
    return run(
        left.shape if keeps_class and name in ("and", "or", "xor") else INTEGER, op(name, a, b)
    )


def unary(f: Frame, sign: ast.unaryop, operand: Value) -> Value:
    name = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(sign)]
    operand = present(operand)
    if isinstance(operand, Known):
        return at_export(f, getattr(operator, name), operand.value)
    if not is_a(operand, int, *([] if name == "invert" else [float])) or is_a(operand, Flag):
        raise f.refusal(f"this operator cannot take {describe(operand)}", "use an int")
    shape = REAL if is_a(operand, float) else INTEGER
    return run(shape, operand.expr if name == "pos" else op(name, operand.expr))


def truth(f: Frame, value: Value) -> Expr:
    if isinstance(value, Known):
        return Const(int(at_export(f, bool, value.value).value))
    shape = value.shape
    if isinstance(shape, Maybe):
        if isinstance(shape.inner.settled(), Open):
            return value.expr
        return both(f, value.expr, lambda: truth(f, present(value)))
    if isinstance(shape, Scalar) and (shape.is_integer or not shape.is_enum):
        if shape.cls is bool and is_bool(value.expr):
            return value.expr
        return op("ne", value.expr, Const("") if shape.kind == STRING else ZERO)
    if isinstance(shape, Series):
        return op("ne", length(value), ZERO)
    if isinstance(shape, Disk):
        return op("ne", value.leaves[1], ZERO)
    cls = getattr(shape, "cls", None) or object
    for name in ("__bool__", "__len__"):
        if hasattr(cls, name) and not issubclass(cls, tuple):
            return truth(f, f.call(getattr(cls, name), value))
    return ONE


def both(f: Frame, left: Expr, right: Callable[[], Expr]) -> Expr:
    return _lazily(f, "and_then", left, right)


def all_of(f: Frame, tests: Iterable[Callable[[], Expr]]) -> Expr:
    result: Expr = ONE
    for test in tests:
        result = _lazily(f, "and_then", result, test)
    return result


def any_of(f: Frame, tests: Iterable[Callable[[], Expr]]) -> Expr:
    result: Expr = ZERO
    for test in tests:
        result = _lazily(f, "or_else", result, test)
    return result


def _lazily(f: Frame, name: str, left: Expr, right: Callable[[], Expr]) -> Expr:
    decisive = ZERO if name == "and_then" else ONE
    if isinstance(left, Const):
        return left if left == decisive else right()
    with f.into() as further:
        second = right()
    if not further:
        return op(name, left, second)
    result = Var("", INT, is_bool=True)
    further.append(Assign(f.place, result, second))
    decided = [Assign(f.place, result, decisive)]
    f.branch(left, *((further, decided) if name == "and_then" else (decided, further)))
    f.steady.add(result)
    return result


def compare(f: Frame, sign: ast.cmpop, left: Value, right: Value) -> Expr:
    if isinstance(sign, ast.NotEq | ast.IsNot | ast.NotIn):
        opposite = {ast.NotEq: ast.Eq(), ast.IsNot: ast.Is(), ast.NotIn: ast.In()}[type(sign)]
        return op("not", compare(f, opposite, left, right))
    if isinstance(sign, ast.In):
        return contains(f, right, left)
    if isinstance(sign, ast.Eq | ast.Is):
        return equals(f, left, right, identical=isinstance(sign, ast.Is))
    name = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}[type(sign)]
    return ordered(f, name, left, right)


def members(value: Value) -> Sequence[Value] | None:
    """Of a tuple or small frozen dataclass."""
    if isinstance(value, Run):
        return parts(value, value.shape) if isinstance(value.shape, Row) else None
    if isinstance(value.value, tuple):
        return [Known(item) for item in value.value]
    names = field_names(type(value.value))
    return [Known(getattr(value.value, name)) for name in names] if names else None


def class_of(value: Value) -> Any:
    if isinstance(value, Known):
        return type(value.value)
    if isinstance(value.shape, Disk):
        return OnDisk
    if isinstance(value.shape, Series):
        return tuple if value.shape.frozen else list
    return getattr(value.shape, "cls", object) or tuple


def _comparable(left: Value, right: Value) -> bool:
    numbers = is_a(left, int, float) and is_a(right, int, float)
    return numbers or (sort_of(left) in (str, bytes) and sort_of(left) is sort_of(right))


def ordered(f: Frame, name: str, left: Value, right: Value) -> Expr:
    left, right = present(left), present(right)
    if isinstance(left, Known) and isinstance(right, Known):
        return truth(f, at_export(f, getattr(operator, name), left.value, right.value))
    if _comparable(left, right):
        return op(name, as_run(f, left).expr, as_run(f, right).expr)
    cls = class_of(left)
    if _is_written(cls, f"__{name}__"):
        return truth(f, f.call(getattr(cls, f"__{name}__"), left, right))
    ones, others = members(left), members(right)
    has_order = issubclass(cls, tuple) or (ones and cls.__dataclass_params__.order)
    if ones and others and len(ones) == len(others) and has_order:
        return _in_dictionary_order(f, name, ones, others)
    raise f.refusal(
        f"{describe(left)} and {describe(right)} cannot be put in order",
        "compare numbers, strings or tuples of them",
    )


def _in_dictionary_order(
    f: Frame, name: str, ones: Sequence[Value], others: Sequence[Value]
) -> Expr:
    if len(ones) == 1:
        return ordered(f, name, ones[0], others[0])
    rest = partial(_in_dictionary_order, f, name, ones[1:], others[1:])
    return any_of(
        f,
        [
            lambda: ordered(f, name[0] + "t", ones[0], others[0]),
            lambda: both(f, equals(f, ones[0], others[0]), rest),
        ],
    )


def _is_written(cls: type, method: str) -> bool:
    """Rather than inherited from `object` or made by `dataclass`."""
    code = getattr(getattr(cls, method, None), "__code__", None)
    return code is not None and not code.co_filename.startswith("<") and "self" in code.co_varnames


def equals(f: Frame, left: Value, right: Value, identical: bool = False) -> Expr:
    if isinstance(left, Known):
        if isinstance(right, Known):
            meaning = operator.is_ if identical else operator.eq
            return truth(f, at_export(f, meaning, left.value, right.value))
        left, right = right, left
    is_none = isinstance(right, Known) and right.value is None
    if isinstance(left.shape, Maybe):
        flag = left.expr
        if is_none:
            return op("not", flag)
        if isinstance(right, Run) and isinstance(right.shape, Maybe):
            other = right.expr
            inside = partial(equals, f, present(left), present(right), identical)
            alike = op("eq", flag, other)
            return both(f, alike, lambda: any_of(f, [lambda: op("not", other), inside]))
        return both(f, flag, partial(equals, f, present(left), right, identical))
    if is_none:
        return ZERO
    if isinstance(right, Run) and isinstance(right.shape, Maybe):
        return equals(f, right, left, identical)
    return _identical(f, left, right) if identical else _equal(f, left, right)


def _identical(f: Frame, left: Run, right: Value) -> Expr:
    shape = left.shape
    if isinstance(shape, Scalar) and (shape.is_enum or shape.cls is bool):
        if class_of(right) is shape.cls:
            return _equal(f, left, right)
    elif isinstance(shape, Pool) and not getattr(shape, "frozen", False):
        return op("eq", left.expr, fit(f, right, shape).expr)
    raise f.refusal(f"`is` cannot be exported for {describe(left)}", "use ==")


def _equal(f: Frame, left: Run, right: Value) -> Expr:
    shape, cls = left.shape, class_of(left)
    if _comparable(left, right):
        return op("eq", left.expr, as_run(f, right).expr)
    if _is_written(cls, "__eq__"):
        return truth(f, f.call(cls.__eq__, left, right))
    if isinstance(shape, Scalar) and class_of(right) is cls:
        return op("eq", left.expr, fit(f, right, shape).expr)
    tuples = issubclass(cls, tuple) and issubclass(class_of(right), tuple)
    if tuples or cls is class_of(right):
        ones, others = members(left), members(right)
        if isinstance(shape, Record):
            other = fit(f, right, shape).expr
            if cls.__eq__ is object.__eq__:
                return op("eq", left.expr, other)
            ones = [field_of(shape, left.expr, name) for name in compared_fields(cls)]
            others = [field_of(shape, other, name) for name in compared_fields(cls)]
        if ones is None or others is None:
            lists = (fit(f, side, Series(Open())) for side in (left, right))
            return truth(f, f.call(library.equal, *lists))
        if len(ones) != len(others):
            return ZERO
        return all_of(f, (partial(equals, f, *pair) for pair in zip(ones, others, strict=True)))
    raise f.refusal(
        f"{describe(left)} is compared with {describe(right)}", "convert one to the other's type"
    )


def contains(f: Frame, container: Value, item: Value) -> Expr:
    container = present(container)
    if isinstance(container, Known) and isinstance(item, Known):
        return truth(f, at_export(f, operator.contains, container.value, item.value))
    if is_a(container, str):
        return op("ge", find(f, container, item), ZERO)
    item = f.hold(item)
    if is_a(container, Flag) and is_a(item, Flag):
        bits = as_run(f, item).expr
        return op("eq", op("and", as_run(f, container).expr, bits), bits)
    choices = members(container) if issubclass(class_of(container), tuple) else None
    if isinstance(container, Known):
        if not isinstance(container.value, tuple | list | set | frozenset | dict | range | bytes):
            raise f.refusal(f"`in` cannot search {describe(container)}", "use a tuple")
        constants = list(container.value)
        if isinstance(container.value, set | frozenset):
            constants.sort(key=repr)
        if is_a(item, int) and len(constants) > 2 and _is_a_run(constants):
            number = as_run(f, item).expr
            low, high = Const(int(min(constants))), Const(int(max(constants)))
            return op("and_then", op("ge", number, low), op("le", number, high))
        choices = [Known(constant) for constant in constants]
        if len(choices) > _MOST_COMPARED_IN_LINE:
            whole = (
                container.value if isinstance(container.value, tuple | list) else tuple(constants)
            )
            container, choices = table(f, whole), None
    if choices is not None:
        return any_of(f, (partial(equals, f, item, choice) for choice in choices))
    if not series_of(container):
        raise f.refusal(f"`in` cannot search {describe(container)}", "use any() over it")
    return op("ge", as_run(f, f.call(library.position, container, item)).expr, ZERO)


def _is_a_run(constants: list[Any]) -> bool:
    if not all(isinstance(constant, int) for constant in constants):
        return False
    return len(set(constants)) == len(range(min(constants), max(constants) + 1))


def find(f: Frame, text: Value, wanted: Value) -> Expr:
    """OPL's LOC ignores case, so it serves only where one side has no letters."""
    haystack, needle = fit(f, text, TEXT).expr, fit(f, wanted, TEXT).expr
    for side in (haystack, needle):
        if isinstance(side, Const) and re.fullmatch(r"[ -@\[-`{-~]+", side.value):
            return op("sub", op("locate", haystack, needle), ONE)
    return as_run(f, f.call(library.find, text, wanted)).expr
