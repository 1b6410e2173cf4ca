"""Python's built-in functions."""

import ast
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import UnionType
from typing import Any, get_args

from opl_export.exporter.frontend.comparisons import alike, ordered
from opl_export.exporter.frontend.constants import as_dynamic
from opl_export.exporter.frontend.frame import (
    EMPTY,
    NONE,
    OR_FORMAT_2,
    Dynamic,
    Frame,
    Local,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
    is_none,
    is_optional,
    list_type_of,
)
from opl_export.exporter.frontend.inference.classes import has_special_methods, refuse_hooks
from opl_export.exporter.frontend.lists import collected, sort
from opl_export.exporter.frontend.model import assume_of_class, exact_class, method_of, reflecting
from opl_export.exporter.frontend.operators import (
    any_of,
    arithmetic,
    at_export,
    binary,
    boolean,
    is_a,
    truth,
)
from opl_export.exporter.frontend.storage import either, fit, integer, present, set_local, unwrapped
from opl_export.exporter.frontend.text import formatted, string_of
from opl_export.exporter.frontend.walks import (
    ITERATORS,
    Body,
    Extent,
    each,
    items_in,
    sequence,
    tuple_of,
)
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ONE, ZERO, Assign, Const, Expr, Label, Leave, Op, Scope
from opl_export.exporter.ir.objects import Allocate, Catches
from opl_export.exporter.ir.operations import Operation
from opl_export.exporter.ir.types import (
    BOOL,
    INTEGER,
    REAL,
    TEXT,
    ExceptionType,
    OptionalType,
    ScalarType,
    TupleType,
    TypeVariable,
)
from opl_export.exporter.optimise.fold import op
from opl_export.language.keywords import FLOAT
from opl_export.portable import Long
from opl_export.stdlib import builtins as library


def _len(f: Frame, value: Value, /) -> Value:
    value = present(f, value)
    typ = as_dynamic(f, value).type
    if isinstance(typ, TupleType) and issubclass(class_of(value), tuple):
        return Static(len(typ.items))
    return dynamic(INTEGER, sequence(f, value).count)


def _int(f: Frame, value: Value, /) -> Value:
    value = present(f, value)
    if is_a(value, str):
        return f.call(library.number, value)
    if is_a(value, float):
        return dynamic(INTEGER, op(ops.TRUNCATE, as_dynamic(f, value).expr))
    return dynamic(INTEGER, integer(f, value))


def _float(f: Frame, value: Value, /) -> Value:
    if is_a(value, str):
        raise f.refusal(
            "float() cannot read a text in an app of format 1",
            f"read whole numbers with int(), and divide{OR_FORMAT_2}",
        )
    return fit(f, value, REAL)


def _long(f: Frame, value: Value, /) -> Value:
    return dynamic(ScalarType(int, long=True), op(ops.LONG, integer(f, f.call(int, value))))


def _abs(f: Frame, value: Value, /) -> Value:
    if is_a(value := present(f, value), float):
        return dynamic(REAL, op(ops.ABS, fit(f, value, REAL).expr))
    return dynamic(INTEGER, op(ops.ABS, integer(f, value)))


def _ord(f: Frame, value: Value, /) -> Value:
    char = fit(f, value, TEXT).expr
    is_item = isinstance(char, Op) and char.operation is ops.MID and char.args[2] == ONE
    if not is_item:
        f.check(op(ops.NE, op(ops.LEN, char), ONE), TypeError)
    whole = char.args[0] if isinstance(char, Op) and char.operation is ops.MID else char
    is_ascii = isinstance(whole, Const) and whole.value.isascii()
    return dynamic(INTEGER, op(ops.BYTE if is_ascii else ops.ORD, char))


def _divmod(f: Frame, left: Value, right: Value, /) -> Value:
    left, right = f.hold(present(f, left)), f.hold(present(f, right))
    return reflecting(f, left, right, "__divmod__", "__rdivmod__") or tuple_of(
        f, [arithmetic(f, sign, left, right) for sign in (ast.FloorDiv(), ast.Mod())]
    )


def _overloadable(name: str, plainly: Callable[[Frame, Value], Value]) -> Callable[..., Value]:
    def function(f: Frame, value: Value, /) -> Value:
        value = present(f, value)
        method = method_of(f, value, name)
        return f.call(method, value) if method else plainly(f, value)

    return function


def _rounding(function: Callable[[float], int]) -> Callable[..., Value]:
    def rounded(f: Frame, value: Value, /) -> Value:
        return f.call(function, value) if is_a(present(f, value), float) else _int(f, value)

    return rounded


def _isinstance(f: Frame, value: Value, classes: Value, /) -> Value:
    if not isinstance(classes, Static) or is_a(unwrapped(value), int, float):
        raise f.refusal("isinstance cannot be exported for this", "a value has one type: drop it")
    wanted = _flattened(classes.value)
    for cls in wanted:
        refuse_hooks(type(cls), *["__instancecheck__"] * (type(cls).__module__ != "typing"))

    def matches(cls: type) -> bool:
        return bool(at_export(f, issubclass, cls, wanted).value)

    if is_optional(value):
        held, none = partial(_isinstance, f, unwrapped(value), classes), Static(matches(type(None)))
        return either(f, value.expr, held, lambda: none)
    if isinstance(value, Dynamic) and isinstance(value.type, ExceptionType):
        return boolean(op(ops.NE, Catches(wanted, value.expr), ZERO))
    cls = exact_class(f, value) if matches(list) != matches(tuple) else class_of(value)
    assume_of_class(f, value, lambda real: matches(real) == matches(cls), "isinstance()")
    return Static(matches(cls))


def _flattened(classes: Any) -> tuple[Any, ...]:
    if not isinstance(classes, tuple | UnionType):
        return (classes,)
    parts = classes if isinstance(classes, tuple) else get_args(classes)
    return tuple(cls for part in parts for cls in _flattened(part))


def _format(f: Frame, value: Value, specification: Value = EMPTY, /) -> Value:
    if not isinstance(specification, Static):
        raise f.refusal("a format must be a constant", "use an f-string")
    return formatted(f, value, specification.value)


def _part(f: Frame, text: Value, start: Value, count: Value) -> Value:
    return dynamic(
        TEXT, op(ops.MID, as_dynamic(f, text).expr, integer(f, start), integer(f, count))
    )


OF_VALUES: dict[Any, Callable[..., Value]] = {
    len: _overloadable("__len__", _len),
    int: _overloadable("__int__", _int),
    Long: _long,
    abs: _overloadable("__abs__", _abs),
    ord: _ord,
    str: string_of,
    format: _format,
    divmod: _divmod,
    isinstance: _isinstance,
    round: _overloadable("__round__", _rounding(library.rounded)),
    math.floor: _overloadable("__floor__", _rounding(library.floor)),
    math.ceil: _overloadable("__ceil__", _rounding(library.ceil)),
    pow: lambda f, base, exponent: binary(f, ast.Pow(), base, exponent),
    bool: lambda f, value: boolean(truth(f, value)),
    float: _overloadable("__float__", _float),
    chr: lambda f, value: dynamic(TEXT, op(ops.CHR, integer(f, value))),
    library.code: lambda f, char: dynamic(INTEGER, op(ops.BYTE, as_dynamic(f, char).expr)),
    library.alike: lambda f, one, other: boolean(alike(f, one, other)),
    library.part: _part,
}


@contextmanager
def _leavable(f: Frame) -> Iterator[Label]:
    label = Label()
    with f.into() as body:
        yield label
    f.block.append(Scope(f.place, body, label))


def _sum(f: Frame, items: ast.expr, /, start: ast.expr | None = None) -> Value:
    source = items_in(f, items)
    total = f.temporary(_number(f, f.value(start) if start else Static(0)), "sum")

    def add(item: Value, _: Expr | None) -> None:
        so_far = dynamic(REAL if total.kind == FLOAT else INTEGER, total)
        added = _number(f, binary(f, ast.Add(), so_far, item))
        total.kind = max(total.kind, added.kind)
        f.emit(Assign, total, added)

    source(add)
    return dynamic(REAL if total.kind == FLOAT else INTEGER, total)


def _number(f: Frame, value: Value) -> Expr:
    if not is_a(value := present(f, value), int, float) or method_of(f, value, "__add__"):
        raise f.refusal(f"sum() cannot add up {describe(value)}", "use a for loop, and +=")
    return as_dynamic(f, value).expr


def _search(wanted: bool, f: Frame, items: ast.expr, /) -> Value:
    result = f.temporary(ZERO if wanted else ONE, "any" if wanted else "all")
    result.is_bool = True

    def check(item: Value, _: Expr | None) -> None:
        test = truth(f, item)
        with f.when(test if wanted else op(ops.NOT, test)):
            f.emit(Assign, result, ONE if wanted else ZERO)
            f.emit(Leave, done)

    with _leavable(f) as done:
        each(f, items, check)
    return dynamic(BOOL, result)


def _result_with(f: Frame, default: Value | None, name: str) -> Local:
    may_be_none = default and (is_none(default) or is_optional(default))
    return Local(
        name, OptionalType(TypeVariable()) if may_be_none else f.open_type(), f.routine.proc
    )


def _next(f: Frame, items: ast.expr, default: ast.expr | None = None, /) -> Value:
    if not isinstance(items, ast.GeneratorExp):
        raise f.refusal("next() can take only a generator expression", "index a list")
    source = items_in(f, items)
    fallback = f.hold(f.value(default)) if default else None
    result = _result_with(f, fallback, "")

    def take(item: Value, _: Expr | None) -> None:
        set_local(f, result, item)
        f.emit(Leave, done)

    with _leavable(f) as done:
        source(take)
        if fallback:
            set_local(f, result, fallback)
        else:
            f.fail(StopIteration)
    return result.read()


def _extreme(
    extreme: Operation,
    f: Frame,
    *args: ast.expr,
    key: ast.expr | None = None,
    default: ast.expr | None = None,
) -> Value:
    name, better = extreme.name, ops.LT if extreme is ops.MIN else ops.GT
    if not args:
        raise f.refusal(f"{name}() has no arguments", "give it a list, or several values")
    if len(args) > 1 and key is None:
        best, *others = [present(f, value) for value in f.values(args)]
        for other in others:
            best = _better_of(f, extreme, best, other)
        return best
    if len(args) == 1 and not (key or default) and (whole := _whole_list(f, args[0])):
        return f.call(library.least if extreme is ops.MIN else library.most, whole)
    items = args[0] if len(args) == 1 else ast.copy_location(ast.Tuple(list(args)), args[0])
    start = len(f.block)
    source = items_in(f, items)
    function = f.value(key) if key else NONE
    if not isinstance(function, Static):
        raise f.refusal("the key must be a function", "use a lambda")
    fallback = f.hold(f.value(default)) if default else None
    result, record = _result_with(f, fallback, name), Local("best", TypeVariable(), f.routine.proc)
    empty = f.temporary(ONE, "first")
    empty.is_bool = True

    def consider(item: Value, number: Expr | None) -> None:
        item = f.hold(item)
        score = f.hold(f.call(function.value, item)) if function.value else item
        with f.into() as taking:
            set_local(f, result, item)
            if function.value:
                set_local(f, record, score)
            f.emit(Assign, empty, ZERO)
        so_far = (record if function.value else result).read()
        first = op(ops.EQ, number, ZERO) if number else empty
        f.branch(any_of(f, [lambda: first, lambda: ordered(f, better, score, so_far)]), taking)

    extent = source(consider)
    f.block[start:start] = [
        Allocate(f.place, component) for component in result.components() if component.is_handle
    ]
    with f.when(empty if extent.exact is None else op(ops.EQ, extent.exact, ZERO)):
        if fallback:
            set_local(f, result, fallback)
        else:
            f.fail(ValueError)
    return result.read()


def _whole_list(f: Frame, node: ast.expr) -> Value | None:
    """A list that a name or field holds, for which one shared procedure can do the work."""
    part = node
    while isinstance(part, ast.Attribute):
        part = part.value
    if not isinstance(part, ast.Name) or f.fixed_place:
        return None
    with f.into() as work:
        value = f.value(node)
    return value if list_type_of(value) and not work else None


def _better_of(f: Frame, extreme: Operation, one: Value, other: Value) -> Value:
    better = ops.LT if extreme is ops.MIN else ops.GT
    if isinstance(one, Static) and isinstance(other, Static):
        return other if ordered(f, better, other, one) == ONE else one
    if all(is_a(side, int) and _is_ordinary(f, side) for side in (one, other)):
        typ = as_dynamic(f, one).type if class_of(one) is class_of(other) else INTEGER
        return dynamic(typ, op(extreme, integer(f, one), integer(f, other)))
    one, other = f.hold(one), f.hold(other)
    test = ordered(f, better, other, one)
    return either(f, test, lambda: other, lambda: one)


def _is_ordinary(f: Frame, number: Value) -> bool:
    assume_of_class(f, number, lambda real: not has_special_methods(real), "special methods")
    return not has_special_methods(class_of(number))


def _list(cls: type, f: Frame, items: ast.expr | None = None, /) -> Value:
    if items is None:
        return Static(()) if cls is tuple else f.value(ast.copy_location(ast.List([]), f.node))
    return collected(f, partial(each, f, items), cls)


def _sorted(f: Frame, items: ast.expr, /, **options: ast.expr) -> Value:
    if set(options) - {"key", "reverse"}:
        raise f.refusal("sorted() has the wrong arguments", "give only key and reverse")
    values: dict[str, Value] = {}

    def source(body: Body) -> Extent:
        taking = items_in(f, items)
        values.update({name: f.hold(f.value(node)) for name, node in options.items()})
        return taking(body)

    result = collected(f, source)
    sort(f, result, **values)
    return result


OF_NODES: dict[Any, Callable[..., Value]] = {
    sum: _sum,
    any: partial(_search, True),
    all: partial(_search, False),
    next: _next,
    min: partial(_extreme, ops.MIN),
    max: partial(_extreme, ops.MAX),
    list: partial(_list, list),
    tuple: partial(_list, tuple),
    sorted: _sorted,
}

INSTEAD = {
    "print": "draw with psion.text(), or log with psion.trace()",
    "input": "use psion.wait_key(), or a dialog",
    "open": "use psion.open_file() and psion.create_file()",
    "random": "use a generator of your own, started with psion.seed()",
    "time": "use psion.pause() or psion.set_timer()",
    "math": "work out a table at the top of the module, and index it",
    "itertools": "use for loops, or work out a table at the top of the module",
    "collections": "use a list with a Capacity",
    "operator": "use a lambda",
    "hex": 'use an f-string: f"{n:x}"',
    "bin": 'use an f-string: f"{n:b}"',
    "filter": "use a comprehension with an if",
    "copy": "make a new one from its parts; dataclasses.replace() and list() work",
    "exit": "return from main()",
    **dict.fromkeys(ITERATORS, "use it in a for, a comprehension or list()"),
}
