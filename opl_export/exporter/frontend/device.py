"""Calls of the methods of `Psion`."""

import string
from collections.abc import Callable
from types import FunctionType
from typing import Any

from opl_export.exporter.frontend.calls import Keywords, bind, call
from opl_export.exporter.frontend.frame import NONE, Frame, Local, Static, Value, dynamic
from opl_export.exporter.frontend.storage import fit
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.intervals import ENDLESS, TRUTH
from opl_export.exporter.ir.nodes import (
    ZERO,
    Assign,
    Block,
    Do,
    Expr,
    Native,
    NativeCall,
    Proc,
    Var,
    callees,
    reached,
)
from opl_export.exporter.ir.types import Column, ScalarType
from opl_export.exporter.optimise.fold import op
from opl_export.language.keywords import INT, Type
from opl_export.portable import Psion
from opl_export.portable.spelling import SPELLINGS

_NEVER_NEGATIVE = ("width", "height", "text_width", "wait_key", "seed", "show_menu")


def method(f: Frame, name: str, arguments: Callable[[], tuple[list[Value], Keywords]]) -> Value:
    function = getattr(Psion, name, None)
    if not isinstance(function, FunctionType):
        raise f.refusal(f"Psion has no method {name}", "see docs/api.md for those that it has")
    with f.into() as preparing:
        args, keywords = arguments()
        if name not in SPELLINGS:
            result = call(f, function, [Static(Psion), *args], keywords)
        else:
            given = bind(f, function, [Static(Psion), *args], keywords)
            result = _native(f, name, given, f.types.hints(function))
    condition = SPELLINGS[name].only_if if name in SPELLINGS else ""
    if not condition:
        f.block += preparing
        return result
    if _has_effects(f, preparing[:-1]):
        f.block += preparing[:-1]
        del preparing[:-1]
    f.branch(op(ops.NE, NativeCall(Native(condition, (), INT, pure=True)), ZERO), preparing)
    return result


def _has_effects(f: Frame, block: Block) -> bool:
    everything = [*block, *(stmt for proc in reached(callees(block)) for stmt in proc.body)]
    for cell in (cell for stmt in everything for cell in stmt.writes):
        local = f.names.find(cell.name)
        if isinstance(cell, Column) or (isinstance(local, Local) and cell in local.variables):
            return True
    return any(not isinstance(called, Proc) for stmt in everything for called in stmt.calls)


def _native(f: Frame, name: str, given: dict[str, Any], declared: dict[str, Any]) -> Value:
    template = ""
    operands: list[Expr] = []
    kinds: list[Type] = []
    for literal, parameter, _, _ in string.Formatter().parse(SPELLINGS[name].template):
        template += literal
        if parameter is not None:
            values = given[parameter] if isinstance(given[parameter], tuple) else [given[parameter]]
            for value in values:
                fitted = fit(f, value, f.types.annotated(declared[parameter]))
                if not isinstance(fitted.type, ScalarType):
                    raise f.refusal(f"{name}() cannot take {fitted.type}", "give an int or a str")
                operands.append(fitted.expr)
                kinds.append(fitted.type.kind)
            template += ",".join("{}" for _ in values)
    typ = f.types.annotated(declared["return"])
    if not isinstance(typ, ScalarType):
        f.emit(Do, NativeCall(Native(template, tuple(kinds)), *operands))
        return NONE
    interval = TRUTH if typ.cls is bool else (0, ENDLESS) if name in _NEVER_NEGATIVE else None
    native = Native(template, tuple(kinds), typ.kind, interval=interval)
    result = Var("", typ.kind, is_bool=typ.cls is bool)
    f.emit(Assign, result, NativeCall(native, *operands))
    f.steady.add(result)
    return dynamic(ScalarType(typ.cls, typ.long), result)
