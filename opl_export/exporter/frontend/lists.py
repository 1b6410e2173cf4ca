"""Subscripts, slices, new lists, and the methods of lists."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from opl_export.exporter.frontend.comparisons import is_plain_integer, refuse_false_keys
from opl_export.exporter.frontend.constants import as_dynamic, table
from opl_export.exporter.frontend.frame import (
    FALSE,
    NONE,
    Dynamic,
    Frame,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
    is_none,
    list_type_of,
)
from opl_export.exporter.frontend.inference.classes import written
from opl_export.exporter.frontend.model import assume_list, method_of
from opl_export.exporter.frontend.operators import at_export, members, sort_of
from opl_export.exporter.frontend.storage import (
    allocate,
    append,
    begin,
    check_capacity,
    either,
    fit,
    integer,
    item_at,
    length,
    list_type,
    needs,
    present,
    set_item,
    unless_none,
)
from opl_export.exporter.frontend.walks import (
    ITERATORS,
    Body,
    Extent,
    Items,
    Walk,
    builtin_called,
    each,
    items_of,
    iterated,
    loop,
    most_of,
    sequence,
    tuple_of,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import INT_RANGE, LONGEST_STRING
from opl_export.exporter.ir.nodes import ONE, ZERO, Apply, Assign, Const, Expr, split_off_constant
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    ListType,
    ScalarType,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.portable import OnDisk
from opl_export.portable.variables import Array
from opl_export.stdlib import builtins as library


def collected(f: Frame, source: Items, like: Value | type = list) -> Dynamic:
    """A new list or tuple, which has the class of `like`."""
    cls = like if isinstance(like, type) else class_of(like)
    items = begin(f, ListType(f.open_type(), frozen=issubclass(cls, tuple)))
    if isinstance(like, Dynamic) and list_type_of(like):
        f.program.provenance.derive(items.expr, like.expr)
    else:
        f.program.provenance.note(items.expr, tuple if issubclass(cls, tuple) else list)
    allocate(f, items)
    count = f.temporary(ZERO)

    def add(value: Value, number: Expr | None) -> None:
        check_capacity(f, items, plus(number or count, 1), lambda: extent.most())
        set_item(f, items, number or count, value, lambda: True)
        f.emit(Assign, count, plus(number or count, 1))

    extent = source(add)
    needs(f, items, extent.most)
    f.emit(Assign, length(items), extent.exact or count)
    return items


def repeated(f: Frame, pattern: Walk, times: Expr, like: Value | type = list) -> Dynamic:
    def most() -> int | None:
        size, repeats = pattern.most(), most_of(times)
        return None if size is None or repeats is None else size * repeats

    def at(index: Expr) -> Value:
        return pattern.at(op(ops.MOD, index, pattern.count))

    times = op(ops.MAX, times, ZERO)
    count = f.held(dynamic(INTEGER, op(ops.MUL, pattern.count, times))).expr
    return collected(f, items_of(f, Walk(count, at, most)), like)


def joined(f: Frame, pieces: Iterable[Walk], like: Value | type = list) -> Dynamic:
    walks: list[Walk] = []

    def most() -> int | None:
        bounds = [walk.most() for walk in walks]
        return None if None in bounds else sum(filter(None, bounds))

    def source(body: Body) -> Extent:
        for walk in pieces:
            walks.append(walk)
            loop(f, walk, lambda item, _: body(item, None))
        return Extent(most, None)

    return collected(f, source, like)


def subscript(f: Frame, container: Value, index: Value) -> Value:
    container = present(f, container)
    if isinstance(container, Static) and isinstance(container.value, Array):
        return f.call(Array.__getitem__, container, index)
    if isinstance(container, Static) and isinstance(index, Static):
        return at_export(f, lambda items, at: items[at], container.value, index.value)
    if method := method_of(f, container, "__getitem__"):
        return f.call(method, container, index)
    if isinstance(container, Static) and isinstance(container.value, dict):
        return _in_dict(f, container, f.hold(index))
    fields = members(container) if issubclass(class_of(container), tuple) else None
    if isinstance(index, Static) and fields is not None:
        item: Value = at_export(f, fields.__getitem__, index.value).value
        return item
    walk = sequence(f, container)
    return walk.at(_position(f, index, walk.count, class_of(container) is not OnDisk))


def _position(f: Frame, index: Value, count: Expr, may_be_negative: bool = True) -> Expr:
    """From 0, of the item that an index names. IndexError if there is none."""
    at = integer(f, index)
    if f.is_checking(IndexError):
        varying, _ = split_off_constant(at, ops.ADD) or (at, 0)
        if isinstance(varying, Apply):
            at = f.held(dynamic(INTEGER, at)).expr
        is_low = op(ops.LT, at, op(ops.NEG, count) if may_be_negative else ZERO)
        is_high = op(ops.GE, at, count)
        if isinstance(at, Const) and may_be_negative:
            f.check(op(ops.LE, count, Const(max(at.value, ~at.value))), IndexError)
        else:
            f.check(op(ops.OR_ELSE, is_low, is_high), IndexError)
    return op(ops.INDEX if may_be_negative else ops.WITHIN, at, count)


def _in_dict(f: Frame, mapping: Static, key: Value) -> Value:
    missing = method_of(f, mapping, "__missing__")
    if not missing:
        return looked_up(f, mapping.value, key, KeyError)
    if missing is Counter.__missing__:
        return looked_up(f, mapping.value, key, lambda: Static(0))
    raise f.refusal(
        f"{describe(mapping)} makes up the keys that it lacks", "use a plain dict, and its get()"
    )


def looked_up(
    f: Frame, mapping: dict[Any, Any], key: Value, missing: Callable[[], Value] | type[Exception]
) -> Value:
    """In a constant dict."""
    key = f.hold(key)
    keys, values = tuple(dict.keys(mapping)), tuple(dict.values(mapping))
    refuse_false_keys(f, key, *map(Static, keys))
    are_plain = all(isinstance(k, int) and not written(type(k), "__eq__") for k in keys)
    numbers = are_plain and keys == (*range(len(keys)),) and is_plain_integer(f, key)
    if numbers:
        at = integer(f, key)
        found = op(ops.AND_THEN, op(ops.GE, at, ZERO), op(ops.LT, at, Const(len(keys))))
    else:
        at = integer(f, f.call(library.position, table(f, keys), key))
        found = op(ops.GE, at, ZERO)
    take = partial(sequence(f, Static(values)).at, at)
    if not isinstance(missing, type):
        return either(f, found, take, missing)
    with f.when(op(ops.NOT, found)):
        f.fail(missing)
    return take()


def sliced(f: Frame, container: Value, start: Value, stop: Value, step: Value) -> Value:
    container = present(f, container)
    are_constant = all(isinstance(part, Static) for part in (container, start, stop, step))
    if not are_constant and method_of(f, container, "__getitem__"):
        raise f.refusal("a slice cannot be passed to __getitem__", "slice one of its lists")
    if isinstance(start, Static) and isinstance(stop, Static) and isinstance(step, Static):
        part = slice(start.value, stop.value, step.value)
        if isinstance(container, Static) and not isinstance(container.value, list):
            return at_export(f, lambda items: items[part], container.value)
        if (fields := members(container)) is not None and issubclass(class_of(container), tuple):
            return tuple_of(f, at_export(f, fields.__getitem__, part).value)
    far = Static(LONGEST_STRING if sort_of(container) else INT_RANGE[-1])
    start_at, stop_at = (
        None if is_none(end) else integer(f, unless_none(f, end, default))
        for end, default in ((start, Static(0)), (stop, far))
    )
    stride = None if is_none(step) else integer(f, step)
    backwards = stride == Const(-1) and start_at is stop_at is None
    if stride not in (None, ONE) and not backwards:
        raise f.refusal("a slice can have no step but [::-1]", "use a comprehension over a range")
    if (sort := sort_of(container)) in (str, bytes) and sort:
        text = as_dynamic(f, container).expr
        if backwards:
            return f.call(library.backwards, container)
        return dynamic(
            ScalarType(sort), op(ops.SLICE, text, start_at or ZERO, stop_at or Const(255))
        )
    return collected(
        f,
        items_of(f, part_of(f, sequence(f, f.hold(container)), start_at, stop_at, backwards)),
        container,
    )


def part_of(f: Frame, whole: Walk, start: Expr | None, stop: Expr | None, backwards: bool) -> Walk:
    def end(at: Expr) -> Expr:
        within = op(ops.MIN, op(ops.MAX, at, op(ops.NEG, whole.count)), whole.count)
        return f.held(dynamic(INTEGER, op(ops.WRAP, within, whole.count))).expr

    if backwards:
        last = plus(whole.count, -1)
        return Walk(whole.count, lambda index: whole.at(op(ops.SUB, last, index)), whole.most)
    first = end(start) if start else ZERO
    count = op(ops.MAX, op(ops.SUB, end(stop) if stop else whole.count, first), ZERO)
    count = f.held(dynamic(INTEGER, count)).expr
    return Walk(count, lambda index: whole.at(op(ops.ADD, first, index)), whole.most)


def changeable(f: Frame, container: Value) -> Dynamic:
    container = present(f, container)
    if isinstance(container, Static) and isinstance(container.value, list | dict | set):
        raise f.refusal(
            "what a module holds cannot be changed on the device",
            "make it in main(), and pass it to the functions that need it",
        )
    if not isinstance(container, Dynamic) or not list_type_of(container):
        raise f.refusal(f"{describe(container)} cannot be changed", "use a list")
    assume_list(f, container)
    list_type(container).frozen = False
    return container


def set_subscript(f: Frame, container: Value, index: Value, value: Value) -> None:
    if isinstance(container, Static) and isinstance(container.value, Array):
        f.call(Array.__setitem__, container, index, value)
        return
    container = present(f, container)
    if method := method_of(f, container, "__setitem__"):
        f.call(method, container, index, value)
        return
    items = changeable(f, container)
    at = _position(f, index, length(items))
    if list_type(items).item.count() > 1:
        at = f.held(dynamic(INTEGER, at)).expr
    set_item(f, items, at, value)


def extend(f: Frame, items: Dynamic, more: ast.expr) -> None:
    """A list that is extended by itself gives only the items that it had."""
    items = f.held(items)
    if isinstance(more, ast.GeneratorExp) or builtin_called(f, more) in ITERATORS:
        each(f, more, lambda item, _: append(f, items, item))
        return
    walk = sequence(f, f.hold(iterated(f, f.value(more))))
    count = f.held(dynamic(INTEGER, walk.count)).expr
    loop(f, Walk(count, walk.at, walk.most), lambda item, _: append(f, items, item))


def _append(f: Frame, items: Dynamic, item: Value, /) -> Value:
    append(f, items, item)
    return NONE


def _clear(f: Frame, items: Dynamic, /) -> Value:
    list_type(items).shrinks = True
    f.emit(Assign, length(items), ZERO)
    return NONE


def _pop(f: Frame, items: Dynamic, index: Value | None = None, /) -> Value:
    list_type(items).shrinks = True
    items = f.held(items)
    if index is None or integer(f, index) == Const(-1):
        f.check(op(ops.EQ, length(items), ZERO), IndexError)
        item = f.hold(item_at(items, op(ops.WITHIN, plus(length(items), -1), length(items))))
        f.emit(Assign, length(items), plus(length(items), -1))
        return item
    index = dynamic(INTEGER, integer(f, index))
    item = f.hold(subscript(f, items, index))
    f.call(library.delete, items, index)
    return item


def delete(f: Frame, container: Value, index: Value) -> None:
    container = present(f, container)
    if method := method_of(f, container, "__delitem__"):
        f.call(method, container, index)
        return
    items, index = changeable(f, container), dynamic(INTEGER, integer(f, index))
    _position(f, index, length(items))
    f.call(library.delete, items, index)


def sort(f: Frame, items: Dynamic, /, *, key: Value = NONE, reverse: Value = FALSE) -> Value:
    falling = fit(f, reverse, BOOL)
    if isinstance(key, Static) and key.value is None:
        return f.call(library.sort, items, falling)
    if not isinstance(key, Static):
        raise f.refusal("the key must be a function", "use a lambda")
    items, function = f.held(items), key.value
    walk = sequence(f, items)
    keys = Walk(walk.count, lambda index: f.call(function, walk.at(index)), walk.most)
    return f.call(library.sort_by, items, collected(f, items_of(f, keys)), falling)


def _copy(f: Frame, items: Dynamic, /) -> Value:
    return collected(f, items_of(f, sequence(f, f.held(items))))


def _from_library(function: Callable[..., Any]) -> Callable[..., Value]:
    return lambda f, items, *args: f.call(function, items, *args)


CHANGING: dict[str, Callable[..., Value]] = {
    "append": _append,
    "clear": _clear,
    "pop": _pop,
    "sort": sort,
    **{name: _from_library(getattr(library, name)) for name in ("insert", "remove", "reverse")},
}
READING: dict[str, Callable[..., Value]] = {
    "copy": _copy,
    **{name: _from_library(getattr(library, name)) for name in ("index", "count")},
}
