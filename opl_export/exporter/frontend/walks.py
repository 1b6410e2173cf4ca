"""Iteration: the loop behind `for`, a comprehension or a generator expression."""

import ast
import builtins
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import EnumType

from opl_export.exporter.frontend.constants import as_dynamic, table
from opl_export.exporter.frontend.frame import Dynamic, Frame, Static, Value, describe, dynamic
from opl_export.exporter.frontend.inference.conversions import is_only_none
from opl_export.exporter.frontend.operators import class_of
from opl_export.exporter.frontend.storage import (
    counting,
    fit,
    integer,
    item_at,
    length,
    list_type,
    present,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import LONGEST_STRING
from opl_export.exporter.ir.nodes import ONE, ZERO, Const, Expr, Label, Native, NativeCall, Op
from opl_export.exporter.ir.objects import Load
from opl_export.exporter.ir.types import (
    INTEGER,
    TEXT,
    Bound,
    DiskType,
    ListType,
    RecordType,
    ScalarType,
    TupleType,
    TypeVariable,
)
from opl_export.exporter.optimise.fold import op, plus
from opl_export.language.keywords import INT, LONG, STRING

Body = Callable[[Value, Expr | None], None]
"""Takes an item and, if that comes free, how many came before it."""
DISK_NUMBER = Native("disk&:({})", (LONG,), LONG, pure=True)
_DISK_TEXT = Native("disk$:({})", (LONG,), STRING, pure=True)


@dataclass(frozen=True)
class Walk:
    """Something whose items can be had by their number."""

    count: Expr
    at: Callable[[Expr], Value]
    most: Bound
    bounds: tuple[Expr, Expr, int] | None = None
    """Of a range, which can be counted through directly."""


def sequence(f: Frame, value: Value) -> Walk:
    value = present(f, value)
    if isinstance(value, Static):
        constant = value.value
        if isinstance(constant, range):
            return _range(Const(constant.start), Const(constant.stop), constant.step)
        if isinstance(
            constant, EnumType | dict | type({}.keys()) | type({}.values()) | type({}.items())
        ):
            constant = tuple(constant)
        if isinstance(constant, tuple | list | bytes):
            walk = sequence(f, table(f, constant))
            return replace(walk, count=Const(len(constant)), most=lambda: len(constant))
        if isinstance(constant, set | frozenset):
            raise f.refusal("a set has no order to export", "use a tuple")
        value = as_dynamic(f, value)
    if isinstance(value.type, TupleType) and issubclass(class_of(value), tuple):
        size = len(value.type.items)
        walk = sequence(f, fit(f, value, ListType(TypeVariable(), frozen=True)))
        return replace(walk, count=Const(size), most=lambda: size)
    items, typ = value, value.type
    if isinstance(typ, ListType):
        return Walk(length(items), lambda index: _item(f, items, index), list_type(items).most)
    if isinstance(typ, DiskType):
        return Walk(items.components[1], lambda index: _from_disk(items, typ, index), lambda: None)
    if isinstance(typ, ScalarType) and typ.kind == STRING:
        count = op(ops.LEN, items.expr)
        most = count.value if isinstance(count, Const) else typ.capacity or LONGEST_STRING
        return Walk(count, lambda index: _character(items, typ, index), lambda: most)
    advice = "use one of its lists" if isinstance(typ, RecordType) else "use a list, tuple or range"
    raise f.refusal(f"{describe(value)} has no items to take", advice)


def _item(f: Frame, items: Dynamic, index: Expr) -> Value:
    if isinstance(list_type(items).item.settled(), TypeVariable):
        raise f.refusal("the type of this list's items is not known", "annotate it: `list[int]`")
    return item_at(items, index)


def _character(text: Dynamic, typ: ScalarType, index: Expr) -> Dynamic:
    char = op(ops.MID, text.expr, index, ONE)
    return dynamic(TEXT, char) if typ.cls is str else dynamic(INTEGER, op(ops.BYTE, char))


def _from_disk(items: Dynamic, disk: DiskType, index: Expr) -> Dynamic:
    item = disk.item.settled()
    assert isinstance(item, ScalarType)
    entry = op(ops.ADD, op(ops.LONG, items.expr), index)
    native = _DISK_TEXT if item.kind == STRING else DISK_NUMBER
    return dynamic(item, NativeCall(native, entry))


def _range(start: Expr, stop: Expr, step: int) -> Walk:
    distance = op(ops.SUB, stop, start) if step > 0 else op(ops.SUB, start, stop)
    count = op(ops.FLOORDIV, plus(op(ops.MAX, distance, ZERO), abs(step) - 1), Const(abs(step)))
    return Walk(
        count,
        lambda index: dynamic(INTEGER, op(ops.ADD, start, op(ops.MUL, index, Const(step)))),
        lambda: most_of(count),
        (start, stop, step),
    )


def most_of(count: Expr) -> int | None:
    """The most that a count can be, if it is made of constants and the lengths of lists."""
    if isinstance(count, Load):
        column = count.column.root()
        pool = column.pool.root()
        return pool.most() if isinstance(pool, ListType) and column is pool.length else None
    if not isinstance(count, Op):
        return count.value if isinstance(count, Const) else None
    bounds = [most_of(arg) for arg in count.args]
    known = [bound for bound in bounds if bound is not None]
    if count.operation is ops.MIN:
        return min(known, default=None)
    if len(known) < len(bounds) or count.operation not in (ops.ADD, ops.MAX, ops.MUL, ops.FLOORDIV):
        return None
    if count.operation in (ops.ADD, ops.MAX):
        return sum(known) if count.operation is ops.ADD else max(known)
    if known[1] <= 0 or not isinstance(count.args[1], Const):
        return None
    return known[0] * known[1] if count.operation is ops.MUL else known[0] // known[1]


def _builtin(f: Frame, node: ast.expr) -> str:
    """The name of the built-in that a node calls."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        function = f.value(node.func)
        if isinstance(function, Static) and function.value is vars(builtins).get(node.func.id, f):
            return node.func.id
    return ""


def walk_of(f: Frame, node: ast.expr) -> Walk:
    name = _builtin(f, node)
    if not isinstance(node, ast.Call) or name not in (
        "range",
        "enumerate",
        "zip",
        "reversed",
        "map",
    ):
        return sequence(f, f.hold(f.value(node)))
    keywords = {keyword.arg: keyword.value for keyword in node.keywords}
    if name == "range" and not keywords and 1 <= len(node.args) <= 3:
        return range_walk(f, f.values(node.args))
    if name == "zip" and node.args and set(keywords) <= {"strict"}:
        walks = [walk_of(f, arg) for arg in node.args]
        return _zip(f, walks, "strict" in keywords and f.condition(keywords["strict"]) != ZERO)
    if name == "reversed" and len(node.args) == 1 and not keywords:
        inner = walk_of(f, node.args[0])
        last = f.held(dynamic(INTEGER, plus(inner.count, -1))).expr
        return Walk(plus(last, 1), lambda index: inner.at(op(ops.SUB, last, index)), inner.most)
    if (
        name == "map"
        and len(node.args) == 2
        and isinstance(function := f.value(node.args[0]), Static)
    ):
        inner = walk_of(f, node.args[1])
        return Walk(inner.count, lambda index: f.call(function.value, inner.at(index)), inner.most)
    starts = [*node.args[1:], *keywords.values()]
    if name == "enumerate" and node.args and len(starts) < 2 and set(keywords) <= {"start"}:
        inner = walk_of(f, node.args[0])
        first = integer(f, f.hold(f.value(starts[0]))) if starts else ZERO

        def numbered(index: Expr) -> Value:
            return tuple_of(f, [dynamic(INTEGER, op(ops.ADD, index, first)), inner.at(index)])

        return Walk(inner.count, numbered, inner.most)
    raise f.refusal(f"{name}() has the wrong arguments", "call it as Python's manual says")


def range_walk(f: Frame, args: Sequence[Value]) -> Walk:
    numbers = [integer(f, arg) for arg in args]
    step = numbers[2] if len(numbers) == 3 else ONE
    if not isinstance(step, Const) or step == ZERO:
        raise f.refusal("the step of a range must be a constant other than 0", "use a while loop")
    start, stop = (ZERO, numbers[0]) if len(numbers) == 1 else numbers[:2]
    walk = _range(
        f.held(dynamic(INTEGER, start)).expr, f.held(dynamic(INTEGER, stop)).expr, step.value
    )
    return replace(walk, most=_range(start, stop, step.value).most)


def _zip(f: Frame, walks: list[Walk], strict: bool) -> Walk:
    count = walks[0].count
    for other in walks[1:]:
        if strict:
            with f.when(op(ops.NE, count, other.count)):
                f.fail(ValueError)
        else:
            count = op(ops.MIN, count, other.count)
    return Walk(
        count,
        lambda index: tuple_of(f, [walk.at(index) for walk in walks]),
        lambda: min((most for walk in walks if (most := walk.most()) is not None), default=None),
    )


def tuple_of(f: Frame, values: Sequence[Value]) -> Value:
    if all(isinstance(value, Static) for value in values):
        return Static(tuple(value.value for value in values if isinstance(value, Static)))
    fields = [as_dynamic(f, value) for value in values]
    if any(is_only_none(part.type) for part in fields):
        raise f.refusal("the type of an item is not known", "annotate it")
    return dynamic(
        TupleType(tuple(part.held for part in fields)),
        *(e for part in fields for e in part.components),
    )


def loop(f: Frame, walk: Walk, body: Body, exit: Label | None = None) -> None:
    if walk.count == ZERO:
        return
    if walk.bounds:
        start, stop, step = walk.bounds
        before = ops.LT if step > 0 else ops.GT
        with counting(f, lambda n: op(before, n, stop), start, Const(step), exit) as number:
            f.steady.add(number)
            number.kind = max(number.kind, stop.kind if isinstance(stop, Const) else INT)
            body(dynamic(INTEGER, number), number if start == ZERO and step == 1 else None)
    else:
        with counting(f, lambda n: op(ops.LT, n, walk.count), exit=exit) as index:
            f.steady.add(index)
            body(walk.at(index), index)


@dataclass(frozen=True)
class Extent:
    """How many items an iteration gives."""

    most: Bound
    exact: Expr | None


def each(f: Frame, node: ast.expr, body: Body) -> Extent:
    """Run `body` on each item of anything that can be iterated."""
    if isinstance(node, ast.GeneratorExp):
        return generate(f, node, body)
    walk = walk_of(f, node)
    loop(f, walk, body)
    return Extent(walk.most, walk.count)


def generate(f: Frame, node: ast.GeneratorExp | ast.ListComp, body: Body) -> Extent:
    walks: list[Walk] = []
    is_plain = len(node.generators) == 1 and not node.generators[0].ifs
    first = walk_of(f, node.generators[0].iter)

    def level(depth: int, number: Expr | None = None) -> None:
        if depth == len(node.generators):
            body(f.value(node.elt), number if is_plain else None)
            return
        clause = node.generators[depth]

        def filtered(tests: Sequence[ast.expr], number: Expr | None) -> None:
            if not tests:
                level(depth + 1, number)
            elif (test := f.condition(tests[0])) != ZERO:
                with f.when(test):
                    filtered(tests[1:], number)

        def step(item: Value, number: Expr | None) -> None:
            f.assign(clause.target, item)
            filtered(clause.ifs, number)

        walks.append(walk_of(f, clause.iter) if depth else first)
        loop(f, walks[-1], step)

    with f.scope() as names:
        for clause in node.generators:
            names.stores.update(n.id for n in ast.walk(clause.target) if isinstance(n, ast.Name))
        level(0)

    def most() -> int | None:
        product = 1
        for walk in walks:
            if (factor := walk.most()) is None:
                return None
            product *= factor
        return product

    return Extent(most, first.count if is_plain else None)
