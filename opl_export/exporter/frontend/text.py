"""F-strings, `str()`, and the methods of strings."""

import ast
import re
from collections.abc import Callable
from enum import Enum
from typing import Any

from opl_export.exporter.frontend.constants import as_dynamic
from opl_export.exporter.frontend.frame import (
    EMPTY,
    NONE,
    Dynamic,
    Frame,
    Static,
    Value,
    describe,
    dynamic,
)
from opl_export.exporter.frontend.lists import looked_up
from opl_export.exporter.frontend.operators import (
    any_of,
    at_export,
    boolean,
    class_of,
    find,
    is_a,
    members,
    sort_of,
    truth,
)
from opl_export.exporter.frontend.storage import either, fit, integer, make_list, present, unwrapped
from opl_export.exporter.frontend.walks import each
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import CODE_PAGE, ONE, ZERO, Assign, Const, Expr
from opl_export.exporter.ir.operations import Operation
from opl_export.exporter.ir.types import (
    INTEGER,
    TEXT,
    ListType,
    OptionalType,
    ScalarType,
    TypeVariable,
)
from opl_export.exporter.optimise.fold import op
from opl_export.stdlib import builtins as library

_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>^]))?(?P<sign>[-+ ])?(?P<zero>0)?(?P<width>\d+|\0)?"
    r"(?P<type>[dsxXbo])?"
)
_ALL = Static(-1)
_DIGITS = {"x": "0123456789abcdef", "X": "0123456789ABCDEF", "b": "01", "o": "01234567"}
_PADDING = {"<": library.ljust, ">": library.rjust, "^": library.centred}


def string_of(f: Frame, value: Value = EMPTY, /) -> Value:
    if isinstance(value, Static):
        if isinstance(value.value, int | float | str | Enum | tuple | None):
            return at_export(f, str, value.value)
        value = as_dynamic(f, value)
    held, cls = value, class_of(value)
    if isinstance(value.type, OptionalType):
        return either(f, value.expr, lambda: string_of(f, unwrapped(held)), lambda: Static("None"))
    if cls is str:
        return value
    if cls is bool:
        return either(f, truth(f, value), lambda: Static("True"), lambda: Static("False"))
    if issubclass(cls, int) and cls.__str__ in (int.__str__, int.__repr__):
        return dynamic(TEXT, op(ops.STR, value.expr))
    if issubclass(cls, Enum):
        return of_member(f, value, str)
    if hasattr(cls.__str__, "__code__"):
        return f.call(cls.__str__, value)
    if cls is float:
        raise f.refusal(
            "the device writes a float differently from Python",
            'count in hundredths, say, and write f"{n // 100}.{n % 100:02}"',
        )
    if issubclass(cls, BaseException):
        raise f.refusal("an exception keeps only its class on the device", "write your own text")
    raise f.refusal(f"{describe(value)} cannot be made into text", "write out its parts")


def of_member(f: Frame, member: Dynamic, part: Callable[[Any], Any]) -> Value:
    """Something about a member of an enum, by a table."""
    cls: Any = class_of(member)
    mapping = {int(m) if issubclass(cls, int) else n: part(m) for n, m in enumerate(cls)}
    return looked_up(f, mapping, dynamic(INTEGER, member.expr), ValueError)


def f_string(f: Frame, node: ast.JoinedStr) -> Value:
    def step(part: ast.expr) -> Callable[[], Value]:
        return lambda: _field(f, part) if isinstance(part, ast.FormattedValue) else f.value(part)

    pieces = f.in_order(map(step, node.values))
    if all(isinstance(piece, Static) for piece in pieces):
        return Static("".join(piece.value for piece in pieces if isinstance(piece, Static)))
    text: Expr = Const("")
    for piece in pieces:
        text = op(ops.ADD, text, fit(f, piece, TEXT).expr)
    return dynamic(TEXT, text)


def _field(f: Frame, node: ast.FormattedValue) -> Value:
    parts = node.format_spec.values if isinstance(node.format_spec, ast.JoinedStr) else []
    inner = [part.value if isinstance(part, ast.FormattedValue) else part for part in parts]
    value, *pieces = f.values([node.value, *inner])
    if node.conversion == ord("s") or (node.conversion != -1 and sort_of(value) in (int, bool)):
        value = string_of(f, value)
    elif node.conversion != -1:
        raise f.refusal("!r and !a cannot be exported", "write the quotes yourself")
    specification = "".join(str(p.value) if isinstance(p, Static) else "\0" for p in pieces)
    width = next((piece for piece in pieces if isinstance(piece, Dynamic)), None)
    return formatted(f, value, specification, width)


def formatted(f: Frame, value: Value, specification: str, width: Value | None = None) -> Value:
    """A NUL in `specification` stands for `width`."""
    if not specification:
        return string_of(f, value)
    if isinstance(value, Static) and width is None:
        return at_export(f, format, value.value, specification)
    match = _SPECIFICATION.fullmatch(specification)
    value = f.hold(present(f, value))
    is_number = is_a(value, int)
    if not match or (match["zero"] and match["align"]) or match["fill"] == "\0":
        string_of(f, value)
        raise f.refusal(
            f"the format {specification.replace(chr(0), '{}')!r} cannot be exported",
            "use a fill, < > or ^, a sign, 0, a width, and one of d s x X b o",
        )
    text = _numeral(f, as_dynamic(f, value), match) if is_number else string_of(f, value)
    if not match["width"]:
        return text
    width = width or Static(int(match["width"]))
    if match["zero"] and is_number and match["sign"] != " ":
        return f.call(library.zfill, text, width)
    if match["zero"]:
        raise f.refusal("this cannot be padded with 0", "use a fill, such as 0>4")
    padding = _PADDING[match["align"] or (">" if is_number else "<")]
    return f.call(padding, text, width, Static(match["fill"] or " "))


def _numeral(f: Frame, number: Dynamic, match: re.Match[str]) -> Value:
    text: Value = dynamic(TEXT, op(ops.STR, number.expr))
    if symbols := _DIGITS.get(match["type"]):
        text = f.call(library.digits, number, Static(len(symbols)), Static(symbols))
    if match["sign"] in ("+", " "):
        sign = op(ops.REPEAT, Const(match["sign"]), op(ops.GE, number.expr, ZERO))
        return dynamic(TEXT, op(ops.ADD, sign, as_dynamic(f, text).expr))
    return text


def join(f: Frame, separator: Value, items: ast.expr) -> Value:
    between = fit(f, f.hold(separator), TEXT).expr
    result = f.temporary(Const(""))
    begun = f.temporary(ZERO)

    def add(item: Value, number: Expr | None) -> None:
        if between != Const(""):
            with f.when(op(ops.NE, number or begun, ZERO)):
                f.emit(Assign, result, op(ops.ADD, result, between))
            f.emit(Assign, begun, ONE)
        f.emit(Assign, result, op(ops.ADD, result, fit(f, item, TEXT).expr))

    each(f, items, add)
    return dynamic(TEXT, result)


def _find(f: Frame, text: Value, wanted: Value, start: Value | None = None, /) -> Value:
    if start is None:
        return dynamic(INTEGER, find(f, text, wanted))
    return f.call(library.find, text, wanted, start)


def _split(f: Frame, text: Value, /, sep: Value = NONE, maxsplit: Value = _ALL) -> Value:
    most = integer(f, maxsplit)
    capacity = max(most.value + 1, 0) if isinstance(most, Const) else 0
    pieces = make_list(f, list, ListType(TypeVariable(), capacity))
    if isinstance(sep, Static) and sep.value is None:
        f.call(library.words, text, maxsplit, pieces)
    else:
        f.call(library.split, text, sep, maxsplit, pieces)
    return pieces


def _coded(result: type) -> Callable[..., Value]:
    """On the device a string is its bytes already."""

    def convert(f: Frame, text: Value, encoding: Value = NONE, /) -> Value:
        if not isinstance(encoding, Static) or encoding.value != CODE_PAGE:
            raise f.refusal("the device has only one encoding", f'name it: "{CODE_PAGE}"')
        return dynamic(ScalarType(result), as_dynamic(f, text).expr)

    return convert


def _with_any(function: Callable[..., bool]) -> Callable[..., Value]:
    def method(f: Frame, text: Value, ends: Value, /) -> Value:
        def test(end: Value) -> Callable[[], Expr]:
            return lambda: truth(f, f.call(function, text, end))

        return boolean(any_of(f, map(test, members(ends) or [ends])))

    return method


def _as_operation(operation: Operation) -> Callable[..., Value]:
    return lambda f, text: dynamic(TEXT, op(operation, as_dynamic(f, text).expr))


def _from_library(name: str) -> Callable[..., Value]:
    return lambda f, text, *args: f.call(getattr(library, name), text, *args)


_IN_LIBRARY = (
    *("capitalize", "center", "isalpha", "isdecimal", "isdigit", "isspace", "ljust", "lstrip"),
    *("partition", "removeprefix", "removesuffix", "replace", "rfind", "rjust", "rstrip"),
    *("rpartition", "strip", "zfill"),
)
METHODS: dict[str, Callable[..., Value]] = {
    "upper": _as_operation(ops.UPPER),
    "lower": _as_operation(ops.LOWER),
    "encode": _coded(bytes),
    "find": _find,
    "split": _split,
    "startswith": _with_any(library.startswith),
    "endswith": _with_any(library.endswith),
    "index": _from_library("text_index"),
    "count": _from_library("text_count"),
}
METHODS.update({name: _from_library(name) for name in _IN_LIBRARY})
BYTES_METHODS: dict[str, Callable[..., Value]] = {"decode": _coded(str)}
