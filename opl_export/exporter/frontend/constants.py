"""Puts Python's constants into the type that a place asks for."""

import math
from collections.abc import Sequence
from enum import Enum, Flag
from typing import Any

from opl_export.exporter.frontend.frame import Dynamic, Frame, Static, Value, describe
from opl_export.exporter.frontend.inference.annotations import name_lists
from opl_export.exporter.frontend.inference.classes import (
    field_names,
    flag_of,
    is_equal_only_to_itself,
    late_fields,
    loses_class,
)
from opl_export.exporter.frontend.inference.conversions import misfit
from opl_export.exporter.ir.intervals import INT_RANGE, LONG_RANGE, LONGEST_STRING
from opl_export.exporter.ir.nodes import CODE_PAGE, ONE, ZERO, Const, Expr
from opl_export.exporter.ir.objects import Site, SiteHandle
from opl_export.exporter.ir.types import (
    Column,
    DiskType,
    ListType,
    OptionalType,
    Pool,
    RecordType,
    ScalarType,
    SingletonType,
    TupleType,
    TypeVariable,
    ValueType,
    unify,
)
from opl_export.language.keywords import STRING
from opl_export.portable import OnDisk

MOST_ITEMS = 16000


def blank(typ: ValueType) -> list[Expr]:
    """The components of a value that is not there."""
    return [
        Const("") if isinstance(component, ScalarType) and component.kind == STRING else ZERO
        for _, component in typ.components()
    ]


def as_dynamic(f: Frame, value: Value) -> Dynamic:
    if isinstance(value, Dynamic):
        return value
    typ = f.types.type_of([value.value])
    return Dynamic(typ, tuple(components_of(f, value.value, typ)))


def table(f: Frame, constant: Sequence[Any]) -> Dynamic:
    """A constant sequence, to be indexed at run time."""
    if id(constant) not in f.program.tables:
        typ = f.types.type_of([constant]) if isinstance(constant, OnDisk) else None
        is_frozen = not isinstance(constant, list)
        typ = typ or ListType(f.types.type_of(contents_of(constant)), frozen=is_frozen)
        f.program.tables[id(constant)] = (
            constant,
            Dynamic(typ, tuple(components_of(f, constant, typ))),
        )
    return f.program.tables[id(constant)][1]


def components_of(f: Frame, constant: Any, typ: ValueType) -> list[Expr]:
    typ = typ.settled()
    if isinstance(typ, TypeVariable):
        unify(
            typ, OptionalType(TypeVariable()) if constant is None else f.types.type_of([constant])
        )
        return components_of(f, constant, typ)
    if isinstance(typ, OptionalType):
        if constant is None:
            return [ZERO, *blank(typ.inner)]
        return [ONE, *components_of(f, constant, typ.inner)]
    if isinstance(typ, ScalarType):
        return _remembering(f, constant, typ.cls, [_scalar(f, constant, typ)])
    if isinstance(typ, SingletonType) and constant is typ.value:
        return []
    if isinstance(typ, TupleType):
        members = contents_of(constant) if isinstance(constant, tuple) else None
        if typ.cls and type(constant) is typ.cls:
            members = [getattr(constant, name) for name in typ.names]
        if members is not None and len(members) == len(typ.items):
            parts = zip(members, typ.items, strict=True)
            components = [each for part, item in parts for each in components_of(f, part, item)]
            return _remembering(f, constant, typ.cls or tuple, components)
    if isinstance(typ, RecordType) and type(constant) is typ.cls:
        return [_record(f, constant, typ)]
    if isinstance(typ, ListType) and isinstance(constant, tuple | list | range | bytes):
        handle = _list(f, constant, typ)
        f.program.provenance.note(handle, type(constant))
        return [handle]
    if isinstance(typ, DiskType) and isinstance(constant, OnDisk):
        return _disk(f, constant, typ)
    raise misfit(describe(Static(constant)), typ)


def contents_of(constant: Sequence[Any]) -> Sequence[Any]:
    """What a list or tuple holds, whatever its subclass says of its length and its items."""
    base: Any = next((cls for cls in (tuple, list) if isinstance(constant, cls)), None)
    return constant if base in (None, type(constant)) else list(base.__iter__(constant))


def _remembering(f: Frame, constant: Any, kept: type, components: list[Expr]) -> list[Expr]:
    """Notes the class of a constant that is kept as another."""
    first = components[0] if components else None
    if isinstance(first, Const) and loses_class(type(constant), kept):
        components[0] = Const(first.value, first.kind)
        f.program.provenance.note(components[0], type(constant))
    return components


def _scalar(f: Frame, constant: Any, typ: ScalarType) -> Const:
    if isinstance(constant, Flag) and constant not in list(type(constant)):
        f.program.combined_flags.add(type(constant))
    if typ.is_integer and isinstance(constant, int):
        constant = constant if isinstance(constant, bool) else int.__index__(constant)
        if int(constant) not in LONG_RANGE:
            raise f.refusal(f"{constant} does not fit in 32 bits", "use a smaller number")
        if typ.declared and not typ.long and int(constant) not in INT_RANGE:
            raise f.refusal(f"{constant} does not fit in an int's 16 bits", "annotate it as Long")
        if typ.cls is not bool or isinstance(constant, bool):
            return Const(int(constant), typ.kind)
    if typ.cls is float and isinstance(constant, int | float):
        if not math.isfinite(constant) or (constant and not 1e-99 <= abs(constant) < 1e100):
            raise f.refusal(f"OPL has no float {constant}", "use one from 1e-99 to 1e99")
        return Const(float(constant))
    if isinstance(constant, Enum) and type(constant) is typ.cls:
        return Const([member.name for member in type(constant)].index(constant.name))
    if typ.cls in (str, bytes) and isinstance(constant, typ.cls):
        return Const(_encoded(f, constant, typ.capacity).decode(CODE_PAGE))
    raise misfit(describe(Static(constant)), typ)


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


def _record(f: Frame, constant: Any, record: RecordType) -> Expr:
    contents: dict[Column, list[Expr]] = {}
    for name in field_names(record.cls):
        components = components_of(f, getattr(constant, name), record.fields[name])
        contents |= {
            s: [component]
            for s, component in zip(record.field_columns(name), components, strict=True)
        }
    for name in late_fields(record.cls) if not record.frozen else ():
        contents[record.field_columns(flag_of(name))[0]] = [ONE]
    return _site(
        f, constant, record, contents, not record.frozen or is_equal_only_to_itself(record.cls)
    )


def _list(f: Frame, constant: Sequence[Any], list_type: ListType) -> Expr:
    items = contents_of(constant)
    if len(items) > MOST_ITEMS:
        raise f.refusal(f"{len(items)} items do not fit in memory", "make it an OnDisk table")
    if isinstance(list_type.item.settled(), TypeVariable) and len(items):
        unify(list_type.item, f.types.type_of(items))
    stored = [components_of(f, item, list_type.item) for item in items]
    list_type = list_type.root()
    if not list_type.name:
        module = f.names.function.__globals__
        name_lists(list_type, next((name for name in module if module[name] is constant), ""))
    list_type.longest_constant = max(list_type.longest_constant, len(stored))
    contents: dict[Column, list[Expr]] = {list_type.length: [Const(len(stored))]}
    for number, column in enumerate(list_type.item_columns()):
        contents[column] = [item[number] if number < len(item) else ZERO for item in stored]
    return _site(f, constant, list_type, contents, isinstance(constant, list))


def _site(
    f: Frame, constant: Any, pool: Pool, contents: dict[Column, list[Expr]], has_identity: bool
) -> Expr:
    """Equal frozen constants share a site, so that their handles are equal too."""
    cells = tuple(
        component.site if isinstance(component, SiteHandle) else component
        for values in contents.values()
        for component in values
    )
    key = (pool, id(constant) if has_identity else None, cells)
    if key not in f.program.constants:
        f.program.constants[key] = Site(pool, f.place, contents)
    return f.program.constants[key].handle()


def _disk(f: Frame, constant: Sequence[Any], typ: DiskType) -> list[Expr]:
    if len(constant) not in INT_RANGE:
        raise f.refusal("an OnDisk table has at most 32767 items", "split it, or use bytes items")
    item = f.types.type_of(constant or [0])
    if not (isinstance(item, ScalarType) and unify(typ.item, item)):
        raise misfit(describe(Static(constant)), typ)
    entries = [
        _encoded(f, entry) if item.kind == STRING else _scalar(f, entry, item).value
        for entry in constant
    ]
    return [Const(f.program.data.add(entries)), Const(len(constant))]
