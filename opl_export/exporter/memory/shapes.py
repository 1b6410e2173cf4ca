"""Describes how the values of an app of format 1 lie in OPL's globals."""

import reprlib
from collections.abc import Callable, Mapping
from enum import Enum

from opl_export import symbols
from opl_export.exporter.backend.symbols import part_of
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import Const, Expr, Item, Op, Proc, Var
from opl_export.exporter.ir.types import (
    Column,
    ListType,
    OptionalType,
    Pool,
    RecordType,
    ScalarType,
    SingletonType,
    TupleType,
    ValueType,
)
from opl_export.language.keywords import INT
from opl_export.symbols import Fixed, Flagged, Pooled, Row, Scalar, Shape, Stored

_HANDLE, _INDEX = Var("handle", INT), Var("index", INT)


class Shapes:
    """`load` gives a column's entry as the code reads it, or None if the code never does."""

    def __init__(self, load: Callable[..., Expr | None], names: Mapping[Var | Proc, str]) -> None:
        self._load, self._names = load, names
        self._pools: dict[Pool, Pooled] = {}

    def complete(self, _: symbols.Symbols) -> None:
        """Such an app has no global variables."""

    def shape(self, type: ValueType) -> Shape:
        match type := type.settled():
            case ScalarType(cls) if issubclass(cls, Enum):
                return Scalar(members=_members(cls))
            case ScalarType(cls):
                return Scalar(cls is bool)
            case SingletonType(value):
                is_plain = value is None or value.__class__ in (int, bool, float, str)
                return Fixed(value) if is_plain else Fixed(label=_label(value))
            case OptionalType(inner):
                return Flagged(self.shape(inner), is_optional=True)
            case TupleType(items, cls, names):
                return Row([*map(self.shape, items)], cls.__name__ if cls else "", names)
            case Pool():
                return self._pools.get(type) or self._pooled(type)
        return Row([Scalar()] * type.count(), str(type))

    def _pooled(self, pool: Pool) -> Pooled:
        pooled = self._pools[pool] = Pooled(pool.name)
        if isinstance(pool, ListType):
            pooled.name, pooled.length = "tuple" if pool.frozen else "list", self._of(pool.length)
            pooled.items = self.shape(pool.item), [*map(self._of, pool.item_columns())]
        elif isinstance(pool, RecordType):
            for name, type in pool.fields.items():
                pooled.fields[name] = self.shape(type), [*map(self._of, pool.field_columns(name))]
        return pooled

    def _of(self, column: Column) -> symbols.Column | None:
        entry = self._load(column.root(), _HANDLE, *[_INDEX] * column.indexed)
        if isinstance(entry, Const):
            return symbols.Column({0: entry.value}, 0)
        if isinstance(entry, Var) and not entry.local:
            part = part_of(entry, self._names)
            return symbols.Column(part, 0) if isinstance(part, Stored) else None
        if not isinstance(entry, Item):
            return _linear(None, entry) if entry else None
        if name := self._names.get(entry.array):
            return _linear(Stored(name.upper()), entry.args[0])
        return _linear(entry.array.initial, entry.args[0]) if entry.array.initial else None


def _linear(array: Stored | Mapping[int, symbols.Plain] | None, formula: Expr) -> symbols.Column:
    def at(expr: Expr, one: Var | None) -> int:
        if isinstance(expr, Op):
            first, second = (at(arg, one) for arg in expr.args)
            results = {ops.ADD: first + second, ops.SUB: first - second, ops.MUL: first * second}
            return first if expr.operation is ops.WITHIN else results[expr.operation]
        return int(expr.value if isinstance(expr, Const) else expr is one)

    start = at(formula, None)
    return symbols.Column(array, start, at(formula, _HANDLE) - start, at(formula, _INDEX) - start)


def _members(cls: type[Enum]) -> dict[symbols.Plain, str]:
    is_int = issubclass(cls, int)
    return {m.value if is_int else at: f"{cls.__name__}.{m.name}" for at, m in enumerate(cls)}


def _label(value: object) -> str:
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, tuple | list | dict | frozenset | range):
        return reprlib.repr(value)
    return f"<{getattr(value, '__name__', type(value).__name__)}>"
