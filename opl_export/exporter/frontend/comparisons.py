"""Equality, order and `in`."""

import ast
import dataclasses
import operator
import re
from collections.abc import Callable, Sequence
from enum import Flag
from functools import partial
from typing import Any

from opl_export.exporter.frontend.constants import as_dynamic, table
from opl_export.exporter.frontend.frame import (
    NONE,
    Dynamic,
    Frame,
    Static,
    Value,
    class_of,
    describe,
    is_none,
    is_optional,
    list_type_of,
)
from opl_export.exporter.frontend.inference.classes import (
    compared_fields,
    has_special_methods,
    is_equal_only_to_itself,
    written,
)
from opl_export.exporter.frontend.inference.operators import are_comparable
from opl_export.exporter.frontend.model import (
    assume_alike,
    assume_of_class,
    exact_class,
    method_of,
    reflecting,
)
from opl_export.exporter.frontend.operators import (
    all_of,
    any_of,
    at_export,
    boolean,
    both,
    is_a,
    members,
    truth,
)
from opl_export.exporter.frontend.storage import either, field_of, fit, present, unwrapped
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ONE, ZERO, Const, Expr
from opl_export.exporter.ir.operations import Comparison
from opl_export.exporter.ir.types import TEXT, ListType, Pool, RecordType, ScalarType, TypeVariable
from opl_export.exporter.optimise.fold import op
from opl_export.stdlib import builtins as library

Equality = Callable[[Frame, Value, Value], Expr]
"""Of two values that are not optional."""
_RELATIONS: dict[type, Comparison] = {
    ast.Eq: ops.EQ,
    ast.NotEq: ops.NE,
    ast.Lt: ops.LT,
    ast.LtE: ops.LE,
    ast.Gt: ops.GT,
    ast.GtE: ops.GE,
}
_MOST_COMPARED_IN_LINE = 6


def compare(f: Frame, sign: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(sign, ast.In | ast.NotIn | ast.Is | ast.IsNot):
        is_in = isinstance(sign, ast.In | ast.NotIn)
        test = contains(f, right, left) if is_in else equals(f, left, right, identical)
        return boolean(test if isinstance(sign, ast.In | ast.Is) else op(ops.NOT, test))
    relation = _RELATIONS[type(sign)]
    may_be_none = any(is_optional(side) or is_none(side) for side in (left, right))
    if not may_be_none and (result := _by_method(f, relation, left, right)):
        return result  # which need not be a bool
    if relation is ops.NE:
        return boolean(op(ops.NOT, equals(f, left, right, _not_unequal)))
    return boolean(
        equals(f, left, right) if relation is ops.EQ else ordered(f, relation, left, right)
    )


def _by_method(f: Frame, relation: Comparison, left: Value, right: Value) -> Value | None:
    if isinstance(left, Static) and isinstance(right, Static):
        return at_export(f, getattr(operator, relation.name), left.value, right.value)
    names = f"__{relation.name}__", f"__{relation.mirror.name}__"
    if not (is_none(left) or is_none(right)):
        return reflecting(f, left, right, *names)
    value = right if is_none(left) else left
    if not (method := method_of(f, value, names[0])):
        return None
    if result := f.attempt(lambda: f.call(method, value, NONE)):
        return result
    f.fail(TypeError)  # the method takes no None
    return Static(False)


def ordered(f: Frame, relation: Comparison, left: Value, right: Value) -> Expr:
    left, right = present(f, left), present(f, right)
    if result := _by_method(f, relation, left, right):
        return truth(f, result)
    cls = class_of(left)
    if are_comparable(cls, class_of(right)):
        return op(relation, as_dynamic(f, left).expr, as_dynamic(f, right).expr)
    ones, others = members(left), members(right)
    if dataclasses.is_dataclass(cls) and cls is class_of(right):
        names = compared_fields(cls, f"__{relation.name}__")
        ones, others = _fields(f, left, names), _fields(f, right, names)
    elif not (issubclass(cls, tuple) and issubclass(class_of(right), tuple)):
        ones = None
    if ones and others and len(ones) == len(others):
        return _in_dictionary_order(f, relation, ones, others)
    raise f.refusal(
        f"{describe(left)} and {describe(right)} cannot be put in order",
        "compare numbers, strings or tuples of them",
    )


def _fields(f: Frame, record: Value, names: Sequence[str]) -> list[Value]:
    if isinstance(record, Static):
        return [Static(getattr(record.value, name)) for name in names]
    if isinstance(record.type, RecordType):
        return [field_of(record.type, record.expr, name) for name in names]
    fields = dict(zip(getattr(record.type, "names", ()), members(record) or (), strict=True))
    return [fields[name] for name in names]


def _in_dictionary_order(
    f: Frame, relation: Comparison, ones: Sequence[Value], others: Sequence[Value]
) -> Expr:
    """The first pair that differs decides."""
    if not ones:
        return Const(int(relation in (ops.LE, ops.GE)))
    one, other = ones[0], others[0]
    rest = partial(_in_dictionary_order, f, relation, ones[1:], others[1:])
    if not all(class_of(side) in (int, bool, float, str) for side in (one, other)):
        decided = partial(ordered, f, relation, one, other)
        test = alike(f, one, other)
        return truth(f, either(f, test, lambda: boolean(rest()), lambda: boolean(decided())))
    if len(ones) == 1:
        return ordered(f, relation, one, other)
    strictly = ops.LT if relation in (ops.LT, ops.LE) else ops.GT
    is_before = partial(ordered, f, strictly, one, other)
    return any_of(f, [is_before, lambda: both(f, equals(f, one, other), rest)])


def _equal(f: Frame, left: Value, right: Value) -> Expr:
    result = _by_method(f, ops.EQ, left, right)
    return truth(f, result) if result else _plainly_equal(f, left, right)


def _not_unequal(f: Frame, left: Value, right: Value) -> Expr:
    """Only `object.__ne__` turns to `__eq__`: those of int and tuple do not."""
    if result := _by_method(f, ops.NE, left, right):
        return op(ops.NOT, truth(f, result))
    owners = [side for side in (left, right) if written(class_of(side), "__eq__")]
    has_own = owners and all(class_of(side).__ne__ is not object.__ne__ for side in owners)
    return (_plainly_equal if has_own else _equal)(f, left, right)


def equals(f: Frame, left: Value, right: Value, equality: Equality = _equal) -> Expr:
    """An optional value is compared as what it holds, or else as None."""
    if not (is_optional(left) or is_optional(right)):
        return equality(f, left, right)
    if any(has_special_methods(class_of(unwrapped(side))) for side in (left, right)):
        left, right = f.hold(left), f.hold(right)
    optional = as_dynamic(f, left if is_optional(left) else right)

    def as_if(value: Value) -> Callable[[], Expr]:
        return partial(
            equals, f, *((value, right) if optional is left else (left, value)), equality
        )

    ways = (optional.expr, as_if(unwrapped(optional))), (op(ops.NOT, optional.expr), as_if(NONE))
    return any_of(f, [partial(both, f, *way) for way in ways])


def alike(f: Frame, one: Value, other: Value) -> Expr:
    """As lists and tuples compare their items: an object is its own equal, whatever it says."""
    return equals(f, one, other, _same_or_equal)


def _same_or_equal(f: Frame, one: Value, other: Value) -> Expr:
    cls = class_of(one)
    if cls is class_of(other) and written(cls, "__eq__"):
        typ = as_dynamic(f, one if isinstance(one, Dynamic) else other).type
        if isinstance(typ, RecordType | ScalarType):
            same = op(ops.EQ, fit(f, one, typ).expr, fit(f, other, typ).expr)
            return any_of(f, [lambda: same, partial(_equal, f, one, other)])
    return _equal(f, one, other)


def identical(f: Frame, left: Value, right: Value) -> Expr:
    if isinstance(left, Static):
        if isinstance(right, Static):
            return Const(int(left.value is right.value))
        left, right = right, left
    if is_none(right):
        return ZERO
    typ = left.type
    if isinstance(typ, ScalarType) and (typ.is_enum or typ.cls is bool):
        if class_of(right) is typ.cls:
            for side in (left, right):
                assume_of_class(f, side, lambda real: real is typ.cls, "`is`")
            return _plainly_equal(f, left, right)
    elif isinstance(typ, ListType):
        if exact_class(f, left) is list:
            return op(ops.EQ, left.expr, fit(f, right, typ).expr)
    elif isinstance(typ, Pool) and not getattr(typ, "frozen", False):
        return op(ops.EQ, left.expr, fit(f, right, typ).expr)
    raise f.refusal(f"`is` cannot be exported for {describe(left)}", "use ==")


def _plainly_equal(f: Frame, left: Value, right: Value) -> Expr:
    if isinstance(left, Static):
        left, right = right, left
    if is_none(right):
        return ZERO
    left = as_dynamic(f, left)
    typ, cls = left.type, class_of(left)
    if are_comparable(cls, class_of(right)):
        return op(ops.EQ, left.expr, as_dynamic(f, right).expr)
    if isinstance(typ, ScalarType) and class_of(right) is cls:
        return op(ops.EQ, left.expr, fit(f, right, typ).expr)
    if isinstance(typ, RecordType) and class_of(right) is cls:
        other = fit(f, right, typ)
        if is_equal_only_to_itself(cls):
            return op(ops.EQ, left.expr, other.expr)
        return _all_alike(f, *(_fields(f, side, compared_fields(cls)) for side in (left, other)))
    are_sequences = all(issubclass(class_of(side), list | tuple) for side in (left, right))
    ones, others = members(left), members(right)
    if ones is not None and others is not None and (are_sequences or class_of(right) is cls):
        return _all_alike(f, ones, others) if len(ones) == len(others) else ZERO
    if are_sequences:
        one, other = (fit(f, side, ListType(TypeVariable())) for side in (left, right))
        assume_alike(f, one, other)
        return truth(f, f.call(library.equal, one, other))
    raise f.refusal(
        f"{describe(left)} is compared with {describe(right)}", "convert one to the other's type"
    )


def _all_alike(f: Frame, ones: Sequence[Value], others: Sequence[Value]) -> Expr:
    return all_of(f, (partial(alike, f, *pair) for pair in zip(ones, others, strict=True)))


def is_plain_integer(f: Frame, value: Value) -> bool:
    return is_a(value, int) and not method_of(f, value, "__eq__")


def refuse_false_keys(f: Frame, *keys: Value) -> None:
    """A search by == finds what a hash table would only if equal keys hash alike."""
    for cls in (class_of(unwrapped(key)) for key in keys):
        if written(cls, "__eq__") and not written(cls, "__hash__"):
            raise f.refusal(
                f"{cls.__name__} has an __eq__ of its own, and no __hash__ to match it",
                "define both, or search a tuple",
            )


def contains(f: Frame, container: Value, item: Value) -> Expr:
    container = present(f, container)
    if isinstance(container, Static) and isinstance(item, Static):
        return truth(f, at_export(f, operator.contains, container.value, item.value))
    method = method_of(f, container, "__contains__")
    if method and hasattr(method, "__code__"):
        return truth(f, f.call(method, container, item))
    if is_a(container, str):
        return op(ops.GE, find(f, container, item), ZERO)
    item = f.hold(item)
    if is_a(container, Flag) and is_a(item, Flag):
        bits = as_dynamic(f, item).expr
        return op(ops.EQ, op(ops.AND, as_dynamic(f, container).expr, bits), bits)
    choices = members(container) if issubclass(class_of(container), tuple) else None
    if isinstance(container, Static):
        whole = container.value
        constants = _constants_in(f, whole, item)
        if is_plain_integer(f, item) and len(constants) > 2 and _are_consecutive(constants):
            number = as_dynamic(f, item).expr
            low, high = Const(min(map(int, constants))), Const(max(map(int, constants)))
            return op(ops.AND_THEN, op(ops.GE, number, low), op(ops.LE, number, high))
        choices = [Static(constant) for constant in constants]
        if len(choices) > _MOST_COMPARED_IN_LINE:
            container, choices = (
                table(f, whole if type(whole) in (tuple, list) else (*constants,)),
                None,
            )
    if choices is not None:
        return any_of(f, (partial(alike, f, choice, item) for choice in choices))
    if not list_type_of(container):
        raise f.refusal(f"`in` cannot search {describe(container)}", "use any() over it")
    return op(ops.GE, as_dynamic(f, f.call(library.position, container, item)).expr, ZERO)


def _constants_in(f: Frame, container: Any, item: Value) -> list[Any]:
    searchable = (tuple, list, set, frozenset, dict, range, bytes)
    base: Any = next((cls for cls in searchable if isinstance(container, cls)), None)
    if base is None:
        raise f.refusal(f"`in` cannot search {describe(Static(container))}", "use a tuple")
    constants = list(base.__iter__(container))
    if base in (set, frozenset, dict):
        refuse_false_keys(f, item, *map(Static, constants))
    return sorted(constants, key=repr) if base in (set, frozenset) else constants


def _are_consecutive(constants: list[Any]) -> bool:
    if not all(isinstance(c, int) and not has_special_methods(type(c)) for c in constants):
        return False
    return len(set(constants)) == len(range(min(constants), max(constants) + 1))


def find(f: Frame, text: Value, wanted: Value) -> Expr:
    """OPL's LOC ignores case, so it serves only where one side has no letters."""
    haystack, needle = fit(f, text, TEXT).expr, fit(f, wanted, TEXT).expr
    for side in (haystack, needle):
        if isinstance(side, Const) and re.fullmatch(r"[ -@\[-`{-~]+", side.value):
            return op(ops.SUB, op(ops.LOCATE, haystack, needle), ONE)
    return as_dynamic(f, f.call(library.find, text, wanted)).expr
