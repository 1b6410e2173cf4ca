"""Fits values to types, stores them, and makes lists and objects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from opl_export.exporter.frontend.constants import as_dynamic, blank, components_of
from opl_export.exporter.frontend.frame import (
    TRUE,
    Dynamic,
    Frame,
    Local,
    OpenLoop,
    Static,
    Value,
    class_of,
    dynamic,
    is_none,
    is_optional,
)
from opl_export.exporter.frontend.inference.classes import behave_differently, flag_of, loses_class
from opl_export.exporter.frontend.inference.conversions import (
    Conversion,
    Step,
    common_type,
    conversion,
    loosened,
    settle_item,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Const,
    Expr,
    Label,
    Leave,
    Loop,
    Proc,
    Raise,
    Stmt,
    Var,
    callees,
    is_op,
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
    ValueType,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.language.errors import Error
from opl_export.language.keywords import FLOAT, INT


def present(f: Frame, value: Value, error: type[Exception] = TypeError) -> Value:
    """An optional value where None is an error."""
    while isinstance(value, Dynamic) and isinstance(value.type, OptionalType):
        f.check(op(ops.EQ, value.expr, ZERO), error)
        value = Dynamic(value.type.inner, value.components[1:])
    return unwrapped(value)


def unwrapped(value: Value) -> Value:
    """What an optional value holds, for code that has tested its flag."""
    if isinstance(value, Dynamic) and isinstance(value.type, OptionalType):
        return unwrapped(Dynamic(value.type.inner, value.components[1:]))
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


def fit(f: Frame, value: Value, typ: ValueType) -> Dynamic:
    if isinstance(value, Static):
        return Dynamic(typ, tuple(components_of(f, value.value, typ)))
    one, other = _class_of_items(value.type), _class_of_items(typ.settled())
    fitted = Dynamic(typ, tuple(_converted(f, value, conversion(value.held, typ))))
    if one and other and behave_differently(one, other):  # two pools have become one
        for cls in (one, other):
            f.program.provenance.note(as_dynamic(f, item_at(value, ZERO)).expr, cls)
    return fitted


def _class_of_items(typ: ValueType) -> type | None:
    item = typ.item.settled() if isinstance(typ, ListType) else None
    return item.cls if isinstance(item, ScalarType) else None


def _remembering(
    f: Frame, value: Dynamic, kept: ValueType, parts: Sequence[Expr]
) -> Sequence[Expr]:
    """The components of a value that is kept as another class, with a note of its own."""
    if not (isinstance(kept, ScalarType | TupleType) and parts):
        return parts
    if not loses_class(class_of(value), kept.cls or tuple):
        return parts
    first = f.temporary(parts[0])
    f.program.provenance.note(first, class_of(value))
    return [first, *parts[1:]]


def _converted(f: Frame, value: Value, how: Conversion) -> Sequence[Expr]:
    value = revealed(value) if isinstance(value, Dynamic) else value
    if isinstance(value, Static):
        return components_of(f, value.value, how.result)
    given, wanted = value.type, how.result
    match how.step:
        case Step.TO_FLOAT:
            return [as_float(f, value.expr)]
        case Step.WRAP:
            return [ONE, *_converted(f, value, *how.parts)]
        case Step.UNWRAP:
            if how.origin and f.program.hindsight.may_widen:
                f.program.hindsight.optional.add(how.origin)
            return _converted(f, present(f, value), *how.parts)
        case Step.REWRAP:
            with f.into() as work:
                inner = _converted(f, unwrapped(value), *how.parts)
            if work:
                f.branch(op(ops.NE, value.expr, ZERO), work)
            return [value.expr, *inner]
        case Step.ONLY_NONE:
            return [value.expr, *blank(wanted)[1:]]
        case Step.COLLECT:
            assert isinstance(given, TupleType) and isinstance(wanted, ListType)
            return make_list(f, partial(parts, value, given), wanted, class_of(value)).components
        case Step.MEMBERWISE | Step.UNPACK:
            members = (
                parts(value, given)
                if isinstance(given, TupleType)
                else unpacked(f, value, len(how.parts))
            )
            pairs = zip(members, how.parts, strict=True)
            components = [component for pair in pairs for component in _converted(f, *pair)]
            is_whole = isinstance(given, TupleType)
            return _remembering(f, value, wanted, components) if is_whole else components
    return _remembering(f, value, wanted, value.components)


def as_float(f: Frame, number: Expr) -> Expr:
    """A power of integers is a float if its exponent is negative."""
    if not (is_op(number, ops.POWER) and number.kind != FLOAT):
        return op(ops.FLOAT, number)
    base, exponent = number.args
    result = f.temporary(op(ops.FLOAT, op(ops.POWER, op(ops.LONG, base), op(ops.ABS, exponent))))
    with f.when(op(ops.LT, exponent, ZERO)):
        f.emit(Assign, result, op(ops.DIVIDE, Const(1.0), result))
    return result


def integer(f: Frame, value: Value) -> Expr:
    """The plain number, whatever subclass of int it has."""
    value = present(f, value)
    if isinstance(value, Static) and isinstance(value.value, int):
        value = Static(int.__index__(value.value))
    elif isinstance(value, Dynamic) and issubclass(class_of(value), int):
        return value.expr
    return fit(f, value, ScalarType(int)).expr


def unless_none(f: Frame, value: Value, default: Value) -> Value:
    """For an argument where None means the same as leaving it out."""
    if is_optional(value):
        return either(f, value.expr, lambda: unwrapped(value), lambda: default)
    return default if is_none(value) else value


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
    if flag_of(name) in record.fields:
        set_field(f, record, handle, flag_of(name), TRUE)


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
        return stmt.value != Const(int(Error.SUBSCRIPT))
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


def make_list(
    f: Frame, elements: Callable[[], Sequence[Value]], typ: ListType | None = None, cls: type = list
) -> Dynamic:
    typ = typ or ListType(f.open_type())
    items = begin(f, typ)
    f.program.provenance.note(items.expr, cls)
    values = elements()
    types = [
        as_dynamic(f, v).type
        for v in values
        if isinstance(v, Dynamic) or isinstance(v.value, float | None)
    ]
    settle_item(typ.root().item, types)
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
    is_last: Callable[[Var], Expr] = lambda _: ZERO,
) -> Iterator[Var]:
    """A loop with a counter, which `break` leaves for `exit`. After `is_last` it takes no step."""
    counter, label, place = f.temporary(start), Label(), f.place
    with f.into() as advance:
        with f.when(is_last(counter)):
            f.emit(Leave, label)
        f.emit(Assign, counter, op(ops.ADD, counter, step))
    f.enclosing.append(OpenLoop(label, advance, exit or label))
    with f.into() as body:
        yield counter
    f.enclosing.pop()
    f.block.append(Loop(place, test(counter), body + advance, label))


def check_capacity(f: Frame, items: Dynamic, count: Expr, bound: Bound = lambda: None) -> None:
    """Stop the device rather than let a list run into its neighbour."""
    with f.when(op(ops.NE, Overflows(list_type(items), bound, count), ZERO)):
        f.emit(Raise, Const(int(Error.SUBSCRIPT)))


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
        return f.types.type_of([one.value, other.value])
    if isinstance(one, Static):
        one, other = other, one
    assert isinstance(one, Dynamic)
    if isinstance(other, Static) and other.value is not None and isinstance(one.type, ListType):
        return loosened(one.type)
    return common_type(one.type, as_dynamic(f, other).type)
