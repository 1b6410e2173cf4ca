"""Fits values to types, stores them, and makes lists and objects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from opl_export.exporter.frontend.annotations import type_of
from opl_export.exporter.frontend.constants import as_dynamic, blank, components_of, misfit
from opl_export.exporter.frontend.frame import (
    Dynamic,
    Frame,
    Local,
    OpenLoop,
    Static,
    Value,
    dynamic,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Const,
    Expr,
    Label,
    Loop,
    Proc,
    Raise,
    Stmt,
    Var,
    callees,
    reached,
    walk,
)
from opl_export.exporter.ir.objects import (
    Allocate,
    AssignObject,
    Load,
    Overflows,
    OwnedHandle,
    Site,
    Transfer,
)
from opl_export.exporter.ir.types import (
    Bound,
    Column,
    ListType,
    OptionalType,
    Pool,
    RecordType,
    ScalarType,
    SingletonType,
    TupleType,
    TypeVariable,
    ValueType,
    unify,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.language.keywords import INT

SUBSCRIPT_ERROR = -111


def present(value: Value) -> Value:
    """An optional value where None would be an error in Python."""
    if isinstance(value, Dynamic) and isinstance(value.type, OptionalType):
        return present(Dynamic(value.type.inner, value.components[1:]))
    if isinstance(value, Dynamic) and isinstance(value.type, SingletonType):
        return Static(value.type.value)
    return value


def parts(value: Dynamic, typ: TupleType) -> list[Value]:
    found: list[Value] = []
    start = 0
    for item in typ.items:
        found.append(revealed(Dynamic(item, value.components[start : start + item.count()])))
        start += item.count()
    return found


def revealed(value: Dynamic) -> Value:
    return Static(value.type.value) if isinstance(value.type, SingletonType) else value


def loosened(typ: ValueType) -> ValueType:
    """The type for a new variable that is first given a value of this one."""
    typ = typ.settled()
    if isinstance(typ, ScalarType):
        return ScalarType(typ.cls, typ.long)
    if isinstance(typ, TupleType) and not typ.cls:
        return TupleType(
            tuple(i if isinstance(i, SingletonType) else loosened(i) for i in typ.items)
        )
    if isinstance(typ, SingletonType) and typ.value is None:
        return OptionalType(TypeVariable())
    return OptionalType(loosened(typ.inner)) if isinstance(typ, OptionalType) else typ


def fit(f: Frame, value: Value, typ: ValueType) -> Dynamic:
    return Dynamic(typ, tuple(_fitted(f, value, typ.settled())))


def _fitted(f: Frame, value: Value, typ: ValueType) -> Sequence[Expr]:
    if isinstance(value, Dynamic) and isinstance(value.type, SingletonType):
        value = Static(value.type.value)
    if isinstance(value, Static):
        return components_of(f, value.value, typ)
    if isinstance(typ, TypeVariable):
        unify(typ, loosened(value.type))
        return _fitted(f, value, typ.settled())
    given = value.type
    if isinstance(typ, OptionalType):
        if not isinstance(given, OptionalType):
            return [ONE, *_fitted(f, value, typ.inner.settled())]
        if isinstance(given.inner.settled(), TypeVariable):
            return [value.expr, *blank(typ.inner)]
        return [value.expr, *_fitted(f, present(value), typ.inner.settled())]
    if isinstance(given, OptionalType):
        return _fitted(f, present(value), typ)
    if isinstance(typ, ScalarType) and isinstance(given, ScalarType):
        if typ.cls is float and given.is_integer:
            return [op(ops.FLOAT, value.expr)]
        if typ.cls is given.cls or (typ.is_integer and given.is_integer and typ.cls is not bool):
            return value.components
    elif isinstance(given, TupleType) and isinstance(typ, TupleType):
        if len(given.items) == len(typ.items) and typ.cls in (None, given.cls):
            pairs = zip(parts(value, given), typ.items, strict=True)
            return [
                component for part, item in pairs for component in fit(f, part, item).components
            ]
    elif isinstance(given, TupleType) and isinstance(typ, ListType):
        return make_list(f, lambda: parts(value, given), typ).components
    elif isinstance(given, ListType) and isinstance(typ, TupleType) and not typ.cls:
        pairs = zip(unpacked(f, value, len(typ.items)), typ.items, strict=True)
        return [component for part, item in pairs for component in fit(f, part, item).components]
    elif unify(typ, given):
        return value.components
    raise misfit(f, value, typ)


def integer(f: Frame, value: Value) -> Expr:
    return fit(f, value, ScalarType(int)).expr


def unpacked(f: Frame, value: Dynamic, count: int) -> list[Value]:
    with f.when(op(ops.NE, length(value), Const(count))):
        f.fail(ValueError)
    return [item_at(value, Const(index)) for index in range(count)]


def list_type(value: Dynamic) -> ListType:
    assert isinstance(value.type, ListType)
    return value.type


def length(items: Dynamic) -> Expr:
    return Load(list_type(items).length, items.expr)


def item_at(items: Dynamic, index: Expr) -> Value:
    """`index` is not negative."""
    components = (Load(column, items.expr, index) for column in list_type(items).item_columns())
    return revealed(dynamic(list_type(items).item, *components))


def field_of(record: RecordType, handle: Expr, name: str) -> Value:
    components = (Load(column, handle) for column in record.field_columns(name))
    return revealed(dynamic(record.fields[name], *components))


def set_field(f: Frame, record: RecordType, handle: Expr, name: str, value: Value) -> None:
    fitted = fit(f, value, record.fields[name])
    store(f, [Load(column, handle) for column in record.field_columns(name)], fitted)


def set_item(
    f: Frame, items: Dynamic, index: Expr, value: Value, unused: Callable[[], bool] = lambda: False
) -> None:
    """`unused` tells whether the position can never have held an item before."""
    fitted = fit(f, value, list_type(items).item)
    store(
        f,
        [Load(column, items.expr, index) for column in list_type(items).item_columns()],
        fitted,
        unused,
    )


def set_local(f: Frame, local: Local, value: Value) -> None:
    fitted = fit(f, value, local.type)
    store(f, local.components(), fitted)


def store(
    f: Frame, targets: Sequence[Expr], value: Dynamic, unused: Callable[[], bool] = lambda: False
) -> None:
    if len(targets) > 1:
        value = f.held(value)
    for target, source, (_, component) in zip(
        targets, value.components, value.type.components(), strict=False
    ):
        if isinstance(component, Pool):
            _assign_object(f, target, source, component, unused)
        else:
            f.emit(Assign, target, source)


def _assign_object(
    f: Frame, target: Expr, source: Expr, pool: Pool, unused: Callable[[], bool]
) -> None:
    """A list or object that is new is built in the target's own slot, where that is safe."""
    if isinstance(target, Load):
        transfer = Transfer(OwnedHandle(target.column, *target.args), pool, spares_others=unused)
    else:
        assert isinstance(target, Var)
        transfer = Transfer(f.slot(target, pool), pool)
    if source in f.fresh:
        site, beginning = f.fresh.pop(source)
        making = f.block[f.block.index(beginning) :] if beginning in f.block else []
        making += [stmt for proc in reached(callees(making)) for stmt in proc.body]
        is_new = isinstance(target, Load) and target.args[0] in f.fresh
        if making and _can_build_in(target, making, is_new and unused()):
            site.moved_to, site.spares_others = transfer.slot, unused
            transfer.site, transfer.built_there = site, True
            transfer.may_fail = not is_new and any(map(_may_fail, walk(making)))
    f.emit(AssignObject, target, source, transfer)


def _can_build_in(target: Expr, making: list[Stmt], is_unused: bool) -> bool:
    """Whether the making of a value leaves alone the target, and the way to it."""
    reads = {_root(cell) for stmt in making for cell in stmt.reads}
    if not isinstance(target, Load):
        return target not in reads
    writes = {_root(cell) for stmt in making for cell in stmt.writes}
    if any(_root(cell) in writes for arg in target.args for cell in arg.reads):
        return False
    return is_unused or target.column.root() not in reads


def _may_fail(stmt: Stmt) -> bool:
    if isinstance(stmt, Raise):
        return stmt.value != Const(SUBSCRIPT_ERROR)
    return any(not isinstance(call, Proc) for call in stmt.calls)


def _root(cell: Var | Column) -> Var | Column:
    return cell if isinstance(cell, Var) else cell.root()


def begin(f: Frame, pool: Pool) -> Dynamic:
    """The handle of a new list or object. `allocate` must come before its first store."""
    site, handle = Site(pool, f.place), Var("", INT, is_handle=True)
    f.emit(Assign, handle, site.handle())
    f.fresh[handle] = site, f.block[-1]
    f.steady.add(handle)
    return dynamic(pool, handle)


def allocate(f: Frame, new: Dynamic) -> None:
    f.emit(Allocate, new.expr, f.fresh[new.expr][0])


def needs(f: Frame, items: Dynamic, bound: Bound) -> None:
    list_type(items).needs.append((bound, f.place))


def make_list(f: Frame, elements: Callable[[], Sequence[Value]], typ: ListType) -> Dynamic:
    items = begin(f, typ)
    values = elements()
    types = [
        as_dynamic(f, v).type
        for v in values
        if isinstance(v, Dynamic) or isinstance(v.value, float | None)
    ]
    if any(isinstance(each, SingletonType) and each.value is None for each in types):
        unify(typ.root().item, OptionalType(TypeVariable()))
    elif any(each.key() is float for each in types):
        unify(typ.root().item, ScalarType(float))
    stored = [f.held(fit(f, value, typ.root().item)) for value in values]
    allocate(f, items)
    list_type(items).least = max(list_type(items).least, len(stored))
    f.emit(Assign, length(items), Const(len(stored)))
    for index, item in enumerate(stored):
        set_item(f, items, Const(index), item)
    return items


@contextmanager
def counting(
    f: Frame,
    test: Callable[[Var], Expr],
    start: Expr = ZERO,
    step: Expr = ONE,
    exit: Label | None = None,
) -> Iterator[Var]:
    """A loop with a counter, which `break` leaves for `exit`."""
    counter, label, place = f.temporary(start), Label(), f.place
    advance: list[Stmt] = [Assign(place, counter, op(ops.ADD, counter, step))]
    f.enclosing.append(OpenLoop(label, advance, exit or label))
    with f.into() as body:
        yield counter
    f.enclosing.pop()
    f.block.append(Loop(place, test(counter), body + advance, label))


def check_capacity(f: Frame, items: Dynamic, count: Expr, bound: Bound = lambda: None) -> None:
    """Stop the device rather than let a list run into its neighbour."""
    with f.when(op(ops.NE, Overflows(list_type(items), bound, count), ZERO)):
        f.emit(Raise, Const(SUBSCRIPT_ERROR))


def append(f: Frame, items: Dynamic, value: Value) -> None:
    needs(f, items, lambda: None)
    check_capacity(f, items, plus(length(items), 1))
    set_item(f, items, length(items), value, lambda: not list_type(items).shrinks)
    f.emit(Assign, length(items), plus(length(items), 1))


def either(
    f: Frame, test: Expr, then: Callable[[], Value], otherwise: Callable[[], Value]
) -> Value:
    """The value of one of two branches."""
    if isinstance(test, Const):
        return then() if test.value else otherwise()
    with f.into() as first:
        one = then()
    with f.into() as second:
        other = otherwise()
    result = Local("", _joined(f, one, other), f.routine.proc)
    for block, value in ((first, one), (second, other)):
        with f.into(block):
            set_local(f, result, value)
    f.branch(test, first, second)
    f.steady.update(result.components())
    return revealed(result.read())


def _joined(f: Frame, one: Value, other: Value) -> ValueType:
    if isinstance(one, Static) and isinstance(other, Static):
        return type_of(f, [one.value, other.value])
    if isinstance(one, Static):
        one, other = other, one
    first = loosened(as_dynamic(f, one).type)
    if isinstance(first, ListType) and not (isinstance(other, Static) and other.value is None):
        return (
            OptionalType(first)
            if isinstance(other, Dynamic) and isinstance(other.type, OptionalType)
            else first
        )
    second = loosened(as_dynamic(f, other).type)
    if (
        isinstance(first, ScalarType)
        and isinstance(second, ScalarType)
        and first.cls is not second.cls
    ):
        if float in (first.cls, second.cls):
            return ScalarType(float)
        return ScalarType(int) if first.is_integer else first
    if isinstance(second, OptionalType) and not isinstance(first, OptionalType):
        return OptionalType(first)
    return second if isinstance(second, ListType) and isinstance(first, TupleType) else first
