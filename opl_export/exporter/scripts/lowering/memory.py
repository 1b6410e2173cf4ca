"""IR that reads and writes memory by address."""

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.keywords import KeywordCall
from opl_export.exporter.ir.nodes import ZERO, Const, Do, Expr, Stmt
from opl_export.exporter.optimise.fold import op
from opl_export.language.keywords import COMMANDS, FLOAT, FUNCTIONS, INT, LONG, STRING, Type
from opl_export.problems import Place
from opl_export.stdlib.runtime import layout

_SUFFIXES = {INT: "W", LONG: "L", FLOAT: "F", STRING: "$"}
_COPY_BYTES = Const(0xA1)


def keyword(name: str, *args: Expr) -> Expr:
    return KeywordCall(FUNCTIONS[name], *args)


def address(base: Expr, offset: Expr | int) -> Expr:
    """Plain `+` would overflow in the middle of memory."""
    return keyword("UADD", base, Const(offset) if isinstance(offset, int) else offset)


def bounded(count: Expr, most: int = layout.LARGEST) -> Expr:
    return op(ops.BOUNDED, count, Const(most))


def scaled(index: Expr, size: int) -> Expr:
    return op(ops.MUL, bounded(index, layout.LARGEST // max(size, 1)), Const(size))


def item_address(array: Expr, index: Expr, size: int) -> Expr:
    if isinstance(index, Const):
        return address(array, index.value * size + layout.ITEMS)
    return address(array, op(ops.ADD, scaled(index, size), Const(layout.ITEMS)))


def peek(kind: Type, at: Expr) -> Expr:
    return keyword(f"PEEK{_SUFFIXES[kind]}", at)


def poke(place: Place, kind: Type, at: Expr, value: Expr) -> Stmt:
    return Do(place, KeywordCall(COMMANDS[f"POKE{_SUFFIXES[kind]}"], at, value))


def copy(place: Place, target: Expr, source: Expr, size: Expr) -> Stmt:
    return Do(place, keyword("CALL", _COPY_BYTES, ZERO, size, ZERO, source, target))


def head(text: Expr) -> Expr:
    return peek(STRING, address(text, layout.ITEMS))
