"""Puts Python's constants into the shape that a place asks for."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import Any

from opl_export.exporter.frontend.annotations import christen, field_names, shape_of
from opl_export.exporter.frontend.frame import Frame, Known, Run, Value, describe
from opl_export.exporter.ir.nodes import (
    CODE_PAGE,
    INT_RANGE,
    LONG_RANGE,
    LONGEST_STRING,
    ONE,
    ZERO,
    Const,
    Expr,
)
from opl_export.exporter.ir.types import (
    Disk,
    Fixed,
    Maybe,
    Open,
    Pool,
    Record,
    Row,
    Scalar,
    Series,
    Shape,
    Site,
    Slot,
    unify,
)
from opl_export.language.keywords import STRING
from opl_export.portable import OnDisk
from opl_export.problems import SourceProblem

MOST_ITEMS = 16000


def misfit(f: Frame, value: Value, shape: Shape) -> SourceProblem:
    return f.refusal(
        f"this is {describe(value)}, where {shape} is wanted",
        "a variable, field or list keeps one type: convert the value, or use another variable",
    )


def blank(shape: Shape) -> list[Expr]:
    """The leaves of a value that is not there."""
    return [
        Const("") if isinstance(leaf, Scalar) and leaf.kind == STRING else ZERO
        for _, leaf in shape.leaves()
    ]


def as_run(f: Frame, value: Value) -> Run:
    if isinstance(value, Run):
        return value
    shape = shape_of(f, [value.value])
    return Run(shape, tuple(leaves_of(f, value.value, shape)))


def table(f: Frame, constant: Sequence[Any]) -> Run:
    """A constant sequence, to be indexed at run time."""
    if id(constant) not in f.program.tables:
        shape = shape_of(f, [constant]) if isinstance(constant, OnDisk) else None
        shape = shape or Series(shape_of(f, constant), frozen=not isinstance(constant, list))
        f.program.tables[id(constant)] = constant, Run(shape, tuple(leaves_of(f, constant, shape)))
    return f.program.tables[id(constant)][1]


def leaves_of(f: Frame, constant: Any, shape: Shape) -> list[Expr]:
    shape = shape.settled()
    if isinstance(shape, Open):
        unify(shape, Maybe(Open()) if constant is None else shape_of(f, [constant]))
        return leaves_of(f, constant, shape)
    if isinstance(shape, Maybe):
        if constant is None:
            return [ZERO, *blank(shape.inner)]
        return [ONE, *leaves_of(f, constant, shape.inner)]
    if isinstance(shape, Scalar):
        return [_scalar(f, constant, shape)]
    if isinstance(shape, Fixed) and constant is shape.value:
        return []
    if isinstance(shape, Row):
        if shape.cls and type(constant) is shape.cls:
            constant = tuple(getattr(constant, name) for name in shape.names)
        if isinstance(constant, tuple) and len(constant) == len(shape.items):
            parts = zip(constant, shape.items, strict=True)
            return [leaf for part, item in parts for leaf in leaves_of(f, part, item)]
    if isinstance(shape, Record) and type(constant) is shape.cls:
        return [_record(f, constant, shape)]
    if isinstance(shape, Series) and isinstance(constant, tuple | list | range | bytes):
        return [_series(f, constant, shape)]
    if isinstance(shape, Disk) and isinstance(constant, OnDisk):
        return _disk(f, constant, shape)
    raise misfit(f, Known(constant), shape)


def _scalar(f: Frame, constant: Any, shape: Scalar) -> Const:
    if shape.is_integer and isinstance(constant, int):
        if int(constant) not in LONG_RANGE:
            raise f.refusal(f"{constant} does not fit in 32 bits", "use a smaller number")
        if shape.declared and not shape.long and int(constant) not in INT_RANGE:
            raise f.refusal(f"{constant} does not fit in an int's 16 bits", "annotate it as Long")
        if shape.cls is not bool or isinstance(constant, bool):
            return Const(int(constant), shape.kind)
    if shape.cls is float and isinstance(constant, int | float):
        if not math.isfinite(constant) or (constant and not 1e-99 <= abs(constant) < 1e100):
            raise f.refusal(f"OPL has no float {constant}", "use one from 1e-99 to 1e99")
        return Const(float(constant))
    if isinstance(constant, Enum) and type(constant) is shape.cls:
        return Const(list(type(constant)).index(constant))
    if shape.cls in (str, bytes) and isinstance(constant, shape.cls):
        return Const(_encoded(f, constant, shape.capacity).decode(CODE_PAGE))
    raise misfit(f, Known(constant), shape)


def _encoded(f: Frame, text: Any, capacity: int = 0) -> bytes:
    try:
        encoded: bytes = text if isinstance(text, bytes) else text.encode(CODE_PAGE)
    except UnicodeEncodeError as error:
        raise f.refusal(
            f"the device has no character {text[error.start]!r}", "use those of code page 850"
        ) from None
    if len(encoded) > (capacity or LONGEST_STRING):
        raise f.refusal(
            f"{text[:20]!r} has {len(text)} characters, and there is room for "
            f"{capacity or LONGEST_STRING}",
            "raise the Capacity" if capacity else "split it into a tuple of shorter ones",
        )
    return encoded


def _record(f: Frame, constant: Any, record: Record) -> Expr:
    contents: dict[Slot, list[Expr]] = {}
    for name in field_names(record.cls):
        leaves = leaves_of(f, getattr(constant, name), record.fields[name])
        contents |= {s: [leaf] for s, leaf in zip(record.field_slots(name), leaves, strict=True)}
    return _site(f, constant, record, contents, not record.frozen)


def _series(f: Frame, constant: Sequence[Any], series: Series) -> Expr:
    if len(constant) > MOST_ITEMS:
        raise f.refusal(f"{len(constant)} items do not fit in memory", "make it an OnDisk table")
    if isinstance(series.item.settled(), Open) and len(constant):
        unify(series.item, shape_of(f, constant))
    rows = [leaves_of(f, item, series.item) for item in constant]
    series = series.root()
    if not series.name:
        module = f.names.function.__globals__
        christen(series, next((name for name in module if module[name] is constant), ""))
    series.longest_constant = max(series.longest_constant, len(rows))
    contents: dict[Slot, list[Expr]] = {series.length: [Const(len(rows))]}
    for number, slot in enumerate(series.item_slots()):
        contents[slot] = [row[number] if number < len(row) else ZERO for row in rows]
    return _site(f, constant, series, contents, isinstance(constant, list))


def _site(
    f: Frame, constant: Any, pool: Pool, contents: dict[Slot, list[Expr]], changeable: bool
) -> Expr:
    """Equal frozen constants share a site, so that their handles are equal too."""
    cells = tuple(getattr(leaf, "about", leaf) for column in contents.values() for leaf in column)
    key = (pool, id(constant) if changeable else None, cells)
    if key not in f.program.constants:
        f.program.constants[key] = Site(pool, f.place, contents)
    return f.program.constants[key].handle()


def _disk(f: Frame, constant: Sequence[Any], shape: Disk) -> list[Expr]:
    if len(constant) not in INT_RANGE:
        raise f.refusal("an OnDisk table has at most 32767 items", "split it, or use bytes items")
    item = shape_of(f, constant or [0])
    if not (isinstance(item, Scalar) and unify(shape.item, item)):
        raise misfit(f, Known(constant), shape)
    entries = [
        _encoded(f, entry) if item.kind == STRING else _scalar(f, entry, item).value
        for entry in constant
    ]
    return [Const(f.program.data.add(entries)), Const(len(constant))]
