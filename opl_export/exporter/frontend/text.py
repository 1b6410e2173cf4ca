"""F-strings, `str()`, and the methods of strings."""

import ast
import operator
import re
from collections.abc import Callable
from enum import Enum, Flag
from functools import reduce
from typing import Any

from opl_export.exporter.frontend.comparisons import find
from opl_export.exporter.frontend.constants import as_dynamic
from opl_export.exporter.frontend.frame import (
    EMPTY,
    NONE,
    Dynamic,
    Frame,
    Static,
    Value,
    class_of,
    describe,
    dynamic,
    is_none,
    is_optional,
)
from opl_export.exporter.frontend.lists import looked_up
from opl_export.exporter.frontend.model import assume_of_class, by_class, method_of
from opl_export.exporter.frontend.operators import (
    any_of,
    at_export,
    boolean,
    is_a,
    members,
    sort_of,
    truth,
)
from opl_export.exporter.frontend.storage import (
    either,
    fit,
    integer,
    make_list,
    present,
    unless_none,
    unwrapped,
)
from opl_export.exporter.frontend.walks import each
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import CODE_PAGE, ONE, ZERO, Assign, Const, Expr
from opl_export.exporter.ir.operations import Operation
from opl_export.exporter.ir.types import (
    INTEGER,
    TEXT,
    ListType,
    ScalarType,
    TypeVariable,
)
from opl_export.exporter.optimise.fold import op
from opl_export.problems import SourceProblem
from opl_export.stdlib import builtins as library

_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>^]))?(?P<sign>[-+ ])?(?P<zero>0)?(?P<width>\d+|\0)?"
    r"(?P<type>[dsxXbo])?"
)
_WRITTEN_AT_EXPORT = (int, float, str, Enum, tuple, type(None))
_MOST_FLAG_VALUES = 32
_ALL = Static(-1)
_DIGITS = {"x": "0123456789abcdef", "X": "0123456789ABCDEF", "b": "01", "o": "01234567"}
_PADDING = {"<": library.ljust, ">": library.rjust, "^": library.centred}


def string_of(f: Frame, value: Value = EMPTY, /) -> Value:
    if isinstance(value, Static) and isinstance(value.value, _WRITTEN_AT_EXPORT):
        return at_export(f, str, value.value)
    held = as_dynamic(f, value)
    if is_optional(held):
        return either(f, held.expr, lambda: string_of(f, unwrapped(held)), lambda: Static("None"))
    return by_class(f, held, "__str__", lambda exact: _string_of(f, as_dynamic(f, exact)))


def _string_of(f: Frame, value: Dynamic) -> Value:
    cls, method = class_of(value), method_of(f, value, "__str__")
    assume_of_class(f, value, lambda real: _is_named(real) == _is_named(cls), "str()")
    if cls.__str__ is object.__str__:
        method = method_of(f, value, "__repr__")
    if _is_named(cls):
        return of_member(f, value, str)
    if method:
        return f.call(method, value)
    if cls is str:
        return value
    if cls is bool:
        return either(f, truth(f, value), lambda: Static("True"), lambda: Static("False"))
    if issubclass(cls, int):
        return dynamic(TEXT, op(ops.STR, value.expr))
    if cls is float:
        raise f.refusal(
            "the device writes a float differently from Python",
            'count in hundredths, say, and write f"{n // 100}.{n % 100:02}"',
        )
    if issubclass(cls, BaseException):
        raise f.refusal("an exception keeps only its class on the device", "write your own text")
    raise f.refusal(f"{describe(value)} cannot be made into text", "write out its parts")


def _is_named(cls: type) -> bool:
    """Whether it is an enum whose members are not written as plain numbers."""
    return issubclass(cls, Enum) and cls.__str__ is not int.__repr__


def of_member(f: Frame, member: Dynamic, part: Callable[[Any], Any]) -> Value:
    """Something about a member of an enum, by a table."""
    cls: Any = class_of(member)
    listed = [*cls, *_combinations(f, cls)] if issubclass(cls, Flag) else list(cls)
    keys = map(int.__index__, listed) if issubclass(cls, int) else range(len(listed))
    parts = (at_export(f, part, each).value for each in listed)
    mapping = dict(sorted(zip(keys, parts, strict=True), key=lambda pair: pair[0]))
    # Only a flag with unknown bits is missing, and Python would not raise: so nothing may catch it.
    return looked_up(f, mapping, dynamic(INTEGER, member.expr), OverflowError)


def _combinations(f: Frame, cls: Any) -> list[Any]:
    """The values of an IntFlag that are no members, if the program makes any."""
    program, place = f.program, f.place
    mask = reduce(operator.or_, map(int, cls), 0)
    if cls in program.hindsight.combined_flags and mask < _MOST_FLAG_VALUES:
        return [cls(bits) for bits in range(mask + 1) if not bits & ~mask and bits.bit_count() != 1]

    def verify() -> None:
        if cls in program.combined_flags and mask >= _MOST_FLAG_VALUES:
            cause = f"{cls.__name__} has too many combinations to keep this for each"
            raise SourceProblem(place, cause, "loop over its members, and test each with `in`")
        program.hindsight.combined_flags |= program.combined_flags & {cls}

    program.provenance.assume(verify)
    return []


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
    if node.conversion == ord("s"):
        value = string_of(f, value)
    elif node.conversion != -1 and sort_of(value) in (int, bool):
        assume_of_class(f, value, lambda real: not issubclass(real, Enum), "repr()")
        value = string_of(f, value)
    elif node.conversion != -1:
        raise f.refusal("!r and !a cannot be exported", "write the quotes yourself")
    specification = "".join(str(p.value) if isinstance(p, Static) else "\0" for p in pieces)
    width = next((piece for piece in pieces if isinstance(piece, Dynamic)), None)
    return formatted(f, value, specification, width)


def formatted(f: Frame, value: Value, specification: str, width: Value | None = None) -> Value:
    """A NUL in `specification` stands for `width`."""
    if isinstance(value, Static) and isinstance(value.value, _WRITTEN_AT_EXPORT) and not width:
        return at_export(f, format, value.value, specification)
    if is_optional(value) and not specification:
        held = unwrapped(value)
        return either(f, value.expr, lambda: formatted(f, held, ""), lambda: Static("None"))
    value = present(f, value)
    cls, method = class_of(value), method_of(f, value, "__format__")
    if isinstance(value, Static) and specification and not width:
        return at_export(f, format, value.value, specification)
    is_enum = issubclass(cls, Enum) and cls.__format__ is not int.__format__
    if is_enum and not width and (method or issubclass(cls, int)):
        return of_member(f, as_dynamic(f, value), lambda member: format(member, specification))
    if method and not width:
        return f.call(method, value, Static(specification))
    if not specification:
        return string_of(f, value)
    match = _SPECIFICATION.fullmatch(specification)
    value = f.hold(value)
    is_number = is_a(value, int) and not is_enum
    if match and (method or not _takes(cls if is_number or not is_enum else str, match)):
        string_of(f, value)
        shown = specification.replace("\0", "{}")
        raise f.refusal(f"{describe(value)} cannot take the format {shown!r}", "use str() on it")
    if not match or (match["zero"] and match["align"]) or match["fill"] == "\0":
        string_of(f, value)
        raise f.refusal(
            f"the format {specification.replace(chr(0), '{}')!r} cannot be exported",
            "use a fill, < > or ^, a sign, 0, a width, and one of d s x X b o",
        )
    text = _numeral(f, as_dynamic(f, value), match) if is_number else string_of(f, value)
    if not match["width"]:
        return text
    if width and is_number and not (match["sign"] or match["zero"]):
        width = f.call(abs, width)  # Python reads its minus as the format's sign
    elif width:
        f.check(op(ops.LT, integer(f, width), ZERO), ValueError)
    width = width or Static(int(match["width"]))
    if match["zero"] and is_number and match["sign"] != " ":
        return f.call(library.zfill, text, width)
    if match["zero"]:
        raise f.refusal("this cannot be padded with 0", "use a fill, such as 0>4")
    padding = _PADDING[match["align"] or (">" if is_number else "<")]
    return f.call(padding, text, width, Static(match["fill"] or " "))


def _takes(cls: type, match: re.Match[str]) -> bool:
    if issubclass(cls, str):
        return match["type"] in (None, "s") and not match["sign"]
    return issubclass(cls, int) and match["type"] != "s"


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


def _find(f: Frame, text: Value, wanted: Value, start: Value = NONE, /) -> Value:
    if is_none(start):
        return dynamic(INTEGER, find(f, text, wanted))
    return f.call(library.find, text, wanted, unless_none(f, start, Static(0)))


def _split(f: Frame, text: Value, /, sep: Value = NONE, maxsplit: Value = _ALL) -> Value:
    most = integer(f, maxsplit)
    capacity = max(most.value + 1, 0) if isinstance(most, Const) else 0
    pieces = make_list(f, list, ListType(TypeVariable(), capacity))
    either(
        f,
        sep.expr if is_optional(sep) else Const(int(not is_none(sep))),
        lambda: f.call(library.split, text, unwrapped(sep), maxsplit, pieces),
        lambda: f.call(library.words, text, maxsplit, pieces),
    )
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
