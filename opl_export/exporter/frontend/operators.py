"""Arithmetic, comparison and truth."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from enum import Flag
from functools import partial
from typing import Any

from opl_export.exporter.frontend.constants import as_dynamic, table
from opl_export.exporter.frontend.frame import (
    Dynamic,
    Frame,
    Static,
    Value,
    describe,
    dynamic,
    list_type_of,
)
from opl_export.exporter.frontend.inference.classes import compared_fields, field_names
from opl_export.exporter.frontend.inference.operators import (
    Meaning,
    are_comparable,
    binary_signature,
    unary_type,
)
from opl_export.exporter.frontend.storage import field_of, fit, length, parts, present, unwrapped
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ONE, ZERO, Assign, Const, Expr, Var
from opl_export.exporter.ir.operations import Comparison, Operation
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    REAL,
    TEXT,
    DiskType,
    ListType,
    OptionalType,
    Pool,
    RecordType,
    ScalarType,
    TupleType,
    TypeVariable,
)
from opl_export.exporter.optimise.fold import is_bool, op
from opl_export.language.keywords import INT, STRING
from opl_export.portable import OnDisk
from opl_export.stdlib import builtins as library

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
_MOST_COMPARED_IN_LINE = 6


def at_export(f: Frame, function: Callable[..., Any], *args: Any, **keywords: Any) -> Static:
    try:
        return Static(function(*args, **keywords))
    except Exception as error:
        raise f.refusal(
            f"this always raises {type(error).__name__}: {error}", "correct it, or leave it out"
        ) from None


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
        return dynamic(REAL, op(operation, op(ops.FLOAT, a), b))
    if isinstance(sign, ast.LShift | ast.RShift):
        return dynamic(INTEGER, _shifted(f, sign, a, b))
    return dynamic(signature.result, op(operation, a, b))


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
    name = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(sign)]
    operand = present(f, operand)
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
    if isinstance(typ, ScalarType) and (typ.is_integer or not typ.is_enum):
        if typ.cls is bool and is_bool(value.expr):
            return value.expr
        return op(ops.NE, value.expr, Const("") if typ.kind == STRING else ZERO)
    if isinstance(typ, ListType):
        return op(ops.NE, length(value), ZERO)
    if isinstance(typ, DiskType):
        return op(ops.NE, value.components[1], ZERO)
    cls = getattr(typ, "cls", None) or object
    for name in ("__bool__", "__len__"):
        if hasattr(cls, name) and not issubclass(cls, tuple):
            return truth(f, f.call(getattr(cls, name), value))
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


def compare(f: Frame, sign: ast.cmpop, left: Value, right: Value) -> Expr:
    if isinstance(sign, ast.NotEq | ast.IsNot | ast.NotIn):
        opposite = {ast.NotEq: ast.Eq(), ast.IsNot: ast.Is(), ast.NotIn: ast.In()}[type(sign)]
        return op(ops.NOT, compare(f, opposite, left, right))
    if isinstance(sign, ast.In):
        return contains(f, right, left)
    if isinstance(sign, ast.Eq | ast.Is):
        return equals(f, left, right, identical=isinstance(sign, ast.Is))
    relation = {ast.Lt: ops.LT, ast.LtE: ops.LE, ast.Gt: ops.GT, ast.GtE: ops.GE}[type(sign)]
    return ordered(f, relation, left, right)


def members(value: Value) -> Sequence[Value] | None:
    """Of a tuple or small frozen dataclass."""
    if isinstance(value, Dynamic):
        return parts(value, value.type) if isinstance(value.type, TupleType) else None
    if isinstance(value.value, tuple):
        return [Static(item) for item in value.value]
    names = field_names(type(value.value))
    return [Static(getattr(value.value, name)) for name in names] if names else None


def class_of(value: Value) -> Any:
    if isinstance(value, Static):
        return type(value.value)
    if isinstance(value.type, DiskType):
        return OnDisk
    if isinstance(value.type, ListType):
        return tuple if value.type.frozen else list
    return getattr(value.type, "cls", object) or tuple


def ordered(f: Frame, relation: Comparison, left: Value, right: Value) -> Expr:
    name = relation.name
    left, right = present(f, left), present(f, right)
    if isinstance(left, Static) and isinstance(right, Static):
        return truth(f, at_export(f, getattr(operator, name), left.value, right.value))
    if are_comparable(class_of(left), class_of(right)):
        return op(relation, as_dynamic(f, left).expr, as_dynamic(f, right).expr)
    cls = class_of(left)
    if _is_written(cls, f"__{name}__"):
        return truth(f, f.call(getattr(cls, f"__{name}__"), left, right))
    ones, others = members(left), members(right)
    has_order = issubclass(cls, tuple) or (ones and cls.__dataclass_params__.order)
    if ones and others and len(ones) == len(others) and has_order:
        return _in_dictionary_order(f, relation, ones, others)
    raise f.refusal(
        f"{describe(left)} and {describe(right)} cannot be put in order",
        "compare numbers, strings or tuples of them",
    )


def _in_dictionary_order(
    f: Frame, relation: Comparison, ones: Sequence[Value], others: Sequence[Value]
) -> Expr:
    if len(ones) == 1:
        return ordered(f, relation, ones[0], others[0])
    rest = partial(_in_dictionary_order, f, relation, ones[1:], others[1:])
    return any_of(
        f,
        [
            lambda: ordered(
                f, ops.LT if relation in (ops.LT, ops.LE) else ops.GT, ones[0], others[0]
            ),
            lambda: both(f, equals(f, ones[0], others[0]), rest),
        ],
    )


def _is_written(cls: type, method: str) -> bool:
    """Rather than inherited from `object` or made by `dataclass`."""
    code = getattr(getattr(cls, method, None), "__code__", None)
    return code is not None and not code.co_filename.startswith("<") and "self" in code.co_varnames


def equals(f: Frame, left: Value, right: Value, identical: bool = False) -> Expr:
    if isinstance(left, Static):
        if isinstance(right, Static):
            meaning = operator.is_ if identical else operator.eq
            return truth(f, at_export(f, meaning, left.value, right.value))
        left, right = right, left
    is_none = isinstance(right, Static) and right.value is None
    if isinstance(left.type, OptionalType):
        flag = left.expr
        if is_none:
            return op(ops.NOT, flag)
        if isinstance(right, Dynamic) and isinstance(right.type, OptionalType):
            other = right.expr
            inside = partial(equals, f, unwrapped(left), unwrapped(right), identical)
            alike = op(ops.EQ, flag, other)
            return both(f, alike, lambda: any_of(f, [lambda: op(ops.NOT, other), inside]))
        return both(f, flag, partial(equals, f, unwrapped(left), right, identical))
    if is_none:
        return ZERO
    if isinstance(right, Dynamic) and isinstance(right.type, OptionalType):
        return equals(f, right, left, identical)
    return _identical(f, left, right) if identical else _equal(f, left, right)


def _identical(f: Frame, left: Dynamic, right: Value) -> Expr:
    typ = left.type
    if isinstance(typ, ScalarType) and (typ.is_enum or typ.cls is bool):
        if class_of(right) is typ.cls:
            return _equal(f, left, right)
    elif isinstance(typ, Pool) and not getattr(typ, "frozen", False):
        return op(ops.EQ, left.expr, fit(f, right, typ).expr)
    raise f.refusal(f"`is` cannot be exported for {describe(left)}", "use ==")


def _equal(f: Frame, left: Dynamic, right: Value) -> Expr:
    typ, cls = left.type, class_of(left)
    if are_comparable(class_of(left), class_of(right)):
        return op(ops.EQ, left.expr, as_dynamic(f, right).expr)
    if _is_written(cls, "__eq__"):
        return truth(f, f.call(cls.__eq__, left, right))
    if isinstance(typ, ScalarType) and class_of(right) is cls:
        return op(ops.EQ, left.expr, fit(f, right, typ).expr)
    tuples = issubclass(cls, tuple) and issubclass(class_of(right), tuple)
    if tuples or cls is class_of(right):
        ones, others = members(left), members(right)
        if isinstance(typ, RecordType):
            other = fit(f, right, typ).expr
            if cls.__eq__ is object.__eq__:
                return op(ops.EQ, left.expr, other)
            ones = [field_of(typ, left.expr, name) for name in compared_fields(cls)]
            others = [field_of(typ, other, name) for name in compared_fields(cls)]
        if ones is None or others is None:
            lists = (fit(f, side, ListType(TypeVariable())) for side in (left, right))
            return truth(f, f.call(library.equal, *lists))
        if len(ones) != len(others):
            return ZERO
        return all_of(f, (partial(equals, f, *pair) for pair in zip(ones, others, strict=True)))
    raise f.refusal(
        f"{describe(left)} is compared with {describe(right)}", "convert one to the other's type"
    )


def contains(f: Frame, container: Value, item: Value) -> Expr:
    container = present(f, container)
    if isinstance(container, Static) and isinstance(item, Static):
        return truth(f, at_export(f, operator.contains, container.value, item.value))
    if is_a(container, str):
        return op(ops.GE, find(f, container, item), ZERO)
    item = f.hold(item)
    if is_a(container, Flag) and is_a(item, Flag):
        bits = as_dynamic(f, item).expr
        return op(ops.EQ, op(ops.AND, as_dynamic(f, container).expr, bits), bits)
    choices = members(container) if issubclass(class_of(container), tuple) else None
    if isinstance(container, Static):
        if not isinstance(container.value, tuple | list | set | frozenset | dict | range | bytes):
            raise f.refusal(f"`in` cannot search {describe(container)}", "use a tuple")
        constants = list(container.value)
        if isinstance(container.value, set | frozenset):
            constants.sort(key=repr)
        if is_a(item, int) and len(constants) > 2 and _are_consecutive(constants):
            number = as_dynamic(f, item).expr
            low, high = Const(int(min(constants))), Const(int(max(constants)))
            return op(ops.AND_THEN, op(ops.GE, number, low), op(ops.LE, number, high))
        choices = [Static(constant) for constant in constants]
        if len(choices) > _MOST_COMPARED_IN_LINE:
            whole = (
                container.value if isinstance(container.value, tuple | list) else tuple(constants)
            )
            container, choices = table(f, whole), None
    if choices is not None:
        return any_of(f, (partial(equals, f, item, choice) for choice in choices))
    if not list_type_of(container):
        raise f.refusal(f"`in` cannot search {describe(container)}", "use any() over it")
    return op(ops.GE, as_dynamic(f, f.call(library.position, container, item)).expr, ZERO)


def _are_consecutive(constants: list[Any]) -> bool:
    if not all(isinstance(constant, int) for constant in constants):
        return False
    return len(set(constants)) == len(range(min(constants), max(constants) + 1))


def find(f: Frame, text: Value, wanted: Value) -> Expr:
    """OPL's LOC ignores case, so it serves only where one side has no letters."""
    haystack, needle = fit(f, text, TEXT).expr, fit(f, wanted, TEXT).expr
    for side in (haystack, needle):
        if isinstance(side, Const) and re.fullmatch(r"[ -@\[-`{-~]+", side.value):
            return op(ops.SUB, op(ops.LOCATE, haystack, needle), ONE)
    return as_dynamic(f, f.call(library.find, text, wanted)).expr
