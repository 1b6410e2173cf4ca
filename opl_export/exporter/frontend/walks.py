"""Iteration: the loop behind `for`, a comprehension or a generator expression."""

import ast
import builtins
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import EnumType
from functools import partial
from itertools import islice
from types import FunctionType
from typing import Any, NamedTuple

from opl_export.exporter.frontend.constants import MOST_ITEMS, as_dynamic, contents_of, table
from opl_export.exporter.frontend.effects import with_callees
from opl_export.exporter.frontend.frame import (
    Dynamic,
    Frame,
    Names,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
)
from opl_export.exporter.frontend.inference.conversions import is_only_none
from opl_export.exporter.frontend.model import method_of
from opl_export.exporter.frontend.operators import at_export, truth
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
from opl_export.exporter.ir.intervals import INT_RANGE, LONGEST_STRING
from opl_export.exporter.ir.nodes import (
    ONE,
    ZERO,
    Const,
    Expr,
    Label,
    Leave,
    Native,
    NativeCall,
    Op,
    Scope,
    Stmt,
    Var,
    mapped,
)
from opl_export.exporter.ir.objects import Load
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    TEXT,
    Bound,
    Column,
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
ITERATORS = ("range", "enumerate", "zip", "reversed", "map")
DISK_NUMBER = Native("disk&:({})", (LONG,), LONG, pure=True)
_DISK_TEXT = Native("disk$:({})", (LONG,), STRING, pure=True)


class Guard(NamedTuple):
    """A test that is needless if no list has changed its length since its walk was made."""

    test: Stmt
    since: Callable[[], Sequence[Stmt]]
    """Gives what has been written after that, in the block where it was made."""


@dataclass(frozen=True)
class Walk:
    """Something whose items can be had by their number."""

    count: Expr
    at: Callable[[Expr], Value]
    most: Bound
    bounds: tuple[Expr, Expr, int] | None = None
    """Of a range, which can be counted through directly."""
    take: "Take | None" = None
    """Of one that can end before its `count`, or that runs the program's code for each item."""
    guards: Sequence[Guard] = ()
    """Those that `take` has written."""


Take = Callable[[Expr, Callable[[], None]], Value]
"""Gives the item with a number. Where there is none it calls the function, which jumps away."""


def _take(f: Frame, walk: Walk, index: Expr, ended: Callable[[], None]) -> Value:
    if walk.take:
        return walk.take(index, ended)
    with f.when(op(ops.GE, index, walk.count)):
        ended()
    return walk.at(index)


def iterated(f: Frame, value: Value) -> Value:
    """What holds the items that iteration gives. Of `__iter__`, only the plainest are exported."""
    value = present(f, value)
    if not (method := method_of(f, value, "__iter__")):
        return value
    if isinstance(value, Static):
        return at_export(f, lambda items: (*islice(items, MOST_ITEMS + 1),), value.value)
    if isinstance(method, FunctionType):
        source = f.program.source(method)
        node: Any = source.definition(method)
        if items := _items_of_iter(node):
            held = f.hold(value)
            with f.scope(Names(method, source)) as names:
                names.bound[method.__code__.co_varnames[0]] = held
                return iterated(f, f.value(items))
    raise f.refusal(
        f"{describe(value)}.__iter__ cannot be exported",
        "let it only `return iter(...)` or yield its fields; or loop over one of its lists",
    )


def _items_of_iter(function: ast.FunctionDef | ast.Lambda) -> ast.expr | None:
    if isinstance(function, ast.Lambda):
        return None
    match body := function.body[ast.get_docstring(function) is not None :]:
        case [ast.Return(ast.Call(ast.Name("iter"), [items])) | ast.Expr(ast.YieldFrom(items))]:
            return items
    yields = [s.value for s in body if isinstance(s, ast.Expr) and isinstance(s.value, ast.Yield)]
    fields = [each.value for each in yields if isinstance(each.value, ast.Attribute)]
    return ast.copy_location(ast.Tuple([*fields]), function) if len(fields) == len(body) else None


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
            walk, size = sequence(f, table(f, constant)), len(contents_of(constant))
            return replace(walk, count=Const(size), most=lambda: size)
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
    low, high = (start, stop) if step > 0 else (stop, start)
    distance = op(ops.SUB, high if abs(step) == 1 else op(ops.LONG, high), low)
    count = op(ops.FLOORDIV, plus(op(ops.MAX, distance, ZERO), abs(step) - 1), Const(abs(step)))
    if abs(step) > 1:  # the distance may take 32 bits, where no item does
        is_known = isinstance(count, Const)
        count = (
            Const(most_of(count) or 0) if is_known else Op(ops.WITHIN, count, Const(INT_RANGE.stop))
        )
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
    if count.operation in (ops.LONG, ops.WITHIN):
        return most_of(count.args[0])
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


def builtin_called(f: Frame, node: ast.expr) -> str:
    """The name of the built-in that a node calls."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        function = f.value(node.func)
        if isinstance(function, Static) and function.value is vars(builtins).get(node.func.id, f):
            return node.func.id
    return ""


def walk_of(f: Frame, node: ast.expr) -> Walk:
    name = builtin_called(f, node)
    if not isinstance(node, ast.Call) or name not in ITERATORS:
        return sequence(f, f.hold(iterated(f, f.value(node))))
    keywords = {keyword.arg: keyword.value for keyword in node.keywords}
    if name == "range" and not keywords and 1 <= len(node.args) <= 3:
        return range_walk(f, f.values(node.args))
    if name == "zip" and node.args and set(keywords) <= {"strict"}:
        walks = [walk_of(f, arg) for arg in node.args]
        strict = truth(f, f.value(keywords["strict"])) if keywords else ZERO
        return _zip(f, walks, f.held(dynamic(BOOL, strict)).expr)
    if name == "reversed" and len(node.args) == 1 and not keywords:
        return _reversed(f, node.args[0])
    if (
        name == "map"
        and len(node.args) == 2
        and isinstance(function := f.value(node.args[0]), Static)
    ):
        inner = walk_of(f, node.args[1])
        inner = replace(inner, take=partial(_take, f, inner))
        return _with_items(inner, lambda _, item: f.call(function.value, item))
    starts = [*node.args[1:], *keywords.values()]
    if name == "enumerate" and node.args and len(starts) < 2 and set(keywords) <= {"start"}:
        inner = walk_of(f, node.args[0])
        first = integer(f, f.hold(f.value(starts[0]))) if starts else ZERO

        def numbered(index: Expr, item: Value) -> Value:
            return tuple_of(f, [dynamic(INTEGER, op(ops.ADD, index, first)), item])

        return _with_items(inner, numbered)
    raise f.refusal(f"{name}() has the wrong arguments", "call it as Python's manual says")


def _with_items(walk: Walk, change: Callable[[Expr, Value], Value]) -> Walk:
    take = walk.take
    return replace(
        walk,
        at=lambda index: change(index, walk.at(index)),
        bounds=None,
        take=(lambda index, ended: change(index, take(index, ended))) if take else None,
    )


def _reversed(f: Frame, node: ast.expr) -> Walk:
    """It ends early if a list has become too short for its next item."""
    if (name := builtin_called(f, node)) == "range":
        inner = walk_of(f, node)
    elif name in ITERATORS:
        raise f.refusal(f"{name}() cannot be reversed", "put list() around it")
    else:
        items = f.hold(present(f, f.value(node)))
        is_dict = issubclass(class_of(items), dict)
        if any(method_of(f, items, m) for m in ("__reversed__", "__len__", "__getitem__")):
            if not (isinstance(items, Static) and is_dict):
                raise f.refusal(f"{describe(items)} has its own way to be reversed", "use a list")
            items = Static(at_export(f, lambda keys: [*reversed(keys)][::-1], items.value).value)
        inner = sequence(f, items)
    last = f.held(dynamic(INTEGER, plus(inner.count, -1))).expr
    walk = Walk(plus(last, 1), lambda index: inner.at(op(ops.SUB, last, index)), inner.most)
    guards: list[Guard] = []
    block, start = f.block, len(f.block)

    def take(index: Expr, ended: Callable[[], None]) -> Value:
        with f.when(op(ops.GE, index, walk.count)):
            ended()
        with f.when(op(ops.GE, op(ops.SUB, last, index), inner.count)):
            ended()
        guards.append(Guard(f.block[-1], lambda: block[start:]))
        return walk.at(index)

    return replace(walk, take=take, guards=guards) if isinstance(inner.count, Load) else walk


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


def _zip(f: Frame, walks: list[Walk], strict: Expr) -> Walk:
    """As Python does, it takes from each in turn, and finds a mismatch only when one has ended."""
    count = walks[0].count
    for other in walks[1:]:
        count = op(ops.MIN, count, other.count)
    if all(
        isinstance(walk.count, Const) and walk.count == count and not walk.take for walk in walks
    ):
        strict = ZERO
    guards: list[Guard] = []

    def take(index: Expr, ended: Callable[[], None]) -> Value:
        def first_ended() -> None:
            with f.when(strict):
                for other in walks[1:]:
                    _fail_unless_ended(f, other, index)
            ended()

        def other_ended() -> None:
            with f.when(strict):
                f.fail(ValueError)
            if strict != ONE:
                ended()

        ends = [first_ended, *[other_ended] * len(walks)]
        items = f.in_order(
            partial(_take, f, w, index, e) for w, e in zip(walks, ends, strict=False)
        )
        guards.extend(guard for walk in walks for guard in walk.guards)
        return tuple_of(f, items)

    return Walk(
        count,
        lambda index: tuple_of(f, [walk.at(index) for walk in walks]),
        lambda: min((most for walk in walks if (most := walk.most()) is not None), default=None),
        take=take if strict != ZERO or any(walk.take for walk in walks) else None,
        guards=guards,
    )


def _fail_unless_ended(f: Frame, walk: Walk, index: Expr) -> None:
    if not walk.take:
        with f.when(op(ops.LT, index, walk.count)):
            f.fail(ValueError)
        return
    label = Label()
    with f.into() as trying:
        walk.take(index, lambda: f.emit(Leave, label))
        f.fail(ValueError)
    f.block.append(Scope(f.place, trying, label))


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


def loop(f: Frame, walk: Walk, body: Body, exit: Label | None = None) -> Expr | None:
    """Gives the number of items, if that can be told afterwards."""
    if walk.count == ZERO and not walk.take:
        return ZERO
    first = len(f.block)
    if walk.bounds:
        _count_through(f, *walk.bounds, body, exit)
    else:
        with counting(
            f, lambda n: ONE if walk.take else op(ops.LT, n, walk.count), exit=exit
        ) as index:
            f.steady.add(index)
            ended = partial(f.emit, Leave, f.enclosing[-1].label)
            body(walk.take(index, ended) if walk.take else walk.at(index), index)
    follows_lists = walk.guards or any(isinstance(cell, Column) for cell in walk.count.reads)
    earlier = [stmt for guard in walk.guards for stmt in guard.since()]
    if follows_lists and _may_resize([*earlier, *f.block[first:]]):
        return None
    if tests := [guard.test for guard in walk.guards]:
        f.block[first:] = mapped(f.block[first:], lambda stmt: [] if stmt in tests else [stmt])
    return walk.count


def _may_resize(block: Sequence[Stmt]) -> bool:
    everything = with_callees(block)
    return everything is None or any(
        isinstance(cell, Column) and isinstance(cell.pool, ListType) and not cell.indexed
        for stmt in everything
        for cell in stmt.writes
    )


def _count_through(
    f: Frame, start: Expr, stop: Expr, step: int, body: Body, exit: Label | None
) -> None:
    before = ops.LT if step > 0 else ops.GT

    def is_last(number: Var) -> Expr:
        """Asked only near the end of 16 bits, where one step more could overflow."""
        if abs(step) == 1 and (isinstance(stop, Const) or stop.kind == INT):
            return ZERO
        is_near = op(before.mirror, number, Const(INT_RANGE[-1 if step > 0 else 0] - step))
        return op(ops.AND_THEN, is_near, op(before.opposite, number, plus(stop, -step)))

    with counting(f, lambda n: op(before, n, stop), start, Const(step), exit, is_last) as number:
        f.steady.add(number)
        number.kind = max(number.kind, stop.kind if isinstance(stop, Const) else INT)
        body(dynamic(INTEGER, number), number if start == ZERO and step == 1 else None)


@dataclass(frozen=True)
class Extent:
    """How many items an iteration gives."""

    most: Bound
    exact: Expr | None


Items = Callable[[Body], Extent]
"""Runs a body on each of some items."""


def items_of(f: Frame, walk: Walk) -> Items:
    return lambda body: Extent(walk.most, loop(f, walk, body))


def items_in(f: Frame, node: ast.expr) -> Items:
    """Of anything that can be iterated. Python works out now what it is, and takes them later."""
    if isinstance(node, ast.GeneratorExp):
        return generated(f, node)
    return items_of(f, walk_of(f, node))


def each(f: Frame, node: ast.expr, body: Body) -> Extent:
    return items_in(f, node)(body)


def generated(f: Frame, node: ast.GeneratorExp | ast.ListComp) -> Items:
    return partial(_generate, f, node, walk_of(f, node.generators[0].iter))


def _generate(f: Frame, node: ast.GeneratorExp | ast.ListComp, first: Walk, body: Body) -> Extent:
    walks: list[Walk] = []
    counts: list[Expr | None] = []
    is_plain = len(node.generators) == 1 and not node.generators[0].ifs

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
        counts.append(loop(f, walks[-1], step))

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

    return Extent(most, counts[0] if is_plain else None)
