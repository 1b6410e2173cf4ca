"""Fits values to shapes, stores them, and makes lists and objects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from opl_export.exporter.frontend.annotations import shape_of
from opl_export.exporter.frontend.constants import as_run, blank, leaves_of, misfit
from opl_export.exporter.frontend.frame import Frame, Known, Local, OpenLoop, Run, Value, run
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Assign,
    Const,
    Expr,
    Label,
    Loop,
    Native,
    Op,
    Raise,
    Stmt,
    Var,
    callees,
    reached,
    walk,
)
from opl_export.exporter.ir.types import (
    Bound,
    Fixed,
    Gift,
    Give,
    Maybe,
    Open,
    Pool,
    Record,
    Renew,
    Row,
    Scalar,
    Series,
    Shape,
    Site,
    Slot,
    unify,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.language.keywords import INT

SUBSCRIPT_ERROR = -111


def present(value: Value) -> Value:
    """An optional value where None would be an error in Python."""
    if isinstance(value, Run) and isinstance(value.shape, Maybe):
        return present(Run(value.shape.inner, value.leaves[1:]))
    if isinstance(value, Run) and isinstance(value.shape, Fixed):
        return Known(value.shape.value)
    return value


def parts(value: Run, row: Row) -> list[Value]:
    found: list[Value] = []
    start = 0
    for item in row.items:
        found.append(revealed(Run(item, value.leaves[start : start + item.count()])))
        start += item.count()
    return found


def revealed(value: Run) -> Value:
    return Known(value.shape.value) if isinstance(value.shape, Fixed) else value


def loosened(shape: Shape) -> Shape:
    """The shape for a new variable that is first given a value of this one."""
    shape = shape.settled()
    if isinstance(shape, Scalar):
        return Scalar(shape.cls, shape.long)
    if isinstance(shape, Row) and not shape.cls:
        return Row(tuple(i if isinstance(i, Fixed) else loosened(i) for i in shape.items))
    if isinstance(shape, Fixed) and shape.value is None:
        return Maybe(Open())
    return Maybe(loosened(shape.inner)) if isinstance(shape, Maybe) else shape


def fit(f: Frame, value: Value, shape: Shape) -> Run:
    return Run(shape, tuple(_fitted(f, value, shape.settled())))


def _fitted(f: Frame, value: Value, shape: Shape) -> Sequence[Expr]:
    if isinstance(value, Run) and isinstance(value.shape, Fixed):
        value = Known(value.shape.value)
    if isinstance(value, Known):
        return leaves_of(f, value.value, shape)
    if isinstance(shape, Open):
        unify(shape, loosened(value.shape))
        return _fitted(f, value, shape.settled())
    given = value.shape
    if isinstance(shape, Maybe):
        if not isinstance(given, Maybe):
            return [ONE, *_fitted(f, value, shape.inner.settled())]
        if isinstance(given.inner.settled(), Open):
            return [value.expr, *blank(shape.inner)]
        return [value.expr, *_fitted(f, present(value), shape.inner.settled())]
    if isinstance(given, Maybe):
        return _fitted(f, present(value), shape)
    if isinstance(shape, Scalar) and isinstance(given, Scalar):
        if shape.cls is float and given.is_integer:
            return [op("float", value.expr)]
        if shape.cls is given.cls or (
            shape.is_integer and given.is_integer and shape.cls is not bool
        ):
            return value.leaves
    elif isinstance(given, Row) and isinstance(shape, Row):
        if len(given.items) == len(shape.items) and shape.cls in (None, given.cls):
            pairs = zip(parts(value, given), shape.items, strict=True)
            return [leaf for part, item in pairs for leaf in fit(f, part, item).leaves]
    elif isinstance(given, Row) and isinstance(shape, Series):
        return make_list(f, lambda: parts(value, given), shape).leaves
    elif isinstance(given, Series) and isinstance(shape, Row) and not shape.cls:
        pairs = zip(unpacked(f, value, len(shape.items)), shape.items, strict=True)
        return [leaf for part, item in pairs for leaf in fit(f, part, item).leaves]
    elif unify(shape, given):
        return value.leaves
    raise misfit(f, value, shape)


def integer(f: Frame, value: Value) -> Expr:
    return fit(f, value, Scalar(int)).expr


def unpacked(f: Frame, value: Run, count: int) -> list[Value]:
    with f.when(op("ne", length(value), Const(count))):
        f.fail(ValueError)
    return [item_at(value, Const(index)) for index in range(count)]


def series(value: Run) -> Series:
    assert isinstance(value.shape, Series)
    return value.shape


def length(items: Run) -> Expr:
    return series(items).length.at(items.expr)


def item_at(items: Run, index: Expr) -> Value:
    """`index` is not negative."""
    leaves = (slot.at(items.expr, index) for slot in series(items).item_slots())
    return revealed(run(series(items).item, *leaves))


def field_of(record: Record, handle: Expr, name: str) -> Value:
    leaves = (slot.at(handle) for slot in record.field_slots(name))
    return revealed(run(record.fields[name], *leaves))


def set_field(f: Frame, record: Record, handle: Expr, name: str, value: Value) -> None:
    fitted = fit(f, value, record.fields[name])
    store(f, [slot.at(handle) for slot in record.field_slots(name)], fitted)


def set_item(
    f: Frame, items: Run, index: Expr, value: Value, unused: Callable[[], bool] = lambda: False
) -> None:
    """`unused` tells whether the position can never have held an item before."""
    fitted = fit(f, value, series(items).item)
    store(f, [slot.at(items.expr, index) for slot in series(items).item_slots()], fitted, unused)


def set_local(f: Frame, local: Local, value: Value) -> None:
    fitted = fit(f, value, local.shape)
    store(f, local.leaves(), fitted)


def store(
    f: Frame, targets: Sequence[Expr], value: Run, unused: Callable[[], bool] = lambda: False
) -> None:
    if len(targets) > 1:
        value = f.held(value)
    for target, source, (_, leaf) in zip(targets, value.leaves, value.shape.leaves(), strict=False):
        if isinstance(leaf, Pool):
            _give(f, target, source, leaf, unused)
        else:
            f.emit(Assign, target, source)


def _give(f: Frame, target: Expr, source: Expr, pool: Pool, unused: Callable[[], bool]) -> None:
    """A list or object that is new is built in the target's own room, where that is safe."""
    if isinstance(target, Op):
        gift = Gift(Op("own", *target.args, about=target.about), pool, spares_others=unused)
    else:
        assert isinstance(target, Var)
        gift = Gift(f.room(target, pool), pool)
    if source in f.newborn:
        site, birth = f.newborn.pop(source)
        making = f.block[f.block.index(birth) :] if birth in f.block else []
        making += [stmt for proc in reached(callees(making)) for stmt in proc.body]
        is_new = isinstance(target, Op) and target.args[0] in f.newborn
        if making and _can_build_in(target, making, is_new and unused()):
            site.moved_to, site.spares_others = gift.room, unused
            gift.site, gift.built_there = site, True
            gift.may_fail = not is_new and any(map(_may_fail, walk(making)))
    f.emit(Give, target, source, about=gift)


def _can_build_in(target: Expr, making: list[Stmt], is_unused: bool) -> bool:
    """Whether the making of a value leaves alone the target, and the way to it."""
    reads = {_root(cell) for stmt in making for cell in stmt.reads}
    if not isinstance(target, Op):
        return target not in reads
    writes = {_root(cell) for stmt in making for cell in stmt.writes}
    if any(_root(cell) in writes for arg in target.args for cell in arg.reads):
        return False
    return is_unused or target.about.root() not in reads


def _may_fail(stmt: Stmt) -> bool:
    if isinstance(stmt, Raise):
        return stmt.value != Const(SUBSCRIPT_ERROR)
    return any(isinstance(call, Native) for call in stmt.calls)


def _root(cell: Var | Slot) -> Var | Slot:
    return cell if isinstance(cell, Var) else cell.root()


def begin(f: Frame, pool: Pool) -> Run:
    """The handle of a new list or object. `renew` must come before its first store."""
    site, handle = Site(pool, f.place), Var("", INT, is_handle=True)
    f.emit(Assign, handle, site.handle())
    f.newborn[handle] = site, f.block[-1]
    f.steady.add(handle)
    return run(pool, handle)


def renew(f: Frame, new: Run) -> None:
    f.emit(Renew, new.expr, about=f.newborn[new.expr][0])


def needs(f: Frame, items: Run, bound: Bound) -> None:
    series(items).needs.append((bound, f.place))


def make_list(f: Frame, elements: Callable[[], Sequence[Value]], shape: Series) -> Run:
    items = begin(f, shape)
    values = elements()
    shapes = [
        as_run(f, v).shape
        for v in values
        if isinstance(v, Run) or isinstance(v.value, float | None)
    ]
    if any(isinstance(each, Fixed) and each.value is None for each in shapes):
        unify(shape.root().item, Maybe(Open()))
    elif any(each.key() is float for each in shapes):
        unify(shape.root().item, Scalar(float))
    rows = [f.held(fit(f, value, shape.root().item)) for value in values]
    renew(f, items)
    series(items).least = max(series(items).least, len(rows))
    f.emit(Assign, length(items), Const(len(rows)))
    for index, row in enumerate(rows):
        set_item(f, items, Const(index), row)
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
    advance: list[Stmt] = [Assign(place, counter, op("add", counter, step))]
    f.enclosing.append(OpenLoop(label, advance, exit or label))
    with f.into() as body:
        yield counter
    f.enclosing.pop()
    f.block.append(Loop(place, test(counter), blocks=[body + advance], about=label))


def check_room(f: Frame, items: Run, count: Expr, bound: Bound = lambda: None) -> None:
    """Stop the device rather than let a list run into its neighbour."""
    with f.when(op("ne", Op("overflows", count, about=(series(items), bound)), ZERO)):
        f.emit(Raise, Const(SUBSCRIPT_ERROR))


def append(f: Frame, items: Run, value: Value) -> None:
    needs(f, items, lambda: None)
    check_room(f, items, plus(length(items), 1))
    set_item(f, items, length(items), value, lambda: not series(items).shrinks)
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
    f.steady.update(result.leaves())
    return revealed(result.read())


def _joined(f: Frame, one: Value, other: Value) -> Shape:
    if isinstance(one, Known) and isinstance(other, Known):
        return shape_of(f, [one.value, other.value])
    if isinstance(one, Known):
        one, other = other, one
    first = loosened(as_run(f, one).shape)
    if isinstance(first, Series) and not (isinstance(other, Known) and other.value is None):
        return Maybe(first) if isinstance(other, Run) and isinstance(other.shape, Maybe) else first
    second = loosened(as_run(f, other).shape)
    if isinstance(first, Scalar) and isinstance(second, Scalar) and first.cls is not second.cls:
        if float in (first.cls, second.cls):
            return Scalar(float)
        return Scalar(int) if first.is_integer else first
    if isinstance(second, Maybe) and not isinstance(first, Maybe):
        return Maybe(first)
    return second if isinstance(second, Series) and isinstance(first, Row) else first
